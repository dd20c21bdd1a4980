// Carries what was found in a sample to the other trees.

#include <algorithm>
#include <utility>

#include "metrics/cost.hpp"
#include "points/measure.hpp"
#include "points/sample_plan.hpp"
#include "space/drivers.hpp"
#include "stats/undefined.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kFewestLandmarks = 8;

/// One way to place the trees outside a sample.
struct PlacingRoute {
  /// Empty for the true metric.
  std::string guide;
  PrepareDistances prepare;
  Matrix distances;
  /// The part of the time for placing that each landmark takes.
  double cost = 0;
};

double cost_of_landmark(const Points& points, double pair_seconds) {
  return static_cast<double>(points.size()) * pair_seconds /
         (kPlacingPart * points.sampling->most_seconds);
}

/// By the true metric if that affords enough landmarks or has no guide, and otherwise by each
/// guide.
std::vector<PlacingRoute> placing_routes(KnownSample& sample, const Points& points,
                                         const Context& context) {
  const double cost = cost_of_landmark(points, points.sampling->pair_seconds);
  const TreeSet trees = points.trees->subset(pick(points.distinct.first_tree, sample.points));
  std::vector<PlacingRoute> routes;
  for (const MetricChoice& guide : cost* kFewestLandmarks > 1
                                       ? guides_for(trees, *points.metric, context)
                                       : std::vector<MetricChoice>()) {
    const PrepareDistances prepare = prepare_on_demand(points, guide, context);
    Matrix distances = square_matrix(*prepare(sample.points), context, guide.name + " distances");
    estimate_undefined(distances);
    const double seconds = seconds_per_pair(trees, guide.name, guide.options, context);
    routes.push_back(
        {guide.name, prepare, std::move(distances), cost_of_landmark(points, seconds)});
  }
  if (routes.empty()) routes.push_back({"", {}, std::move(sample.distances), cost});
  return routes;
}

struct Landmarks {
  std::vector<Index> chosen;
  PlacingError error;
};

/// Starts with as many as take little time, and doubles them until held-out trees are placed well
/// or there is no time for more.
Landmarks enough_landmarks(const KnownSample& sample, const std::vector<Index>& centres,
                           double cost, const ScoredMap& map, const Context& context) {
  // The regression needs several points to learn from for each landmark.
  constexpr std::size_t kPointsEach = 8;
  constexpr double kLittleTime = 0.005;
  // So few still span the axes of a map. A smaller shift than this cannot be seen on it.
  constexpr std::size_t kFirstTried = 16;
  constexpr double kSmallShift = 0.02;
  const auto within = [&](double time) {
    return std::min(sample.points.size() / kPointsEach,
                    static_cast<std::size_t>(std::min<double>(kMostLandmarks, time / cost)));
  };
  const std::size_t most = std::max({kFewestLandmarks, centres.size() + 2, within(1)});
  std::size_t count = std::max({kFirstTried, centres.size() + 2, within(kLittleTime)});
  for (;; count *= 2) {
    Landmarks found{choose_landmarks(sample, centres, std::min(count, most), map.request.seed)};
    found.error = test_placing(sample, found.chosen, map.in(2).axes,
                               map.request.method == MapMethod::kPcoa, context);
    if (count >= most || (found.error.mislabelled == 0 && found.error.shift <= kSmallShift))
      return found;
  }
}

}  // namespace

std::vector<Place> place_all(Points& points, KnownSample sample, const std::vector<Index>& centres,
                             const ScoredMap& map, const Context& context) {
  const auto fault = [](const Landmarks& landmarks) {
    return std::pair(landmarks.error.mislabelled, landmarks.error.shift);
  };
  PlacingRoute best;
  Landmarks landmarks;
  for (PlacingRoute& route : placing_routes(sample, points, context)) {
    std::swap(sample.distances, route.distances);
    Landmarks own = enough_landmarks(sample, centres, route.cost, map, context);
    std::swap(sample.distances, route.distances);
    if (!landmarks.chosen.empty() && !(fault(own) < fault(landmarks))) continue;
    landmarks = std::move(own);
    best = std::move(route);
  }
  Sampling& sampling = *points.sampling;
  sampling.landmarks = landmarks.chosen.size();
  sampling.placing = landmarks.error;
  sampling.guide = best.guide;
  sample.distances = std::move(best.distances);
  return place_points(
      sample, landmarks.chosen,
      {points.size(), trees_per_batch(*points.trees, context), points.prepare, best.prepare},
      context);
}

std::vector<Place> place_every_point(Points& points, Labels labels, const Matrix& principal,
                                     const ScoredMap& map, const Context& context) {
  std::vector<Place> places = place_all(
      points, {points.sample, points.distances, principal, std::move(labels)}, {}, map, context);
  for (std::size_t point = 0; point < places.size(); ++point) {
    if (places[point].principal.empty())
      throw incomparable(*points.trees, points.distinct.first_tree[point], context);
  }
  return places;
}

void extend_map(ScoredMap& map, std::span<const Place> places, std::span<const Index> sampled) {
  for (Embedding& fit : map.fits) {
    fit.axes = axes_at(places, fit.axes, map.request.method == MapMethod::kPcoa);
    for (Index& landmark : fit.landmarks) landmark = sampled[landmark];
  }
  std::vector<Index> neighbours(places.size(), kNone);
  for (std::size_t i = 0; i < map.spanning_tree.size(); ++i) {
    if (map.spanning_tree[i] != kNone) neighbours[sampled[i]] = sampled[map.spanning_tree[i]];
  }
  map.spanning_tree = std::move(neighbours);
}

}  // namespace treeatlas
