#include "commands/extract/arrangements.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "present/option.hpp"
#include "structure/arrangement_trees.hpp"
#include "structure/find_conflicts.hpp"
#include "tree/sample.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

Conflicts conflicts_as_explored(const TreeSet& trees, const MetricChoice& metric,
                                const std::vector<std::string>& outgroup, const Context& context) {
  ConflictOptions options{.rooted = rooted_as_sample(metric, trees).options.rooted};
  for (std::size_t i = 0; i < trees.size() && options.rooted; ++i) {
    if (trees[i].is_rooted()) continue;
    throw trees.error(i,
                      "is unrooted, so it has no clades; root the trees with --outgroup TAXON, or "
                      "leave out --rooted");
  }
  options.outgroup = outgroup_taxa(trees, outgroup);
  return find_conflicts(trees, options, context);
}

/// Throws `InputError` if there is no such arrangement.
std::string describe_numbered_arrangement(const Conflicts& found, ArrangementNumber number) {
  constexpr std::string_view kRemedy = "give the files and options that explore was given";
  if (number.conflict > found.conflicts.size()) {
    throw InputError(fmt::format("there is no conflict {}, since these trees have {}; {}",
                                 number.conflict, counted(found.conflicts.size(), "conflict"),
                                 kRemedy));
  }
  const Conflict& conflict = found.conflicts[number.conflict - 1];
  if (number.arrangement > conflict.arrangements.size()) {
    throw InputError(fmt::format("conflict {} has no arrangement {}; choose from 1 to {}, and {}",
                                 number.conflict, number.arrangement, conflict.arrangements.size(),
                                 kRemedy));
  }
  const Arrangement& arrangement = conflict.arrangements[number.arrangement - 1];
  return fmt::format("arrangement {}:{} is in {} of the {} that explore analyses: {}",
                     number.conflict, number.arrangement, arrangement.trees,
                     counted(conflict.arrangement_of_tree.size(), "tree"),
                     arrangement.splits.empty() ? "none of the conflict's splits"
                                                : arrangement_newick(conflict, arrangement));
}

}  // namespace

ArrangementNumber ArrangementNumber::parse(const std::string& text) {
  const std::vector<std::string_view> parts = split(text, ":");
  if (parts.size() != 2 || !is_whole_number(parts[0]) || !is_whole_number(parts[1])) {
    throw InputError(fmt::format(
        "--arrangement takes a conflict's number and an arrangement's, such as 1:2, not {}",
        excerpt(text)));
  }
  const auto counted_from_one = [](std::string_view part) {
    return static_cast<std::size_t>(parse_count("--arrangement", std::string(part), 1, UINT32_MAX));
  };
  return {counted_from_one(parts[0]), counted_from_one(parts[1])};
}

std::vector<Index> trees_with_arrangements(const TreeSet& trees,
                                           std::span<const ArrangementNumber> chosen,
                                           const MetricChoice& metric,
                                           const std::vector<std::string>& outgroup,
                                           const Context& context) {
  const Conflicts found = conflicts_as_explored(trees, metric, outgroup, context);
  std::map<std::size_t, std::set<std::size_t>> wanted;
  for (const ArrangementNumber number : chosen) {
    context.notice(describe_numbered_arrangement(found, number));
    wanted[number.conflict - 1].insert(number.arrangement - 1);
  }
  std::vector<Index> kept = all_indices(trees.size());
  std::erase_if(kept, [&](Index tree) {
    return std::ranges::any_of(wanted, [&](const auto& each) {
      return !each.second.contains(found.conflicts[each.first].arrangement_of_tree[tree]);
    });
  });
  if (kept.empty())
    throw InputError("no tree has those arrangements together; name fewer conflicts");
  return kept;
}

}  // namespace treeatlas
