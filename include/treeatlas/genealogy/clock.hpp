#pragma once

// Distances as mutations that fall along a tree at a steady rate: mu to a unit of distance.

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "treeatlas/genealogy/history.hpp"

namespace treeatlas {

struct ConfidenceLimits {
  double low = kNA;
  double high = kNA;
};

/// Under a clock, sister clusters are equally far from the other leaves, but for Poisson noise.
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

/// `merges` are those of UPGMA. Quadratic time.
ClockFit fit_clock(const Matrix& distances, std::span<const Merge> merges);

/// The least mu that could have given these distances: 1 over the smallest above 0, or over the
/// common divisor of whole numbers. Some distance is above 0.
double least_mu(const Matrix& distances);

/// For each merge of a tree from `upgma`, a 95% interval of its height if its clade is right: that
/// of a Poisson count with the same mean and variance.
std::vector<ConfidenceLimits> height_intervals(const History& tree, double mu);

}  // namespace treeatlas
