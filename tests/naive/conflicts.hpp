#pragma once

// Conflicts straight from their definitions, on sets of taxa. The root is the taxon `kNone`.

#include <map>
#include <set>
#include <vector>

#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas::naive {

using TaxonGroup = std::set<TaxonId>;
/// Its two sides.
using Bipartition = std::set<TaxonGroup>;
using Bipartitions = std::set<Bipartition>;

TaxonGroup taxa_and_root(const Tree& tree, bool rooted);
Bipartition bipartition_of(const TaxonGroup& side, const TaxonGroup& all);
/// Those with two or more taxa on each side.
Bipartitions bipartitions_of(const Tree& tree, bool rooted);

/// The connected groups of incompatible splits, single splits included.
std::vector<Bipartitions> incompatible_groups(const Bipartitions& splits);

struct DescribedConflict {
  std::set<TaxonGroup> parts;
  /// For each tree that has a weight and a taxon in every part, the splits that it has.
  std::map<std::size_t, Bipartitions> arrangement_of_tree;
  std::map<Bipartitions, double> arrangements;
  std::map<Bipartition, double> frequencies;
  /// Empty if there is none.
  TaxonGroup mover;
};

/// The trees may lack taxa.
DescribedConflict describe_conflict_of(const TreeSet& trees, bool rooted,
                                       const Bipartitions& splits);

struct AgreementAndConflicts {
  std::map<Bipartition, double> agreed;
  /// Each conflict's splits, and its share.
  std::map<Bipartitions, double> conflicts;
};

/// The trees all have the same taxa.
AgreementAndConflicts agreement_and_conflicts(const TreeSet& trees, bool rooted);

}  // namespace treeatlas::naive
