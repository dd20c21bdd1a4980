#include "stats/embeddings.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "stats/descriptive.hpp"
#include "treeatlas/base/random.hpp"

namespace treeatlas {
namespace {

void lower_to(std::span<double> least, std::span<const double> row) {
  for (std::size_t i = 0; i < row.size(); ++i) least[i] = std::min(least[i], row[i]);
}

}  // namespace

std::vector<Index> spread_landmarks(const Matrix& distances, std::size_t count) {
  const auto farthest = [](std::span<const double> row) {
    return static_cast<Index>(std::ranges::max_element(row) - row.begin());
  };
  std::vector<Index> landmarks{farthest(distances.row(0))};
  std::vector<double> gaps(distances.rows(), kInfinity);
  while (landmarks.size() < count) {
    lower_to(gaps, distances.row(landmarks.back()));
    if (gaps[farthest(gaps)] == 0) break;
    landmarks.push_back(farthest(gaps));
  }
  return landmarks;
}

Matrix landmark_axes(const Matrix& distances, std::span<const Index> landmarks) {
  Matrix axes(landmarks.size(), distances.rows());
  for (std::size_t i = 0; i < landmarks.size(); ++i)
    std::ranges::copy(distances.row(landmarks[i]), axes.row(i).begin());
  return axes;
}

Matrix bourgain_axes(const Matrix& distances, std::uint64_t seed, const Context& context) {
  const std::size_t scales = std::max<std::size_t>(1, std::bit_width(distances.rows() - 1));
  Matrix axes(scales * scales, distances.rows(), kInfinity);
  parallel_for(context, axes.rows(), [&](std::size_t axis) {
    RandomStream random(seed, axis);
    const double chance = std::ldexp(0.5, -static_cast<int>(axis / scales));
    while (axes(axis, 0) == kInfinity) {
      for (std::size_t point = 0; point < distances.rows(); ++point) {
        if (random.uniform() < chance) lower_to(axes.row(axis), distances.row(point));
      }
    }
    for (double& value : axes.row(axis)) value /= static_cast<double>(scales);
  });
  return axes;
}

Stretch stretch_of(const Matrix& distances, const Matrix& axes, const Context& context) {
  std::vector<Stretch> of_point(distances.rows());
  const auto measure = [&](std::size_t point) {
    std::vector<double> squares(point);
    for (std::size_t axis = 0; axis < axes.rows(); ++axis) {
      const std::span<const double> row = axes.row(axis);
      for (std::size_t i = 0; i < point; ++i)
        squares[i] += (row[i] - row[point]) * (row[i] - row[point]);
    }
    Stretch& own = of_point[point];
    for (std::size_t i = 0; i < point; ++i) {
      if (distances(point, i) == 0) continue;
      const double ratio = std::sqrt(squares[i]) / distances(point, i);
      own = {std::fmin(own.least, ratio), std::fmax(own.most, ratio)};
    }
  };
  parallel_for(context, of_point.size(), measure, "distortion");
  Stretch all;
  for (const Stretch& own : of_point)
    all = {std::fmin(all.least, own.least), std::fmax(all.most, own.most)};
  return all;
}

}  // namespace treeatlas
