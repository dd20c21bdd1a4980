#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "tree/annotation_sample.hpp"
#include "tree/clade_counts.hpp"
#include "tree/spread.hpp"
#include "tree/survey.hpp"
#include "tree/time_scale.hpp"

namespace treeatlas {

/// Beyond this many, runs are taken for a collection of files, and are not told apart.
inline constexpr std::size_t kMostRunsCompared = 100;

/// What the trees that have a node's clade (or its edge's split) say of it.
struct NodeSummary {
  double frequency = 0;
  /// NA for a run without trees. Empty for one run, or over `kMostRunsCompared`.
  std::vector<double> run_frequencies;
  bool is_sometimes_absent = false;
  Spread height;
  Spread length;
  /// Over all the trees, the height of the common ancestor of its leaves.
  Spread ancestor_height;
  /// If asked for, one of those two heights in each run.
  std::vector<Spread> run_heights;
  /// For a leaf of dated trees, how often it is the direct ancestor of others.
  double sampled_ancestor = 0;
  AnnotationSummary annotations;
};

struct NodeSummaryOptions {
  /// Whether to summarise heights; the trees are then rooted and have lengths.
  bool dated = false;
  /// Whether the heights that matter are those of common ancestors. If not, they have only a mean.
  bool of_ancestors = true;
  bool by_run = false;
  TimeScale scale;
  /// The annotations whose numbers are states.
  std::span<const std::string> discrete;
  /// For the values held at once. Less takes more passes, and changes no result.
  std::size_t memory = std::size_t{256} << 20U;
};

/// For each node of the `target`, which if unrooted has no root of two edges. All are exact.
std::vector<NodeSummary> summarize_nodes(const Tree& target, const CladeStream& stream,
                                         const Survey& survey, const NodeSummaryOptions& options);

}  // namespace treeatlas
