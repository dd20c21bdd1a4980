#include <algorithm>
#include <bit>
#include <boost/math/tools/minima.hpp>
#include <cmath>
#include <functional>
#include <numeric>

#include "bhv/projective.hpp"
#include "bhv/small_trees.hpp"

namespace treeatlas::bhv {
namespace {

double total_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

/// A direction in the cone of five leaves, with the sample's mean projection on it as its radius.
class Projector {
 public:
  Projector(const Sample& sample, std::span<const double> weights, const SmallCone& cone)
      : cone_(&cone) {
    const double total = total_of(weights);
    for (std::size_t tree = 0; tree < weights.size(); ++tree) {
      Ray ray = cone.ray_of(sample.trees()[tree]);
      ray.radius *= weights[tree] / total;
      if (ray.radius > 0) rays_.push_back(ray);
    }
  }

  Ray operator()(std::array<SmallSplit, 2> splits, double angle) const {
    Ray direction{0, splits, {angle, cone_->theta() - angle}};
    for (const Ray& ray : rays_)
      direction.radius += ray.radius * std::cos(cone_->angle(direction, ray));
    return direction;
  }

 private:
  const SmallCone* cone_;
  std::vector<Ray> rays_;
};

/// The mean lies in the direction with the largest projection, as far out as that.
Ray mean_ray(const Projector& project, double theta) {
  constexpr int kGrid = 8;
  constexpr std::size_t kRefined = 3;  // the topologies that meet at one axis
  const auto is_split = [](SmallSplit split) {
    return std::popcount(split) == 2 || std::popcount(split) == 3;
  };
  std::vector<Ray> best_of_each;
  for (SmallSplit a = 0; a < 1U << (kMostExactLeaves - 1); ++a) {
    for (SmallSplit b = 0; b < a; ++b) {
      if (!is_split(a) || !is_split(b) || !are_compatible(a, b)) continue;
      Ray& best = best_of_each.emplace_back(project({a, b}, 0));
      for (int step = 1; step <= kGrid; ++step) {
        best = std::ranges::max(best, project({a, b}, theta * step / kGrid), {}, &Ray::radius);
      }
    }
  }
  std::ranges::stable_sort(best_of_each, std::greater(), &Ray::radius);
  Ray best = best_of_each.front();
  for (const Ray& rough : std::span(best_of_each).first(kRefined)) {
    const auto shortfall = [&](double angle) { return -project(rough.splits, angle).radius; };
    const auto [angle, least] = boost::math::tools::brent_find_minima(
        shortfall, std::max(0.0, rough.angles[0] - theta / kGrid),
        std::min(theta, rough.angles[0] + theta / kGrid), std::numeric_limits<double>::digits);
    // Rounding must not move the mean off an axis.
    if (-least > best.radius + 1e-14) best = project(rough.splits, angle);
  }
  return best;
}

}  // namespace

Point projective_mean(const Sample& sample, std::span<const double> weights, bool rooted,
                      const MeanSearch& search, const Context& context) {
  const Index leaves = sample.leaf_count();
  const Index pendants = leaves - (rooted ? 1 : 0);
  Point point = mean(sample, weights,
                     leaves == kMostExactLeaves ? MeanSearch{.patience = 0} : search, context);
  if (leaves > kMostExactLeaves) {
    const double total = point.total();
    if (total > 0) {
      point.scale(1 / total);
      return point;
    }
  }
  if (leaves == kMostExactLeaves) {
    const SmallCone cone(pendants);
    const Ray ray = mean_ray(Projector(sample, weights, cone), cone.theta());
    for (std::size_t i = 0; i < 2; ++i) {
      const double length = cone.edge_length(ray.radius, ray.angles[1 - i]);
      if (ray.radius <= 0 || length <= 0) continue;
      std::vector<Index> side = all_indices(leaves);
      std::erase_if(side, [&](Index leaf) { return (ray.splits[i] >> leaf & 1U) == 0; });
      point.edges.push_back({std::move(side), length});
    }
  }
  // The pendant edges share alike what is needed to bring the total to 1.
  const double share = (1 - point.total()) / pendants;
  for (double& length : std::span(point.pendants).first(pendants))
    length = std::max(0.0, length + share);
  return point;
}

}  // namespace treeatlas::bhv
