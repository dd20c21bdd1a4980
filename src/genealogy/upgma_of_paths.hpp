#pragma once

#include <vector>

#include "genealogy/history.hpp"

namespace treeatlas {

/// UPGMA of a tree's `path_lengths`, with each way of breaking ties as likely as in `agglomerate`.
/// Each merge follows those below it, but they are not in order of height. For a tree that is
/// nearly a clock the time and memory are about linear in the leaves, and at worst quadratic.
std::vector<Merge> upgma_of_paths(const History& tree, RandomStream& random,
                                  const Context& context);

}  // namespace treeatlas
