#pragma once

#include <cstddef>
#include <span>

#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// With fewer trees than this, a majority says more of the trees chosen than of the set.
inline constexpr std::size_t kFewestTreesInScope = 20;

/// The trees among which rogues are sought: those with some weight, cut to taxa that they all have.
///
/// A tree says nothing of where a taxon that it lacks belongs, and must not count against its
/// place. So if taxa are missing, the best sampled are taken one by one, each with only the trees
/// that have it. The result is the stage with the most weight times the square of its splits, among
/// those that keep `kFewestTreesInScope` trees, or half if that is fewer. It has no trees if no
/// stage has a split. Throws `InputError` if every weight is 0.
TreeSet rogue_scope(const TreeSet& trees, bool rooted);

/// The trees without these taxa, on the same `Taxa`. A tree that would be left empty is left out.
TreeSet without_taxa(const TreeSet& trees, std::span<const TaxonId> gone);

}  // namespace treeatlas
