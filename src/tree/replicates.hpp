#pragma once

#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// Whether the trees are known to be a posterior or bootstrap replicates, and so not the trees of
/// different genes. Bootstraps are known only by the names that programs give their files.
bool are_replicates(const TreeSet& trees);

}  // namespace treeatlas
