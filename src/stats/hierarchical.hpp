#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "treeatlas/base/random.hpp"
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
std::vector<Merge> minimax_linkage(const Matrix& distances,
                                   const Context& context = default_context());

/// Merges the two closest clusters until one is left. Ward's heights are those of R's "ward.D2" and
/// of SciPy. Among tied pairs it takes the first (for single linkage, the first in the spanning
/// tree) or, given `random`, any with equal chance.
std::vector<Merge> agglomerate(const Matrix& distances, Linkage linkage,
                               RandomStream* random = nullptr,
                               const Context& context = default_context());
/// The same in the matrix's own memory.
std::vector<Merge> agglomerate(Matrix&& distances, Linkage linkage, RandomStream* random = nullptr,
                               const Context& context = default_context());

/// The `k` clusters that are left before the last k - 1 merges.
Labels cut_hierarchy(std::span<const Merge> merges, std::size_t k);

}  // namespace treeatlas
