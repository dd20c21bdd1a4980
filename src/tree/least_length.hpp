#pragma once

#include <optional>

#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// A program that infers binary trees gives a branch with no evidence its least length: 1e-6 to
/// 3e-6 in RAxML and IQ-TREE, and 1e-8 in PhyML. Such branches pile up far below all the others.
struct LeastLength {
  /// A round length that is just above the pile.
  double limit = 0;
  /// The pile's share of the inner edges.
  double share = 0;
};

/// With fewer in the pile, collapsing it would change little.
inline constexpr double kManyAtLeastLength = 0.05;

/// None unless the trees are undated and the pile has many of their inner edges. Edges of length 0
/// are not counted.
std::optional<LeastLength> find_least_length(const TreeSet& trees);

}  // namespace treeatlas
