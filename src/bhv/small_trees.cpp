#include "bhv/small_trees.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <numbers>
#include "bhv/projective.hpp"

namespace treeatlas::bhv {
namespace {

std::uint64_t compatible_with(SmallSplit split) {
  std::uint64_t others = 0;
  for (SmallSplit other = 0; other < 1U << (kMostExactLeaves - 1); ++other)
    others |= std::uint64_t{are_compatible(split, other) ? 1U : 0U} << other;
  return others;
}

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

}  // namespace

SmallTrees::SmallTrees(std::span<const Clades> trees, double stretch, double cosine)
    : cosine_(cosine) {
  for (const Clades& tree : trees) points_.push_back(cone_point_of(tree, stretch, cosine));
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

SmallSplit small_split(std::span<const Index> leaves) {
  SmallSplit split = 0;
  for (const Index leaf : leaves) split |= 1U << leaf;
  return split;
}

SmallCone::SmallCone(Index pendants)
    : theta_(std::acos(1 / (pendants + 1.0))), stretch_(std::sqrt(1 + 1.0 / pendants)) {}

Ray SmallCone::ray_of(const Clades& tree) const {
  Ray ray;
  std::array<double, 2> lengths{};
  for (Index i = 0; i < tree.split_count(); ++i) {
    ray.splits[i] = ray.splits[1] = small_split(tree.leaves_of(tree.clades[i]));
    lengths[i] = tree.lengths[tree.leaf_count() + i];
  }
  const double along = lengths[0] + lengths[1] * std::cos(theta_);
  const double across = lengths[1] * std::sin(theta_);
  ray.radius = stretch_ * std::hypot(along, across);
  ray.angles[0] = std::atan2(across, along);
  ray.angles[1] = ray.splits[0] == ray.splits[1] ? 0 : theta_ - ray.angles[0];
  return ray;
}

double SmallCone::angle(const Ray& a, const Ray& b) const {
  double least = std::numbers::pi;
  for (std::size_t i = 0; i < 2; ++i) {
    for (std::size_t j = 0; j < 2; ++j) {
      const SmallSplit x = a.splits[i];
      const SmallSplit y = b.splits[j];
      if (x == y && a.splits[1 - i] == b.splits[1 - j]) return std::abs(a.angles[i] - b.angles[j]);
      const double hops = x == y ? 0 : (are_compatible(x, y) ? 1 : 2);
      least = std::min(least, a.angles[i] + hops * theta_ + b.angles[j]);
    }
  }
  return least;
}

double SmallCone::edge_length(double radius, double angle_to_other) const {
  return radius * std::sin(angle_to_other) / (stretch_ * std::sin(theta_));
}

}  // namespace treeatlas::bhv
