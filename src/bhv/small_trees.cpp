#include "bhv/small_trees.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "bhv/projective.hpp"
#include "bhv/small_projective.hpp"

namespace treeatlas::bhv {
namespace {

std::uint64_t compatible_with(SmallSplit split) {
  std::uint64_t others = 0;
  for (SmallSplit other = 0; other < 1U << (kMostExactLeaves - 1); ++other)
    others |= std::uint64_t{are_compatible(split, other) ? 1U : 0U} << other;
  return others;
}

ConePoint point_of(const Clades& tree, double stretch, double cosine) {
  ConePoint point;
  std::copy_n(tree.lengths.begin(), tree.leaf_count(), point.flat.begin());
  const Index splits = tree.split_count();
  for (Index i = 0; splits > 0 && i < 2; ++i) {
    const double* const lengths = &tree.lengths[tree.leaf_count()];
    const double other = splits == 2 ? lengths[1 - i] : 0;
    const SmallSplit split = small_split(tree.leaves_of(tree.clades[i % splits]));
    point.views[i] = {stretch * (lengths[i % splits] + other * cosine),
                      stretch * other * std::sqrt(1 - cosine * cosine), std::uint64_t{1} << split,
                      compatible_with(split)};
  }
  if (splits == 0) point.views.fill({.ray = 1});
  point.radius = std::hypot(point.views[0].along, point.views[0].across);
  return point;
}

}  // namespace

SmallTrees::SmallTrees(std::span<const Clades> trees, double stretch, double cosine)
    : cosine_(cosine) {
  for (const Clades& tree : trees) points_.push_back(point_of(tree, stretch, cosine));
}

SmallTrees SmallTrees::in_bhv_space(std::span<const Clades> trees) { return {trees, 1, 0}; }

SmallTrees SmallTrees::in_projective_space(std::span<const Clades> trees, bool rooted) {
  const Index leaves = trees.front().leaf_count();
  const Index pendants = leaves - (rooted ? 1 : 0);
  // With fewer leaves no splits are compatible, and two right angles lead through the apex.
  const SmallCone cone(pendants);
  SmallTrees small(trees, cone.stretch(), leaves == kMostExactLeaves ? std::cos(cone.theta()) : 0);
  for (ConePoint& point : small.points_) {
    const std::span<double> own = std::span(point.flat).first(pendants);
    const double mean = std::reduce(own.begin(), own.end()) / pendants;
    for (double& length : own) length -= mean;
  }
  return small;
}

void SmallTrees::distances(std::span<const Index> rows, std::span<const Index> cols,
                           std::span<double> out) const {
  cone_distances(pick(points_, rows), pick(points_, cols), cosine_, out);
}

}  // namespace treeatlas::bhv
