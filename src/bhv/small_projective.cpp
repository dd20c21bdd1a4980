#include "bhv/small_projective.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace treeatlas::bhv {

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
