#include "treeatlas/analysis/tree_distances.hpp"

#include <algorithm>
#include <cmath>

#include "tree/sample.hpp"

namespace treeatlas {

MetricChoice settled(const MetricChoice& choice, const TreeSet& trees, const Context& context) {
  // So few leaves have too few topologies to tell much.
  constexpr std::size_t kMostLeavesForLengths = 5;
  // One tree that lacks a length is an error to mend, and no reason to drop every tree's lengths.
  const auto has_a_length = [](const Tree& tree) {
    return std::ranges::any_of(tree.nodes().first(tree.root()),
                               [](const Node& node) { return !std::isnan(node.length); });
  };
  const std::size_t leaves_without_root = most_leaves(trees) - 1;
  const bool suits_bhv = leaves_without_root <= kMostLeavesForLengths &&
                         std::ranges::any_of(trees.trees(), has_a_length);
  std::string_view name = choice.name;
  if (name.empty()) name = suits_bhv ? "bhv" : "cid";
  const Metric& metric = find_metric(name);
  MetricChoice result{std::string(metric.name), metric.checked_options(choice.options)};
  if (choice.name.empty() && suits_bhv) {
    context.notice(
        "using 'bhv', since the trees have lengths and five leaves or fewer; -m chooses another "
        "metric");
  }
  if (const std::string caveat = approximation_of(result, trees); !caveat.empty())
    context.notice(caveat);
  return result;
}

MetricChoice rooted_as_sample(MetricChoice choice, const TreeSet& trees) {
  choice.options.rooted = choice.options.rooted || sample_of(trees).rooted;
  return choice;
}

bool taxa_differ(const MetricChoice& metric, const TreeSet& trees) {
  return !find_metric(metric.name).unlabelled && !trees.all_have_same_taxa();
}

MetricChoice settled_for_analysis(const MetricChoice& choice, const TreeSet& trees,
                                  const Context& context) {
  MetricChoice metric = settled(rooted_as_sample(choice, trees), trees, context);
  if (taxa_differ(metric, trees)) metric.options.shared_taxa = metric.options.normalize = true;
  return metric;
}

std::string approximation_of(const MetricChoice& metric, const TreeSet& trees) {
  const auto describe = find_metric(metric.name).approximation;
  return describe == nullptr ? "" : describe(trees, metric.options);
}

Topologies distinct_under(const MetricChoice& choice, const TreeSet& trees,
                          const Context& context) {
  const Metric& metric = find_metric(choice.name);
  const MetricOptions& options = choice.options;
  const bool uses_lengths = metric.uses_lengths(options);
  check_trees(trees, metric, options);
  if (metric.unlabelled)
    return ranked::distinct(ranked::from_trees(trees, options.reading, context.quiet()),
                            metric.with_times);
  Topologies topologies =
      (uses_lengths ? distinct_trees : distinct_topologies)(trees, options.rooted, context);
  if (trees.all_have_same_taxa()) return topologies;

  // Two copies of a tree that is too small to compare are at NA, and not at 0.
  for (Index tree = 0; tree < trees.size(); ++tree) {
    if (trees[tree].leaf_count() >= fewest_shared_taxa(options.rooted, uses_lengths)) continue;
    if (topologies.first_tree[topologies.of_tree[tree]] == tree) continue;
    topologies.of_tree[tree] = static_cast<Index>(topologies.first_tree.size());
    topologies.first_tree.push_back(tree);
  }
  return topologies;
}

}  // namespace treeatlas
