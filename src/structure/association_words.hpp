#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "treeatlas/structure/conflicts.hpp"

namespace treeatlas {

/// "the 1273 trees whose Chromosome is X", or "trees 1 to 200".
std::string trees_picked_out(const TreeSet& trees, const ConflictAssociation& picked);

/// "A goes with B in 53% of the 1273 trees whose Chromosome is X, against 23% of the others."
std::string describe_association(const TreeSet& trees, const Conflicts& found,
                                 const ConflictAssociation& association);

/// The same for one whose `split` is a cluster: "Cluster 2 holds 86% of the 50 trees whose...".
std::string describe_cluster_association(const TreeSet& trees,
                                         const ConflictAssociation& association);

/// Sentences for the first `most` columns among the `associations`, each for its strongest.
std::vector<std::string> association_verdict(const TreeSet& trees, const Conflicts& found,
                                             std::span<const ConflictAssociation> associations,
                                             std::size_t most);

}  // namespace treeatlas
