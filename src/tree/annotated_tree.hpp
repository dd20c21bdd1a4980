#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tree/node_summaries.hpp"

namespace treeatlas {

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

/// The heights from which the `rule` places a node.
const Spread& height_under(Heights rule, const NodeSummary& node);

struct AnnotatedTree {
  /// Each node's summary is in its `edge_comments`, so that it follows the edge in rerooting, and
  /// each split's frequency is its label.
  Tree tree;
  /// Where each node was put, if the trees are dated.
  std::vector<double> heights;
  /// For each node, the one whose heights it has: itself, or the sampled ancestor that it is.
  std::vector<Index> height_from;
  /// The edges that would have been negative, and are 0.
  std::size_t negative_edges = 0;
  /// Fossils that are ancestors in most trees, but here have a sister that is older, or several.
  std::vector<TaxonId> unplaced_ancestors;
};

AnnotatedTree annotated(const Tree& target, std::span<const NodeSummary> summaries, Heights rule,
                        const TimeScale& scale);

}  // namespace treeatlas
