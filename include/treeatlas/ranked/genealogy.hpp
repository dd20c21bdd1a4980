#pragma once

// Ranked unlabelled trees (Kim, Rosenberg & Palacios 2020; Samyak & Palacios 2024). A tree is
// rooted and binary, and time runs backwards from its youngest leaf. Its branchings are numbered
// from 0, oldest first; the papers' label of branching k is k + 2.

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/base/random.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas::ranked {

/// For each branching, its parent's label; 1 for the root.
using Code = std::vector<Index>;

/// A time at which leaves were sampled.
struct Sampling {
  double time = 0;
  /// The last branching before it.
  Index after = 0;
  /// The branching above each of its leaves, in increasing order.
  std::vector<Index> parents;
};

struct Genealogy {
  Code code;
  /// Of the branchings; they never rise.
  std::vector<double> times;
  /// Oldest first. The last is at time 0.
  std::vector<Sampling> samplings;

  std::size_t leaf_count() const { return code.size() + 1; }
  bool is_isochronous() const { return samplings.size() == 1; }
};

/// The papers' strings, with an entry for each node, oldest first: its parent's label, and whether
/// it is a branching. They fix a ranked shape if no two leaves are sampled together.
struct Strings {
  std::vector<Index> parents;
  std::vector<Index> is_branching;
};

bool is_valid(const Code& code);
bool is_valid(const Strings& strings);
Strings strings_of(const Genealogy& tree);
/// With a unit of time between nodes.
Genealogy from_strings(const Strings& strings);
/// All leaves at time 0. Without `times`, there is a unit between branchings.
Genealogy isochronous(Code code, std::vector<double> times = {});

/// "1,2,3,2". `parse_code` also takes "1232", and throws `InputError` for what is not a valid code.
std::string to_text(std::span<const Index> code);
Code parse_code(std::string_view text);

/// Visits every code on so many leaves, in increasing order.
void for_each_code(std::size_t leaves, const std::function<void(const Code&)>& visit);
void for_each_strings(std::size_t leaves, const std::function<void(const Strings&)>& visit);
/// How many there are of each, in decimal digits.
std::string count_codes(std::size_t leaves);
std::string count_strings(std::size_t leaves);

/// The leaves are the taxa 0, 1... in the order of their sampling.
Tree to_tree(const Genealogy& tree);
/// The trees as a set of their own, with the leaves t1, t2...
TreeSet to_tree_set(std::span<const Genealogy> trees);

struct Reading {
  /// Sampling times within this merge. By default it comes from the rounding of each file's
  /// lengths.
  std::optional<double> time_tolerance;
  /// If not 0, larger trees are cut down to so many leaves, the same ones where taxa are the same.
  std::size_t subsample_leaves = 0;
  std::uint64_t seed = kDefaultSeed;
};

/// Ranks the nodes of rooted binary trees with lengths. Tied branchings go by size, then by their
/// parents' ranks, then by shape, and are counted in a warning.
std::vector<Genealogy> from_trees(const TreeSet& trees, const Reading& reading = {},
                                  const Context& context = default_context());

/// The trees' distinct ranked shapes, or genealogies, in order of first appearance.
Topologies distinct(std::span<const Genealogy> trees, bool with_times);

/// The effective population size at each time before the present: from `start` on, and until the
/// next epoch, it is `size` exp(-`growth` (time - `start`)). The first starts at 0, and the last
/// does not shrink towards the present.
struct Epoch {
  double start = 0;
  double size = 1;
  double growth = 0;
};

inline constexpr std::size_t kMostTiedMeans = 100;

/// The search for a mean by simulated annealing.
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

/// The Frechet mean of some trees.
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

}  // namespace treeatlas::ranked
