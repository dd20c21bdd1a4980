#pragma once

#include <map>
#include <set>
#include <vector>

#include "tree/rogue_scores.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas::naive {

/// The score of the majority consensus of the trees cut down to `kept`, by counting their splits.
double consensus_score(const TreeSet& trees, const std::vector<TaxonId>& kept, RogueScore score,
                       bool rooted);

/// For each edge of the trees cut down to `kept`, known by either of its sides, the share of them
/// that have the `rogue` on it. A root is the taxon `kNone`.
std::map<std::set<TaxonId>, double> edges_joined(const TreeSet& trees, std::vector<TaxonId> kept,
                                                 TaxonId rogue, bool rooted);

}  // namespace treeatlas::naive
