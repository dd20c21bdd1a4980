#pragma once

// Whether neighbours in a sequence of points are alike, and how far that reaches.

#include <cstddef>
#include <span>

#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

/// A shorter sequence is taken as independent, since it could hardly show otherwise.
inline constexpr std::size_t kShortestSequence = 10;

struct SerialDependence {
  /// The autocorrelation time: so many neighbours are worth one independent point.
  double time = 1;
  /// Points so far apart are as good as independent.
  std::size_t lag = 1;
  /// The correlation that lasts through the whole sequence. The `time` leaves it out.
  double drift = 0;
};

/// `features` has a column for each point. The points are taken as independent unless neighbours
/// are more alike than in each of 99 shuffles, so one independent sequence in 100 is mistaken.
SerialDependence serial_dependence(Matrix features);

/// The least lag to which a chain with these autocorrelations, from lag 0, can be thinned so that
/// they would add under 5% to the variance of a mean.
std::size_t harmless_lag(std::span<const double> autocorrelations);

/// The autocorrelation time of the values that are not NA. It is 1 at least.
double autocorrelation_time_of(std::span<const double> values);

}  // namespace treeatlas
