#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "treeatlas/present/figures.hpp"

namespace treeatlas {

/// Bars of one `width` and these `heights`, side by side, the first of which starts at `from`.
Series bars(std::string name, int colour, double from, double width,
            std::span<const double> heights);

/// Some values to count, with the name and colour of their series.
struct Counted {
  std::string name;
  int colour = 1;
  std::span<const double> values;
};

/// A histogram of each, on the same bins from 0 to the largest value. The values are not negative.
std::vector<Series> histograms(std::span<const Counted> samples, std::size_t bins);

}  // namespace treeatlas
