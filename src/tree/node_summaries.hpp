#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "tree/clade_counts.hpp"
#include "tree/spread.hpp"
#include "tree/survey.hpp"

namespace treeatlas {

/// Beyond this many, runs are taken for a collection of files, and are not told apart.
inline constexpr std::size_t kMostRunsCompared = 100;

/// What the trees that have a node's clade (or its edge's split) say of it.
struct NodeSummary {
  double frequency = 0;
  /// NA for a run without trees. Empty for one run, or over `kMostRunsCompared`.
  std::vector<double> run_frequencies;
  Spread height;
  Spread length;
  /// Over all the trees, the mean height of the common ancestor of its leaves.
  double ancestor_height = 0;
  /// The numeric annotations, in order of first appearance. Those of x={1,2} are x1 and x2.
  std::vector<std::pair<std::string, Spread>> annotations;
};

struct NodeSummaryOptions {
  /// Whether to summarise heights; the trees are then rooted and have lengths.
  bool dated = false;
  /// For the values held at once. Less takes more passes, and changes no result.
  std::size_t memory = std::size_t{256} << 20U;
};

/// For each node of the `target`, which if unrooted has no root of two edges. All are exact.
std::vector<NodeSummary> summarize_nodes(const Tree& target, const CladeStream& stream,
                                         const Survey& survey, const NodeSummaryOptions& options);

/// Where the nodes of a summary tree go.
enum class Heights : std::uint8_t {
  /// At the mean height of their leaves' common ancestor (Heled & Bouckaert 2013).
  kCommonAncestor,
  kMedian,
  kMean,
  /// Where the tree has them.
  kKeep,
  /// The trees are not dated, and each edge gets its median length.
  kNotDated,
};

struct AnnotatedTree {
  /// Each node's summary is in its `edge_comments`, so that it follows the edge in rerooting, and
  /// each split's frequency is its label.
  Tree tree;
  /// The edges that would have been negative, and are 0.
  std::size_t negative_edges = 0;
};

AnnotatedTree annotated(const Tree& target, std::span<const NodeSummary> summaries,
                        Heights heights);

}  // namespace treeatlas
