#include "bhv/mean.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "bhv/candidates.hpp"
#include "bhv/orthant_mean.hpp"

namespace treeatlas::bhv {
namespace {

/// `start` and the result have their lengths times the total weight.
Point search_topologies(OrthantMean orthant, Candidates candidates, const Point& start,
                        std::size_t patience, const Context& context) {
  constexpr std::size_t kMostRounds = 2000;
  candidates.set_fixed(start);
  std::vector<SplitId> solved = candidates.heaviest_topology();
  orthant.set_splits(solved, start);
  orthant.settle(context);
  orthant.grow(context);
  Point best = orthant.point();
  for (std::size_t round = 0, idle = 0; round < kMostRounds && idle < patience; ++round, ++idle) {
    if (candidates.set_fixed(best)) idle = 0;
    std::vector<SplitId> splits = candidates.next_resolutions();
    if (splits.empty()) break;
    const auto is_solved = [&](SplitId split) { return std::ranges::contains(solved, split); };
    if (std::ranges::all_of(splits, is_solved)) continue;
    for (const Point::Edge& edge : best.edges) splits.push_back(edge.id);
    orthant.set_splits(splits, best);
    orthant.grow(context);
    best = orthant.point();
    solved = std::move(splits);
  }
  return best;
}

}  // namespace

Point mean(const Sample& sample, std::span<const double> weights, const MeanSearch& search,
           const Context& context) {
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

  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  Point start = search.start != nullptr ? *search.start : Point();
  start.scale(total);
  Point point =
      search_topologies({sample, weights, sums}, {sample, sums}, start, search.patience, context);
  point.pendants = std::move(pendants);
  point.scale(1 / total);
  return point;
}

}  // namespace treeatlas::bhv
