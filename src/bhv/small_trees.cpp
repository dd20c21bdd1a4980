#include "bhv/small_trees.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "bhv/projective.hpp"

namespace treeatlas::bhv {
namespace {

std::uint64_t compatible_with(SmallSplit split) {
  std::uint64_t others = 0;
  for (SmallSplit other = 0; other < 1U << (kMostExactLeaves - 1); ++other)
    others |= std::uint64_t{are_compatible(split, other) ? 1U : 0U} << other;
  return others;
}

/// A unit of a split's length is `stretch` long, and compatible splits meet at this `cosine`.
ConePoint cone_point_of(const Clades& tree, double stretch, double cosine) {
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

ConePoint projective_point_of(const Clades& tree, bool rooted) {
  const Index pendants = tree.leaf_count() - (rooted ? 1 : 0);
  ConePoint point = cone_point_of(tree, std::sqrt(1 + 1.0 / pendants),
                                  projective_cosine(tree.leaf_count(), rooted));
  const std::span<double> own = std::span(point.flat).first(pendants);
  const double mean = std::reduce(own.begin(), own.end()) / pendants;
  for (double& length : own) length -= mean;
  return point;
}

}  // namespace

double projective_cosine(Index leaves, bool rooted) {
  // With fewer leaves no splits are compatible, and two right angles lead through the apex.
  return leaves == kMostExactLeaves ? 1.0 / (leaves + (rooted ? 0 : 1)) : 0;
}

double small_projective_distance(const Clades& a, const Clades& b, bool rooted) {
  double distance = 0;
  cone_distances(std::array{projective_point_of(a, rooted)},
                 std::array{projective_point_of(b, rooted)},
                 projective_cosine(a.leaf_count(), rooted), {&distance, 1});
  return distance;
}

SmallTrees SmallTrees::in_bhv_space(std::span<const Clades> trees) {
  SmallTrees small(0);
  for (const Clades& tree : trees) small.points_.push_back(cone_point_of(tree, 1, 0));
  return small;
}

SmallTrees SmallTrees::in_projective_space(std::span<const Clades> trees, bool rooted) {
  SmallTrees small(projective_cosine(trees.front().leaf_count(), rooted));
  for (const Clades& tree : trees) small.points_.push_back(projective_point_of(tree, rooted));
  return small;
}

void SmallTrees::distances(std::span<const Index> rows, std::span<const Index> cols,
                           std::span<double> out) const {
  cone_distances(pick(points_, rows), pick(points_, cols), cosine_, out);
}

SmallSplit small_split(std::span<const Index> leaves) {
  SmallSplit split = 0;
  for (const Index leaf : leaves) split |= 1U << leaf;
  return split;
}

}  // namespace treeatlas::bhv
