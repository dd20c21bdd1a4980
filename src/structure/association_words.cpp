#include "structure/association_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "structure/conflict_words.hpp"
#include "structure/short_names.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

std::string short_name_of_run(const TreeSet& trees, std::size_t run) {
  std::vector<std::string> names;
  for (const Run& each : trees.runs()) names.push_back(each.name);
  return shorten_names(names, 0)[run];
}

/// Trees are told by their positions in their files, which a burn-in does not change.
std::string stretch_of_trees(const TreeSet& trees, const ConflictAssociation& picked) {
  const auto low = static_cast<std::size_t>(picked.low);
  const auto high = static_cast<std::size_t>(picked.high);
  const TreeInfo& first = trees.info(low - 1);
  const TreeInfo& last = trees.info(high - 1);
  if (first.position == 0) return fmt::format("trees {} to {}", low, high);
  if (trees.runs().size() == 1) return fmt::format("trees {} to {}", first.position, last.position);
  if (first.run == last.run) {
    return fmt::format("trees {} to {} of {}", first.position, last.position,
                       short_name_of_run(trees, first.run));
  }
  return fmt::format("the trees from number {} of {} to number {} of {}", first.position,
                     short_name_of_run(trees, first.run), last.position,
                     short_name_of_run(trees, last.run));
}

std::string range_of_column(double low, double high) {
  const auto number = [](double x) {
    return x == std::round(x) ? fmt::format("{:.12g}", x)
                              : fmt::format("{:.{}g}", x, std::abs(x) < 100 ? 3 : 7);
  };
  if (std::isnan(low)) return "at most " + number(high);
  if (std::isnan(high)) return "at least " + number(low);
  return low == high ? number(low) : number(low) + " to " + number(high);
}

}  // namespace

std::string trees_picked_out(const TreeSet& trees, const ConflictAssociation& picked) {
  if (picked.column.empty()) return stretch_of_trees(trees, picked);
  const std::string count = counted(picked.trees, "tree");
  const auto run = std::ranges::find(trees.runs(), picked.level, &Run::name);
  if (!picked.level.empty() && run != trees.runs().end()) {
    return fmt::format(
        "the {} of {}", count,
        short_name_of_run(trees, static_cast<std::size_t>(run - trees.runs().begin())));
  }
  return fmt::format(
      "the {} whose {} is {}", count, picked.column,
      picked.level.empty() ? range_of_column(picked.low, picked.high) : picked.level);
}

std::string describe_association(const TreeSet& trees, const Conflicts& found,
                                 const ConflictAssociation& association) {
  return fmt::format(
      "{} in {} of {}, against {} of the others.",
      split_in_words(found, found.conflicts[association.conflict], association.split),
      percent(association.inside), trees_picked_out(trees, association),
      percent(association.outside));
}

std::string describe_cluster_association(const TreeSet& trees,
                                         const ConflictAssociation& association) {
  return fmt::format("Cluster {} holds {} of {}, against {} of the others.", association.split + 1,
                     percent(association.inside), trees_picked_out(trees, association),
                     percent(association.outside));
}

std::vector<std::string> association_verdict(const TreeSet& trees, const Conflicts& found,
                                             std::span<const ConflictAssociation> associations,
                                             std::size_t most) {
  std::vector<std::string> columns;
  std::vector<std::string> lines;
  for (const ConflictAssociation& association : associations) {
    if (lines.size() == most || std::ranges::count(columns, association.column) > 0) continue;
    columns.push_back(association.column);
    lines.push_back(describe_association(trees, found, association));
  }
  return lines;
}

}  // namespace treeatlas
