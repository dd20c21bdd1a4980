#pragma once

// Where a set of trees agrees and where it disagrees; docs/explore.md has the definitions. For
// rooted trees, read "clade" for "split". Frequencies are shares of the trees' weight.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// A largest set of taxa that none of a conflict's splits divides.
struct ConflictPart {
  /// Its taxa are `size` in a row of `Conflicts::taxa` from `first`, going round past the end.
  Index first = 0;
  Index size = 0;
  std::string name;
};

struct ConflictSplit {
  /// For each part of the conflict, whether it is on the side away from the base.
  std::vector<bool> holds;
  double frequency = 0;
};

/// The set of a conflict's splits that some trees have. With no split, it is "none of these".
struct Arrangement {
  /// Positions in `Conflict::splits`, in increasing order.
  std::vector<Index> splits;
  double frequency = 0;
  std::size_t trees = 0;
};

/// Where some trees put a part.
struct Placement {
  /// The parts that it forms a group with. For the base, those that branch off first.
  std::vector<Index> parts;
  /// Those parts form a group without it too. Otherwise it is somewhere among them.
  bool is_sister = true;
  double frequency = 0;
};

/// A connected group of common splits that contradict each other.
struct Conflict {
  /// Its splits' part of the variation of all splits.
  double share = 0;
  /// The number of trees that have a taxon in every part. Its frequencies are among those.
  std::size_t trees = 0;
  /// Its node in `Conflicts::tree`.
  Index node = kNone;
  /// The node's children in order, and then the base: every other taxon, and the root if there is
  /// one. The base has no taxa if the conflict is at the root.
  std::vector<ConflictPart> parts;
  /// These two are in order from the commonest.
  std::vector<ConflictSplit> splits;
  std::vector<Arrangement> arrangements;
  /// Each tree's arrangement, or `kNone` if it lacks a whole part or has no weight.
  std::vector<Index> arrangement_of_tree;
  /// The part whose moves explain the conflict, or `kNone`.
  Index mover = kNone;
  /// Where the mover goes, from the commonest place.
  std::vector<Placement> placements;

  Index base() const { return static_cast<Index>(parts.size() - 1); }
};

/// What is known of a node of `Conflicts::tree`.
struct AgreedNode {
  /// Its taxa are `size` in a row of `Conflicts::taxa` from `first`.
  Index first = 0;
  Index size = 0;
  /// Of the agreed split above it. NA at leaves, at the root, and on an edge that is no agreed
  /// split and only marks off a conflict or one of its parts.
  double frequency = kNA;
  /// The position of the conflict among its children, or `kNone`.
  Index conflict = kNone;
  /// It has over two children and no conflict.
  bool is_unresolved = false;
  std::string name;
};

struct CountedTopology {
  /// With short names and no lengths.
  std::string newick;
  double frequency = 0;
  std::size_t trees = 0;
};

struct Conflicts {
  bool rooted = false;
  /// The number of agreed splits, and of the inner branches that a binary tree would have.
  std::size_t agreed = 0;
  std::size_t branches = 0;
  /// By rank, from the largest share.
  std::vector<Conflict> conflicts;

  /// The tree that the agreed splits and the conflicts form, without lengths; none if there are no
  /// trees. If the trees are unrooted, it hangs from the edge to their outgroup, or else from the
  /// edge that halves them best, and both children of its root bear that edge's frequency.
  std::optional<Tree> tree;
  std::vector<AgreedNode> nodes;
  /// Its leaves from left to right, and their names shortened to what tells them apart.
  std::vector<TaxonId> taxa;
  std::vector<std::string> short_names;

  /// Some trees lack taxa. Frequencies are then still exact counts, but the search for the splits
  /// is a heuristic, and shares are estimates.
  bool has_missing_taxa = false;
  /// Taxa that too few trees have to take part.
  std::vector<TaxonId> left_out;
  /// Only for a few taxa: the topologies of the trees that have them all, from the commonest.
  std::vector<CountedTopology> topologies;
};

/// A split that is commoner or rarer in the trees that a column picks out than in the others.
struct ConflictAssociation {
  Index conflict = 0;
  Index split = 0;
  /// Empty for the trees' order.
  std::string column;
  /// The trees picked out have this text or, if it is empty, a number from `low` to `high`. An
  /// open end is NA. The trees' order counts from 1.
  std::string level;
  double low = kNA;
  double high = kNA;
  std::size_t trees = 0;
  /// The split's frequency in those trees, and in the others that have a value.
  double inside = 0;
  double outside = 0;
  /// Allowing for dependence between neighbouring trees, and for the number of tests.
  double p_value = 1;
};

/// The conflict whose arrangements explain most of the variance along an axis of a map.
struct AxisConflict {
  /// `kNone`, with NA, if no conflict explains any.
  Index conflict = kNone;
  double r_squared = kNA;
};

}  // namespace treeatlas
