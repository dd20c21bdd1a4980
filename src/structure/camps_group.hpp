#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "structure/camps_splits.hpp"

namespace treeatlas::camp_search {

/// Some of the trees, numbered from 0, and the splits on which they differ, numbered likewise.
/// A tree *departs* on a split if it does not do as most do: it has a rare split, or lacks a
/// common one. Only departures are stored, so what the trees agree on costs nothing.
struct Group {
  /// For each tree, its number in the whole set and how many observations it stands for.
  std::vector<Index> trees;
  std::vector<double> counts;
  double total = 0;

  /// For each split, its number in the `TreeSplits` and whether most of the trees have it.
  std::vector<Index> splits;
  std::vector<bool> is_common;
  /// For each split, the summed counts of the trees that depart, and of those that can speak to it.
  std::vector<double> departing;
  std::vector<double> speaking;

  Lists departures_of_tree;
  Lists departures_on_split;
  Lists unknown_of_tree;
  Lists unknown_on_split;
};

/// Keeps the splits on which the `counts` of the departing trees sum to `least` or more.
Group group_of(const TreeSplits& table, std::vector<Index> trees, std::span<const double> counts,
               double least);

}  // namespace treeatlas::camp_search
