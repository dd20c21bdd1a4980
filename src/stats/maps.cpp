#include "treeatlas/stats/maps.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "stats/descriptive.hpp"
#include "stats/embeddings.hpp"
#include "stats/fitted_maps.hpp"
#include "stats/pcoa.hpp"
#include "stats/spectral.hpp"

namespace treeatlas {
namespace {

/// The principal coordinates, shaken a little: points that they put in one place, and axes that
/// they lack, would have no slope to follow.
Matrix start_from(const Matrix& principal, std::size_t dimensions, std::uint64_t seed) {
  constexpr double kShake = 1e-4;
  const double reach = kShake * typical_distance(principal);
  RandomStream random(seed, dimensions);
  Matrix start(dimensions, principal.cols());
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    for (std::size_t i = 0; i < start.cols(); ++i) {
      start(axis, i) =
          (axis < principal.rows() ? principal(axis, i) : 0) + reach * (random.uniform() - 0.5);
    }
  }
  return start;
}

Embedding fit(const Matrix& distances, const Matrix& start, const MapRequest& request,
              const Context& context) {
  switch (request.method) {
    case MapMethod::kSammon:
      return sammon_map(distances, start, context);
    case MapMethod::kKruskal:
      return kruskal_map(distances, start, context);
    case MapMethod::kCca:
      return cca_map(distances, start, request.seed, context);
    default:
      return tsne_map(distances, start, request.perplexity, context);
  }
}

Embedding nested_map(const Matrix& distances, const MapRequest& request, const Context& context) {
  switch (request.method) {
    case MapMethod::kCailliez: {
      const double constant = cailliez_constant(distances, context);
      Embedding map = pcoa(distances, request.dimensions, context, constant);
      map.constant = constant;
      return map;
    }
    case MapMethod::kDiffusion:
      return diffusion_map(distances, request.dimensions, context);
    case MapMethod::kLaplacian:
      return laplacian_map(distances, request.dimensions, context);
    case MapMethod::kLandmarks: {
      const std::vector<Index> chosen = request.landmarks.empty()
                                            ? spread_landmarks(distances, request.dimensions)
                                            : request.landmarks;
      return {.axes = landmark_axes(distances, chosen), .landmarks = chosen};
    }
    case MapMethod::kBourgain:
      return {bourgain_axes(distances, request.seed, context)};
    default:
      return pcoa(distances, request.dimensions, context);
  }
}

}  // namespace

const std::vector<std::string>& map_method_names() {
  static const std::vector<std::string> kNames{"pcoa",      "cailliez",  "sammon",    "kruskal",
                                               "cca",       "diffusion", "laplacian", "tsne",
                                               "landmarks", "bourgain"};
  return kNames;
}

const std::string& name_of(MapMethod method) {
  return map_method_names()[static_cast<std::size_t>(method)];
}

bool is_nested(MapMethod method) {
  return method != MapMethod::kSammon && method != MapMethod::kKruskal &&
         method != MapMethod::kCca && method != MapMethod::kTsne;
}

double typical_distance(const Matrix& axes) {
  const std::span<const double> all = axes.values();
  return std::sqrt(2 * std::inner_product(all.begin(), all.end(), all.begin(), 0.0) /
                   static_cast<double>(axes.cols()));
}

std::vector<Embedding> embed(const Matrix& distances, const MapRequest& request, bool every,
                             const Context& context) {
  if (is_nested(request.method)) return {nested_map(distances, request, context)};
  constexpr double kRough = 1e-3;
  const Matrix principal = pcoa(distances, request.dimensions, context, 0, kRough).axes;
  std::vector<Embedding> maps;
  for (std::size_t size = every ? 1 : request.dimensions; size <= request.dimensions; ++size) {
    const Matrix start = start_from(principal, size, request.seed);
    maps.push_back(typical_distance(start) == 0 ? Embedding{.axes = start, .stress = 0}
                                                : fit(distances, start, request, context));
    for (std::size_t axis = 0; axis < size; ++axis) subtract_mean(maps.back().axes.row(axis));
  }
  return maps;
}

Matrix axes_of(const Matrix& axes, std::size_t dimensions, std::span<const Index> points) {
  Matrix part(dimensions, points.size());
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    for (std::size_t i = 0; i < points.size(); ++i) part(axis, i) = axes(axis, points[i]);
  }
  return part;
}

Matrix mapped_distances(const Matrix& axes, std::size_t dimensions, std::span<const Index> points) {
  const Matrix part = axes_of(axes, dimensions, points);
  Matrix distances(points.size(), points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::span<double> row = distances.row(i).first(i);
    for (std::size_t axis = 0; axis < dimensions; ++axis) {
      const std::span<const double> place = part.row(axis);
      for (std::size_t j = 0; j < i; ++j) row[j] += (place[i] - place[j]) * (place[i] - place[j]);
    }
    for (std::size_t j = 0; j < i; ++j) distances(j, i) = row[j] = std::sqrt(row[j]);
  }
  return distances;
}

}  // namespace treeatlas
