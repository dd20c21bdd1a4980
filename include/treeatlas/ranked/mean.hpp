#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "treeatlas/base/random.hpp"
#include "treeatlas/ranked/f_matrix.hpp"

namespace treeatlas::ranked {

inline constexpr std::size_t kMostTiedMeans = 100;

struct Annealing {
  enum class Chain : std::uint8_t {
    kBoth,
    /// Gives a node another parent that has a leaf at the last sampling: the isochronous chain.
    kRedraw,
    /// Exchanges the parents of two nodes: the heterochronous chain.
    kSwap,
  };
  enum class Cooling : std::uint8_t { kExponential, kLogarithmic };

  Chain chain = Chain::kBoth;
  Cooling cooling = Cooling::kExponential;
  std::size_t steps = 200'000;
  std::uint64_t seed = kDefaultSeed;
};

struct MeanOptions {
  enum class Method : std::uint8_t {
    /// Ever wider beams until one proves the optimum; failing that, annealing as a polish.
    kSearch,
    kAnneal,
    kMedoid,
  };
  enum class Times : std::uint8_t { kLeastSquares, kMeanTimes };

  /// Of genealogies, and not of shapes.
  bool with_times = false;
  Method method = Method::kSearch;
  /// For isochronous genealogies; others take the mean times.
  Times times = Times::kLeastSquares;
  /// Scales the time and memory that the search may take.
  double effort = 1;
  Annealing annealing;
};

struct Mean {
  /// The best found, in lexicographic order: all that are tied, up to `kMostTiedMeans`.
  std::vector<Genealogy> trees;
  /// The squared distance from the average matrix. No tree has less than `lower_bound`.
  double energy = 0;
  double lower_bound = 0;
  bool optimal = false;
  /// If not empty, which trees the last two speak of.
  std::string scope;
  /// The mean squared distance to the sample, and that of the sample's best member.
  double variance = kNA;
  double medoid_variance = kNA;
  Index medoid = kNone;
};

/// The Frechet mean of weighted trees with one number of leaves, under the L2 distance and their
/// joint alignment.
Mean mean(std::span<const Genealogy> trees, std::span<const double> weights,
          const MeanOptions& options = {}, const Context& context = default_context());

/// The mean shape of Kingman's model, with its exact variance.
Mean kingman_mean_shape(std::size_t leaves, const MeanOptions& options = {},
                        const Context& context = default_context());

/// The states of a chain with nothing to prefer, which are uniform over the trees with the times
/// and samplings of `start`.
std::vector<Genealogy> wander(const Genealogy& start, const Annealing& chain);

}  // namespace treeatlas::ranked
