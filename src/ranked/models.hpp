#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "treeatlas/base/random.hpp"
#include "treeatlas/ranked/genealogy.hpp"

namespace treeatlas::ranked {

/// The chance of a shape under the model of Blum & Francois (2006), for `beta` from -1 (always the
/// ladder) up. Kingman's model is 0, and higher values are more balanced.
double blum_francois_probability(const Code& code, double beta);
Code sample_blum_francois(std::size_t leaves, double beta, RandomStream& random);
/// Kingman's model, in which every branch is as likely to be next, takes only O(leaves).
Code sample_kingman(std::size_t leaves, RandomStream& random);

/// The branching times of the coalescent, oldest first.
std::vector<double> sample_coalescent_times(std::size_t leaves, std::span<const Epoch> epochs,
                                            RandomStream& random);

/// The expected F-matrix under Kingman's model.
std::vector<double> kingman_mean(std::size_t leaves);
/// Of the entries (i1, j1) and (i2, j2), counted from 1 as in the papers.
double kingman_covariance(double i1, double j1, double i2, double j2);

/// The entries of an F-matrix that differ between shapes.
constexpr std::size_t free_entries(std::size_t leaves) { return (leaves - 2) * (leaves - 3) / 2; }

/// The squared Mahalanobis distance of the shapes' mean F-matrix from Kingman's. It takes time in
/// proportion to the matrix's entries, but never holds them.
double kingman_statistic(std::span<const Code> shapes);
/// Its leading term, in time linear in the leaves. Each branching ends a branch, and this is
/// Pearson's chi-square for the branchings at which those branches began. The part for a branching
/// among i branches is within about one part in i of that in `kingman_statistic`.
double kingman_leading_term(std::span<const Code> shapes);
/// Hotelling's T^2, with the trees' own covariance; none if that is singular.
std::optional<double> hotelling_statistic(std::span<const Genealogy> trees);

}  // namespace treeatlas::ranked
