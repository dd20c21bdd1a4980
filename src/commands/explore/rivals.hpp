#pragma once

// The few arrangements of a conflict that the page and the figures give a colour each.

#include <cstddef>
#include <vector>

#include "treeatlas/structure/conflicts.hpp"

namespace treeatlas {

/// No tree has two of them.
struct Rivals {
  std::vector<Arrangement> shown;
  /// Otherwise each is one split, and stands for every arrangement that has it.
  bool are_whole = true;

  /// The position of the tree's rival, or the next number if it has none of them, or the one after
  /// that if it cannot tell.
  std::size_t of_tree(const Conflict& conflict, Index tree) const;
};

/// The commonest arrangements. If those leave out most of the trees, it is the main pair of
/// rival splits, with the splits that contradict both and each other.
Rivals rivals_to_show(const Conflict& conflict);

}  // namespace treeatlas
