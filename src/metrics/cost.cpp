#include "metrics/cost.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "space/drivers.hpp"
#include "treeatlas/base/random.hpp"

namespace treeatlas {
namespace {

/// Nanoseconds for each leaf, each leaf squared, and each square and cube of the number of splits
/// that one tree has and the other lacks. Fitted to 30 to 1,000 leaves on an AMD EPYC.
struct PairCost {
  std::string_view metric;
  double leaf = 0;
  double leaf_squared = 0;
  double split_squared = 0;
  double split_cubed = 0;
};

constexpr std::array<PairCost, 12> kPairCosts{{{"cid", 10, 0, 2, 0.015},
                                               {"nye", 10, 0, 2.5, 0.005},
                                               {"ms", 10, 0, 2, 0.003},
                                               {"pid", 10, 0.4, 5, 0.01},
                                               {"msid", 10, 0.4, 5, 0.01},
                                               {"quartet", 10, 0, 0.6},
                                               {"rf", 1},
                                               {"irf", 1},
                                               {"wrf", 2},
                                               {"kf", 2},
                                               {"bhv", 30, 0, 5},
                                               {"bhv-angle", 30, 0, 5}}};
/// The metrics that compare a value for each pair of leaves.
constexpr PairCost kLeafPairCost{"", 1, 0.05};

PairCost pair_cost_of(std::string_view metric) {
  const auto* const found =
      std::ranges::find(kPairCosts, metric == "projective" ? "bhv" : metric, &PairCost::metric);
  return found == kPairCosts.end() ? kLeafPairCost : *found;
}

}  // namespace

double seconds_per_pair(const TreeSet& trees, std::string_view metric, const MetricOptions& options,
                        const Context& context) {
  constexpr std::size_t kTreesTried = 100;
  const TreeSet tried =
      trees.subset(RandomStream(kDefaultSeed, 0).sample(trees.size(), kTreesTried));
  double leaves = 0;
  for (const Tree& tree : tried.trees())
    leaves += static_cast<double>(tree.leaf_count()) / static_cast<double>(tried.size());

  PairCost cost = pair_cost_of(metric);
  if (!find_metric(metric).unlabelled && !trees.all_have_same_taxa()) {
    // Each pair is first cut down to its shared taxa, and nothing carries over to the next.
    cost.leaf += 50;
    cost.leaf_squared = metric == "quartet" ? 1 : std::min(1.0, 10 * cost.leaf_squared);
  }
  double nanoseconds = (cost.leaf + cost.leaf_squared * leaves) * leaves;
  if (cost.split_squared > 0) {
    const Context quiet = context.quiet();
    const DistanceMatrix rf = all_pairs(
        *measure(tried, "rf", {.rooted = options.rooted, .shared_taxa = true}, quiet), quiet);
    for (const double distance : rf.condensed()) {
      const double splits = std::isnan(distance) ? 0 : distance / 2;
      nanoseconds += (cost.split_squared + cost.split_cubed * splits) * splits * splits /
                     static_cast<double>(rf.condensed().size());
    }
  }
  return nanoseconds * 1e-9;
}

}  // namespace treeatlas
