#include <algorithm>
#include <cmath>

#include "numeric/layout.hpp"
#include "stats/fitted_maps.hpp"

namespace treeatlas {
namespace {

/// Over the pairs that are mapped within the radius, the sum of (d - e)^2 over that of d^2.
double local_stress(const Matrix& distances, const Layout& layout, double unit, double radius) {
  AlignedVector<float> mapped(padded<float>(layout.points()));
  std::vector<float> place(layout.dimensions());
  double errors = 0;
  double squares = 0;
  for (std::size_t i = 0; i < layout.points(); ++i) {
    layout.get(i, place.data());
    distances_from(layout, place.data(), i, mapped.data());
    for (std::size_t j = 0; j < i; ++j) {
      if (mapped[j] > radius) continue;
      errors += std::pow(distances(i, j) / unit - mapped[j], 2);
      squares += std::pow(distances(i, j) / unit, 2);
    }
  }
  return squares > 0 ? errors / squares : 0;
}

}  // namespace

Embedding cca_map(const Matrix& distances, const Matrix& start, std::uint64_t seed,
                  const Context& context) {
  constexpr std::size_t kEpochs = 30;
  constexpr std::size_t kFewestSteps = 20'000;
  constexpr double kFirstRate = 0.5;
  constexpr double kLastRate = 0.01;
  constexpr double kLastShareOfRadius = 0.1;
  const std::size_t size = distances.rows();
  // The radius starts at 1, where it takes in every pair.
  const double unit = std::ranges::max(distances.values());
  Layout layout(start, start.rows(), 1 / unit);
  AlignedVector<float> rest(padded<float>(size));
  std::vector<Index> order = all_indices(size);
  RandomStream random(seed, 0);
  const std::size_t epochs = std::max(kEpochs, kFewestSteps / size);
  for (std::size_t epoch = 0; epoch < epochs; ++epoch) {
    context.stop_if_asked();
    const double done = static_cast<double>(epoch) / static_cast<double>(epochs - 1);
    const auto radius = static_cast<float>(std::pow(kLastShareOfRadius, done));
    const auto rate = static_cast<float>(kFirstRate * std::pow(kLastRate / kFirstRate, done));
    random.shuffle(std::span(order));
    for (const Index point : order) {
      std::ranges::transform(distances.row(point), rest.begin(), [scale = 1 / unit](double d) {
        return static_cast<float>(d * scale);
      });
      settle_around(layout, point, rest.data(), radius, rate);
    }
    context.progress("fitting the map", epoch + 1, epochs);
  }
  return {.axes = layout.to_matrix(unit),
          .stress = local_stress(distances, layout, unit, kLastShareOfRadius)};
}

}  // namespace treeatlas
