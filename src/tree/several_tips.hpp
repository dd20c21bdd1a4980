#pragma once

// A gene tree may have several tips of one taxon: individuals, or copies of the gene. Its leaves
// then repeat a `TaxonId`, which most code does not allow for, so such trees are loaded only if
// `ReadOptions::several_tips` is set. The tree stands for a cloud of ordinary ones, made by taking
// one tip of each taxon in every way, whose weights sum to 1 (Martin & Van Belleghem 2017).

#include <cstdint>
#include <vector>

#include "treeatlas/base/random.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

bool has_several_tips(const Tree& tree);
bool has_several_tips(const TreeSet& trees);

/// For each node: at a leaf, 1 over the number of tips that its taxon has, and elsewhere 0.
std::vector<double> tip_shares(const Tree& tree);

/// The tree cut down to one tip of each taxon, drawn uniformly.
Tree with_one_tip_each(const Tree& tree, RandomStream& random);

/// The same for every tree, each drawn independently. Each `draw` gives another choice.
TreeSet with_one_tip_each(const TreeSet& trees, std::uint64_t seed, std::uint64_t draw = 0);

}  // namespace treeatlas
