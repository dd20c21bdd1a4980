#pragma once

// Distances as mutations that fall along a tree at a steady rate: mu to a unit of distance.

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "genealogy/history.hpp"
#include "treeatlas/genealogy/reconstruction.hpp"

namespace treeatlas {

/// `merges` are those of UPGMA. Quadratic time.
ClockFit fit_clock(const Matrix& distances, std::span<const Merge> merges);
/// The same for the `path_lengths` of a tree, in linear time. Here the heights of the merges count.
ClockFit fit_clock(const History& tree, std::span<const Merge> merges);

/// The least mu that could have given these distances: 1 over the smallest above 0, or over the
/// common divisor of whole numbers. Some distance is above 0.
double least_mu(const Matrix& distances);

/// For each merge of a tree from `upgma`, a 95% interval of its height if its clade is right: that
/// of a Poisson count with the same mean and variance.
std::vector<ConfidenceLimits> height_intervals(const History& tree, double mu);

}  // namespace treeatlas
