#include "bhv/small_means.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "bhv/projective.hpp"

namespace treeatlas::bhv {
namespace {

using std::numbers::pi;

/// The internal edges of a tree, in polar form.
struct Ray {
  double radius = 0;
  /// Its splits, which may be the same one twice, and its angle from each one's axis.
  std::array<SmallSplit, 2> splits{};
  std::array<double, 2> angles{};

  double angle_from(SmallSplit axis, double sector_angle) const {
    const auto by_way_of = [&](std::size_t i) {
      const int sectors = splits[i] == axis ? 0 : (are_compatible(splits[i], axis) ? 1 : 2);
      return angles[i] + sectors * sector_angle;
    };
    return std::min(by_way_of(0), by_way_of(1));
  }
};

Ray ray_of(const Clades& tree, double cosine) {
  Ray ray;
  std::array<double, 2> lengths{};
  for (Index i = 0; i < tree.split_count(); ++i) {
    ray.splits[i] = ray.splits[1] = small_split(tree.leaves_of(tree.clades[i]));
    lengths[i] = tree.lengths[tree.leaf_count() + i];
  }
  const double along = lengths[0] + lengths[1] * cosine;
  const double across = lengths[1] * std::sqrt(1 - cosine * cosine);
  ray.radius = std::hypot(along, across);
  ray.angles[0] = std::atan2(across, along);
  ray.angles[1] = ray.splits[0] == ray.splits[1] ? 0 : std::acos(cosine) - ray.angles[0];
  return ray;
}

}  // namespace

SmallMeans::SmallMeans(std::span<const Clades> trees, double cosine)
    : leaves_(trees.front().leaf_count()), cosine_(cosine), sector_angle_(std::acos(cosine)) {
  const auto is_split = [](SmallSplit split) {
    return std::popcount(split) == 2 || std::popcount(split) == 3;
  };
  for (SmallSplit a = 0; a < 1U << (kMostExactLeaves - 1); ++a) {
    for (SmallSplit b = 0; b < a; ++b) {
      if (is_split(a) && is_split(b) && are_compatible(a, b)) sectors_.push_back({{a, b}, {}});
    }
  }
  for (Index tree = 0; tree < trees.size(); ++tree) add_tree(trees[tree], tree);
  for (Sector& sector : sectors_) {
    std::ranges::stable_sort(sector.changes, {},
                             [](const Change& change) { return change.sine - change.cosine; });
    // A change of nothing ends the last sinusoid.
    sector.changes.push_back({cosine_, std::sin(sector_angle_), {}, 0});
    sector.changes.shrink_to_fit();
  }
}

void SmallMeans::add_tree(const Clades& tree, Index number) {
  pendants_.insert(pendants_.end(), tree.lengths.begin(), tree.lengths.begin() + leaves_);
  const Ray ray = ray_of(tree, cosine_);
  radii_.push_back(ray.radius);
  if (ray.radius == 0) return;
  for (Sector& sector : sectors_) {
    // `place` is the tree's angle once the sectors on the way to it are laid flat.
    const auto change_at = [&](double angle, double place, double radius) {
      if (angle >= sector_angle_) return;
      angle = std::max(angle, 0.0);
      sector.changes.push_back({std::cos(angle),
                                std::sin(angle),
                                {radius * std::cos(place), radius * std::sin(place), radius},
                                number});
    };
    const double from_first = ray.angle_from(sector.splits[0], sector_angle_);
    const double from_second = ray.angle_from(sector.splits[1], sector_angle_);
    if (std::ranges::is_permutation(ray.splits, sector.splits)) {
      change_at(0, from_first, ray.radius);
      continue;
    }
    // If the way from one axis passes the other, it is a whole sector longer, and is no use. Two
    // separate ways that are both under pi differ by less than 0.6 of a sector.
    const double detour = 0.8 * sector_angle_;
    if (from_first < std::min(pi, from_second + detour)) {
      change_at(0, -from_first, ray.radius);
      change_at(pi - from_first, -from_first, -ray.radius);
    }
    if (from_second < std::min(pi, from_first + detour))
      change_at(sector_angle_ + from_second - pi, sector_angle_ + from_second, ray.radius);
  }
}

SmallMeans::Direction SmallMeans::best_in(const Sector& sector,
                                          std::span<const double> weights) const {
  Direction best;
  Sinusoid sum;
  const Change* previous = &sector.changes.front();
  bool was_rising = true;
  for (const Change& change : sector.changes) {
    if (change.sine > 0) {
      const bool rises = sum.y * change.cosine > sum.x * change.sine;
      if (was_rising && (!rises || &change == &sector.changes.back())) {
        const double from = previous == &change ? 0 : std::atan2(previous->sine, previous->cosine);
        const double angle = std::min(std::max(std::atan2(sum.y, sum.x), from),
                                      std::atan2(change.sine, change.cosine));
        const double projection = sum.x * std::cos(angle) + sum.y * std::sin(angle) + sum.constant;
        if (projection > best.projection) best = {angle, projection};
      }
      was_rising = rises;
    }
    const double weight = weights[change.tree];
    sum = {sum.x + weight * change.added.x, sum.y + weight * change.added.y,
           sum.constant + weight * change.added.constant};
    previous = &change;
  }
  return best;
}

Point SmallMeans::operator()(std::span<const double> weights) const {
  // An edge that is a smaller share of the trees' mean radius is only rounding.
  constexpr double kRounding = 1e-12;
  Point point{std::vector<double>(leaves_), {}};
  for (std::size_t tree = 0; tree < weights.size(); ++tree) {
    for (Index leaf = 0; leaf < leaves_; ++leaf)
      point.pendants[leaf] += weights[tree] * pendants_[tree * leaves_ + leaf];
  }
  Direction best;
  std::array<SmallSplit, 2> splits{};
  for (const Sector& sector : sectors_) {
    const Direction found = best_in(sector, weights);
    if (found.projection <= best.projection) continue;
    best = found;
    splits = sector.splits;
  }
  const double radii = std::inner_product(weights.begin(), weights.end(), radii_.begin(), 0.0);
  const double radius = std::max(0.0, best.projection - radii);
  for (std::size_t i = 0; i < 2; ++i) {
    const double opposite = i == 0 ? sector_angle_ - best.angle : best.angle;
    const double length = radius * std::sin(opposite) / std::sin(sector_angle_);
    if (length <= kRounding * radii) continue;
    std::vector<Index> side = all_indices(leaves_);
    std::erase_if(side, [&](Index leaf) { return (splits[i] >> leaf & 1U) == 0; });
    point.edges.push_back({std::move(side), length});
  }
  point.scale(1 / std::accumulate(weights.begin(), weights.end(), 0.0));
  return point;
}

}  // namespace treeatlas::bhv
