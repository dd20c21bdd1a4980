#pragma once

#include <span>
#include <vector>

namespace treeatlas {

/// A curve to draw.
struct Density {
  std::vector<double> places;
  std::vector<double> heights;
};

/// The density of the `values` between `low` and `high`, which is greater, smoothed by a normal
/// kernel of this `bandwidth`. It does not sag at the ends, so a bound such as 0 shows as one.
Density smoothed_density(std::span<const double> values, double low, double high, double bandwidth);

}  // namespace treeatlas
