#pragma once

// How far a tree rebuilt from distances by UPGMA can be believed. See docs/reliability.md.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "treeatlas/genealogy/reconstruction.hpp"
#include "treeatlas/io/read_matrix.hpp"
#include "treeatlas/present/figures.hpp"
#include "treeatlas/present/json.hpp"

namespace treeatlas {

struct ReliabilityOptions {
  /// Mutations between two typical leaves; with a matrix, to a unit of its distances, and NA to
  /// estimate it.
  double mu = kNA;
  /// 0 means 3, or those of the matrix.
  std::size_t leaves = 0;
  /// 0 means as many as suit the number of leaves.
  std::size_t replicates = 0;
  std::uint64_t seed = kDefaultSeed;
  /// Whether to compute the curves and densities.
  bool plots = false;
  /// Without a matrix: other values of mu, to set beside the first.
  std::vector<double> more_mus;
};

/// What to expect of a genealogy from the coalescent.
struct ExpectedErrors {
  double mu = kNA;
  std::size_t leaves = 0;
  /// Of the topology of three leaves.
  double p_wrong = kNA;
  /// The shares of trees with 0, 1... wrong clades.
  std::vector<double> shares;
  double symmetric_difference = kNA;
  double standard_error = 0;
  /// 0 if the result is exact.
  std::size_t replicates = 0;
};

struct CladeReliability {
  /// In the tree.
  Index node = kNone;
  std::vector<TaxonId> taxa;
  double height = kNA;
  ConfidenceLimits height_interval;
  double chance_wrong = kNA;
};

/// What is known of the tree of a user's distances.
struct TreeReliability {
  Taxa taxa;
  /// By UPGMA, with each clade's findings as annotations.
  Tree tree;
  /// In the order of the nodes, so the root is last.
  std::vector<CladeReliability> clades;
  ClockFit fit;
  /// To a unit of distance: as given, or else the estimate.
  double mu = kNA;
  bool mu_is_given = false;
  std::size_t replicates = 0;
  /// The p-values of the three checks of the clock.
  double p_spread = kNA;
  double p_unevenness = kNA;
  double p_misfit = kNA;

  /// A check fails below this.
  static constexpr double kLevel = 0.01;
  bool is_clock_like() const {
    return !(p_spread < kLevel || p_unevenness < kLevel || p_misfit < kLevel);
  }
  double expected_wrong_clades() const;
};

struct Reliability {
  /// With a matrix, at its number of leaves and the mutations in its mean distance.
  ExpectedErrors model;
  std::optional<TreeReliability> data;
  std::vector<NamedTable> plots;
  /// If there are several values of mu, the `model` under each, from the lowest.
  std::vector<ExpectedErrors> rates;
};

Reliability reliability(const ReliabilityOptions& options,
                        const Context& context = default_context());
Reliability reliability(const NamedMatrix& matrix, const ReliabilityOptions& options,
                        const Context& context = default_context());

std::vector<std::string> verdict(const Reliability& result);
/// differences; if they were computed, topology, two_leaves and three_leaves; with a matrix, clades
/// and tree; with several values of mu, rates.
std::vector<NamedTable> tables(const Reliability& result);
/// How the errors fall as mu rises through the `rates`; none without those.
std::vector<Figure> figures(const Reliability& result);
std::string to_json(const Reliability& result, const Provenance& provenance);
/// The tree with its doubtful clades, and the errors to expect. The result must have its `plots`.
std::string to_html(const Reliability& result, const Provenance& provenance);

}  // namespace treeatlas
