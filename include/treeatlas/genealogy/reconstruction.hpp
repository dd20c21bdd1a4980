#pragma once

// Trees that are built from data: how distances between sequences are counted, and measures of how
// well a tree fits its distances.

#include <cstddef>
#include <cstdint>

#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

enum class Substitution : std::uint8_t {
  /// The number of sites that differ.
  kHamming,
  /// Their share of the sites compared.
  kProportion,
  /// Jukes & Cantor's (1969) expected substitutions a site; infinite if the share is too high.
  kJukesCantor,
};

/// Atteson (1999): neighbour joining recovers a binary tree, on all its leaves and on any subset,
/// from distances that are all nearer to its paths than half its shortest internal edge.
struct AttesonCondition {
  double largest_error = 0;
  /// NA if the unrooted tree has none.
  double shortest_edge = kNA;

  bool holds() const { return !(2 * largest_error >= shortest_edge); }
};

struct ConfidenceLimits {
  double low = kNA;
  double high = kNA;
};

/// Under a clock, mutations fall along a tree at a steady rate: mu to a unit of distance. Sister
/// clusters are then equally far from the other leaves, but for Poisson noise.
struct ClockFit {
  /// The squared gaps, each over its variance at a mu of 1, so roughly chi-square(1) / mu: how many
  /// there are, and their sum, which is 0 if it is only rounding.
  std::size_t terms = 0;
  double sum = 0;
  /// The merge with the largest term, and that term over the mean of all.
  Index worst = kNone;
  double unevenness = 0;
  /// The squared residuals of the distances about the tree, over what those gaps lead one to
  /// expect.
  double misfit = 0;
  double mean_distance = 0;

  bool can_estimate() const { return terms >= 3 && sum > 0; }
  double mu() const { return (static_cast<double>(terms) - 2) / sum; }
  /// At 95%.
  ConfidenceLimits mu_interval() const;
  /// The chance of gaps this large at that `mu`.
  double p_value(double mu) const;
};

}  // namespace treeatlas
