#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "treeatlas/base/random.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

struct ReferenceOptions {
  /// If empty, the reference is a summary of the trees.
  std::string path;
  /// Take out the taxa that no tree has.
  bool prune = false;
  std::vector<std::string> outgroup;
  std::uint64_t seed = kDefaultSeed;
};

/// The tree to be scored.
struct Reference {
  /// One tree. Its taxa are those of the trees, with the same numbers, and then any others.
  TreeSet tree;
  /// For a verdict: its file's name, or "their greedy consensus".
  std::string title;
  /// The taxa that only it has, and those that only the trees have.
  std::vector<std::string> only_in_reference;
  std::vector<std::string> only_in_trees;
  std::vector<std::string> caveats;
};

/// Throws `InputError` if it shares under four taxa with the trees, or has no inner branch.
Reference find_reference(const TreeSet& trees, bool are_genes, const ReferenceOptions& options,
                         const Context& context);

}  // namespace treeatlas
