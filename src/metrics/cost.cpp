#include "metrics/cost.hpp"

#include <cmath>

#include "numeric/quartets.hpp"
#include "space/drivers.hpp"
#include "treeatlas/base/random.hpp"

namespace treeatlas {

double seconds_per_pair(const TreeSet& trees, std::string_view metric, const MetricOptions& options,
                        const Context& context) {
  constexpr std::size_t kTreesTried = 100;
  const TreeSet tried =
      trees.subset(RandomStream(kDefaultSeed, 0).sample(trees.size(), kTreesTried));
  double leaves = 0;
  for (const Tree& tree : tried.trees())
    leaves += static_cast<double>(tree.leaf_count()) / static_cast<double>(tried.size());

  const Metric& row = find_metric(metric);
  PairCost cost = row.cost;
  if (!row.unlabelled && !trees.all_have_same_taxa()) {
    // Each pair is first cut down to its shared taxa, and nothing carries over to the next.
    cost.leaf += 50;
    cost.leaf_squared = cost.leaf_squared_if_taxa_differ;
  }
  const bool has_other_method = cost.split_if_large > 0 && leaves > QuartetCounter::kMostLeaves;
  if (has_other_method) cost = {.leaf = cost.leaf + 15, .split_if_large = cost.split_if_large};
  double nanoseconds = (cost.leaf + cost.leaf_squared * leaves) * leaves;
  if (cost.split_squared > 0 || has_other_method) {
    const Context quiet = context.quiet();
    const DistanceMatrix rf = all_pairs(
        *measure(tried, "rf", {.rooted = options.rooted, .shared_taxa = true}, quiet), quiet);
    for (const double distance : rf.condensed()) {
      const double splits = std::isnan(distance) ? 0 : distance / 2;
      // A matching's searches are long only so far as the trees are unrelated.
      const double searched = splits * splits / leaves;
      // The method for large trees goes as n log n, and its figure is for a thousand splits.
      const double each = has_other_method
                              ? cost.split_if_large * std::log10(1 + splits) / 3
                              : (cost.split_squared + cost.split_cubed * searched) * splits;
      nanoseconds += each * splits / static_cast<double>(rf.condensed().size());
    }
  }
  return nanoseconds * 1e-9;
}

}  // namespace treeatlas
