#pragma once

// Conflicts and their arrangements count from 1 in tables, each from the largest.

#include <span>

#include "treeatlas/base/table.hpp"
#include "treeatlas/structure/conflicts.hpp"

namespace treeatlas {

/// In a large conflict nearly every tree has an arrangement of its own, so that a list of them all
/// would be as long as the input. Tables and JSON list the commonest, and pool the rest.
struct ListedArrangements {
  std::span<const Arrangement> listed;
  std::size_t unlisted = 0;
  /// It has no splits.
  Arrangement rest;
};
ListedArrangements listed_arrangements(const Conflict& conflict);

/// A row for each arrangement of each conflict: conflict, share, mover, arrangement, trees,
/// frequency and newick.
Table arrangements_table(const Conflicts& found);

/// A row for each tree: tree, and its arrangement in conflict_1, conflict_2 and so on, or NA.
Table tree_arrangements_table(const TreeSet& trees, const Conflicts& found);

/// A row for each association: conflict, column, trees, inside, outside, p_value and finding.
Table associations_table(const TreeSet& trees, const Conflicts& found,
                         std::span<const ConflictAssociation> associations);

}  // namespace treeatlas
