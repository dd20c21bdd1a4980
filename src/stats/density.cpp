#include "stats/density.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace treeatlas {

Density smoothed_density(std::span<const double> values, double low, double high,
                         double bandwidth) {
  constexpr std::size_t kBins = 80;
  const double width = (high - low) / kBins;
  std::array<double, kBins> counts{};
  for (const double value : values) {
    const double bin = (value - low) / width;
    if (bin >= 0 && value <= high) ++counts[static_cast<std::size_t>(std::min(bin, kBins - 1.0))];
  }
  std::array<double, kBins> kernel{1};
  for (std::size_t apart = 1; apart < kBins; ++apart)
    kernel[apart] = std::exp(-std::pow(static_cast<double>(apart) * width / bandwidth, 2) / 2);
  Density density;
  for (std::size_t bin = 0; bin < kBins; ++bin) {
    double sum = 0;
    double weight = 0;
    for (std::size_t other = 0; other < kBins; ++other) {
      const double own = kernel[std::max(bin, other) - std::min(bin, other)];
      sum += own * counts[other];
      weight += own;
    }
    density.places.push_back(low + (static_cast<double>(bin) + 0.5) * width);
    density.heights.push_back(sum / weight / width / static_cast<double>(values.size()));
  }
  return density;
}

}  // namespace treeatlas
