#include "present/histogram.hpp"

#include <algorithm>
#include <utility>

namespace treeatlas {

Series bars(std::string name, int colour, double from, double width,
            std::span<const double> heights) {
  Series area{std::move(name), Series::Kind::kArea, colour, 0.5, {from}, {0}};
  for (const double height : heights) {
    area.add(area.x.back(), height);
    area.add(area.x.back() + width, height);
  }
  area.add(area.x.back(), 0);
  return area;
}

std::vector<Series> histograms(std::span<const Counted> samples, std::size_t bins) {
  double largest = 0;
  for (const Counted& sample : samples)
    largest = std::ranges::fold_left(sample.values, largest, std::ranges::max);
  const double width = (largest > 0 ? largest : 1) / static_cast<double>(bins);
  std::vector<Series> all;
  for (const Counted& sample : samples) {
    std::vector<double> counts(bins);
    for (const double value : sample.values)
      ++counts[std::min(bins - 1, static_cast<std::size_t>(value / width))];
    all.push_back(bars(sample.name, sample.colour, 0, width, counts));
  }
  return all;
}

}  // namespace treeatlas
