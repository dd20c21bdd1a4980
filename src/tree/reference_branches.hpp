#pragma once

// The inner branches of a reference tree, taken as unrooted. With its leaves in a circle, in the
// order in which they are written, each side of a branch is a run of neighbours, and so is each of
// the groups A, B, C and D that branch_votes.hpp defines.

#include <array>
#include <optional>
#include <vector>

#include "treeatlas/tree/tree.hpp"

namespace treeatlas {

/// `size` leaves in a row from `first`, going round past the last.
struct LeafRun {
  Index first = 0;
  Index size = 0;
};

struct ReferenceBranch {
  /// The node below it.
  Index node = 0;
  LeafRun below;
  /// A, B, C and D. A branch that ends at a polytomy has no four groups.
  std::optional<std::array<LeafRun, 4>> groups;
};

struct ReferenceBranches {
  explicit ReferenceBranches(Tree reference);

  std::vector<TaxonId> taxa_of(LeafRun run) const;
  LeafRun outside(LeafRun run) const;

  Tree tree;
  /// From left to right.
  std::vector<TaxonId> leaves;
  /// In postorder. The two edges at a root of two children are one branch.
  std::vector<ReferenceBranch> branches;
  /// For each node, the branch above it, or `kNone` if that is no inner branch.
  std::vector<Index> branch_above;
};

}  // namespace treeatlas
