#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "treeatlas/stats/clustering.hpp"

namespace treeatlas {

/// The joining of the two clusters that hold these points.
struct Merge {
  Index first;
  Index second;
  double height;
};

/// Minimax linkage (Bien & Tibshirani 2011): merges, lowest first, the two clusters whose union has
/// the smallest radius about its best member. Needs up to half the distances' memory again.
std::vector<Merge> minimax_linkage(const Matrix& distances, const Context& context = {});

/// The `k` clusters that are left before the last k - 1 merges.
Labels cut_hierarchy(std::span<const Merge> merges, std::size_t k);

}  // namespace treeatlas
