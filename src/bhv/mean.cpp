#include "bhv/mean.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "bhv/candidates.hpp"
#include "bhv/orthant_mean.hpp"

namespace treeatlas::bhv {
namespace {

std::vector<SplitId> ids_of(const Point& point) {
  std::vector<SplitId> ids;
  for (const Point::Edge& edge : point.edges) ids.push_back(edge.id);
  return ids;
}

void search_topologies(OrthantMean& orthant, const Sample& sample, Candidates candidates,
                       const MeanSearch& search, const Context& context) {
  // While topologies are compared, rough lengths will do, and what is nearly gone counts as gone.
  constexpr double kRough = 1e-7;
  constexpr double kNearlyGone = 1e-5;
  constexpr std::size_t kMostPasses = 200;
  constexpr std::size_t kMostRounds = 2000;
  // A large sample gets fewer passes to show that a resolution gains.
  const std::size_t probe_passes =
      std::clamp<std::size_t>(4000 / sample.trees().size(), 10, kMostPasses);
  const auto solve = [&](OrthantMean& problem, std::span<const SplitId> splits,
                         std::size_t passes) {
    problem.set_splits(splits);
    problem.converge(kRough, passes, context);
    return problem.remainder(kNearlyGone);
  };
  candidates.set_fixed(search.start != nullptr ? *search.start : Point());
  Point best = solve(orthant, candidates.heaviest_topology(), kMostPasses);
  std::optional<OrthantMean> probe;
  for (std::size_t round = 0, idle = 0; round < kMostRounds && idle < search.patience;
       ++round, ++idle) {
    if (candidates.set_fixed(best)) {
      probe.reset();
      idle = 0;
    }
    const std::vector<SplitId> resolutions = candidates.next_resolutions();
    if (resolutions.empty()) return;
    best.pendants.resize(sample.leaf_count());
    if (!probe) probe = orthant.at_polytomies_of(best);
    std::vector<SplitId> splits = ids_of(solve(*probe, resolutions, probe_passes));
    if (splits.empty() || !probe->remainder_gains()) continue;
    for (const Point::Edge& edge : best.edges) splits.push_back(edge.id);
    best = solve(orthant, splits, kMostPasses);
  }
}

}  // namespace

Point mean(const Sample& sample, std::span<const double> weights, const MeanSearch& search,
           const Context& context) {
  constexpr double kConverged = 1e-13;
  constexpr double kGone = 1e-10;
  constexpr std::size_t kMostPasses = 2000;
  const Index leaves = sample.leaf_count();
  std::vector<double> pendants(leaves);
  std::vector<double> sums(sample.splits().size());
  for (std::size_t tree = 0; tree < weights.size(); ++tree) {
    if (weights[tree] == 0) continue;
    const std::vector<double>& lengths = sample.trees()[tree].lengths;
    const std::span<const SplitId> ids = sample.splits().of(tree);
    for (std::size_t edge = 0; edge < lengths.size(); ++edge) {
      (edge < leaves ? pendants[edge] : sums[ids[edge - leaves]]) += weights[tree] * lengths[edge];
    }
  }

  OrthantMean orthant(sample, weights, sums);
  if (search.patience > 0) {
    search_topologies(orthant, sample, Candidates(sample, sums), search, context);
    orthant.set_splits(ids_of(orthant.remainder(0)));
    orthant.converge(kConverged, kMostPasses, context);
  }
  Point point = orthant.remainder(kGone);
  point.pendants = std::move(pendants);
  point.scale(1 / std::accumulate(weights.begin(), weights.end(), 0.0));
  return point;
}

}  // namespace treeatlas::bhv
