#include "treeatlas/tree/support.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

constexpr double kPercent = 100;

std::optional<double> support_in_comments(std::string_view comments) {
  constexpr std::array<std::string_view, 7> kKeys{
      "posterior=", "prob=", "pp1=", "support=", "bootstrap=", "B=", "label="};
  if (comments.size() > 2 && comments.front() == '[' && comments.back() == ']') {
    if (const auto bare = support_in_label(comments.substr(1, comments.size() - 2))) return bare;
  }
  for (const std::string_view key : kKeys) {
    for (std::size_t at = 0; (at = comments.find(key, at + 1)) != std::string_view::npos;) {
      if (std::string_view("[&,;:").find(comments[at - 1]) == std::string_view::npos) continue;
      std::string_view value = comments.substr(at + key.size());
      if (value.starts_with('"')) value.remove_prefix(1);
      if (const auto support = support_in_label(value.substr(0, value.find_first_of("\",;:]"))))
        return support;
    }
  }
  return std::nullopt;
}

/// For each node, its support or `kNA`. The two edges at a root are one split, so if only one has
/// a support it serves for both.
std::vector<double> supports_of(const Tree& tree) {
  const std::span<const Node> nodes = tree.nodes();
  std::vector<double> supports(nodes.size(), kNA);
  std::vector<Index> at_root;
  for (Index i = 0; i < tree.root() && !tree.notes().empty(); ++i) {
    if (nodes[i].is_leaf()) continue;
    supports[i] = support_of(tree.notes()[i]).value_or(kNA);
    if (nodes[i].parent == tree.root()) at_root.push_back(i);
  }
  if (tree.root_degree() == 2 && at_root.size() == 2) {
    for (const Index i : at_root) {
      if (std::isnan(supports[i]))
        supports[i] = std::fmax(supports[at_root[0]], supports[at_root[1]]);
    }
  }
  return supports;
}

/// Whether a tree's supports are percentages; none if it has no others than 0 and 1.
std::optional<bool> are_percentages(const TreeSet& trees, std::size_t index,
                                    std::span<const double> supports) {
  std::optional<bool> percentages;
  for (const double support : supports) {
    if (support < 0 || support > kPercent) {
      throw trees.error(index,
                        fmt::format("has the support {}, which is neither a percentage nor a "
                                    "proportion; leave out --collapse-support",
                                    support));
    }
    if (support > 1) percentages = true;
    if (support > 0 && support < 1 && !percentages) percentages = false;
  }
  return percentages;
}

Tree without_edges_below(const Tree& tree, std::span<const double> supports, double least) {
  std::vector<Node> nodes(tree.nodes().begin(), tree.nodes().end());
  std::vector<bool> goes(nodes.size());
  std::vector<Index> at_root;
  for (Index i = 0; i < tree.root(); ++i) {
    goes[i] = supports[i] < least;
    if (nodes[i].parent == tree.root()) at_root.push_back(i);
  }
  // If one of two root edges stays, it is all of their split, and takes the other's length too.
  if (at_root.size() == 2 && goes[at_root[0]] != goes[at_root[1]]) {
    nodes[at_root[0]].length = nodes[at_root[1]].length =
        nodes[at_root[0]].length + nodes[at_root[1]].length;
  }
  return contract_edges(std::move(nodes), goes, tree.is_rooted(),
                        {tree.notes().begin(), tree.notes().end()});
}

/// What the trees' supports are like.
struct SupportCensus {
  bool any_in_percent = false;
  std::size_t supported = 0;
  /// The edges below the threshold, if trees with only 0 and 1 have proportions or percentages.
  std::array<std::size_t, 2> weak{};
};

double least_support(SupportThreshold threshold, bool in_percent) {
  // 70% of 100 must not come out above 70.
  constexpr double kRounding = 1 - 1e-12;
  return threshold.share * (in_percent ? kPercent : 1) * kRounding;
}

void take_census(const TreeSet& trees, SupportThreshold threshold, SupportCensus& census) {
  for (std::size_t i = 0; i < trees.size(); ++i) {
    const std::vector<double> supports = supports_of(trees[i]);
    const std::optional<bool> percentages = are_percentages(trees, i, supports);
    census.any_in_percent = census.any_in_percent || percentages == true;
    for (const double support : supports) {
      census.supported += std::isnan(support) ? 0 : 1;
      for (const bool usual : {false, true}) {
        if (support < least_support(threshold, percentages.value_or(usual)))
          ++census.weak[usual ? 1 : 0];
      }
    }
  }
}

}  // namespace

std::optional<double> support_in_label(std::string_view label) {
  std::optional<double> value = take_number(label);
  while (value && label.starts_with('/')) {
    label.remove_prefix(1);
    value = take_number(label);
  }
  return label.empty() ? value : std::nullopt;
}

std::optional<double> support_of(const NodeNote& note) {
  std::optional<double> support = support_in_label(note.label);
  for (const std::string* const text : {&note.label, &note.node_comments, &note.edge_comments}) {
    if (!support) support = support_in_comments(*text);
  }
  return support;
}

SupportThreshold SupportThreshold::parse(std::string_view text) {
  std::string_view rest = trim(text);
  const double value = take_number(rest).value_or(-1);
  if (value < 0 || value > kPercent || (!rest.empty() && rest != "%")) {
    throw InputError(fmt::format(
        "--collapse-support takes a support such as 70, 70% or 0.7, not {}", excerpt(text)));
  }
  return {value > 1 || rest == "%" ? value / kPercent : value, value == 1 && rest.empty()};
}

TreeStream collapse_weak_edges(const TreeStream& trees, SupportThreshold threshold,
                               const Context& context) {
  SupportCensus census;
  std::string file;
  const auto survey = [&](const TreeSet& batch) {
    if (file.empty()) file = batch.origin(0).file;
    take_census(batch, threshold, census);
  };
  trees.for_each(survey, TreeStream::Notes::kNeeded);
  if (threshold.is_bare_one && census.any_in_percent) {
    throw InputError(
        "--collapse-support 1 is ambiguous, since the supports are percentages; write 1% or 100%");
  }
  if (census.supported == 0)
    throw InputError({file}, "the trees have no support values; leave out --collapse-support");
  context.notice(fmt::format("collapsed {} of the {} that have a support, for being below {:g}%",
                             census.weak[census.any_in_percent ? 1 : 0],
                             counted(census.supported, "edge"), threshold.share * kPercent));
  const auto collapse = [threshold, usual = census.any_in_percent](const TreeSet& batch) {
    TreeSet collapsed = batch.empty_copy();
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const std::vector<double> supports = supports_of(batch[i]);
      const bool in_percent = are_percentages(batch, i, supports).value_or(usual);
      collapsed.add(without_edges_below(batch[i], supports, least_support(threshold, in_percent)),
                    batch.info(i));
    }
    return collapsed;
  };
  return trees.changed(collapse, TreeStream::Notes::kNeeded);
}

TreeSet collapse_weak_edges(const TreeSet& trees, SupportThreshold threshold,
                            const Context& context) {
  return collapse_weak_edges(TreeStream(trees), threshold, context).collect();
}

}  // namespace treeatlas
