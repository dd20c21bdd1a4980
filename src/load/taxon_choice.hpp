#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// Each item is a taxon's name, several between commas, or else a file of names, one to a line or
/// between commas or tabs.
struct TaxonChoice {
  std::vector<std::string> drop;
  /// If not empty, all other taxa are dropped too.
  std::vector<std::string> keep;
};

/// The taxa that such `items` name, in increasing order. Throws `InputError` for a name that is not
/// among the `taxa`, saying that the `option` gave it.
std::vector<TaxonId> named_taxa(const Taxa& taxa, std::string_view option,
                                std::span<const std::string> items, const Context& context);

/// Fewer leaves have no topology, even with a root.
inline constexpr std::size_t kFewestLeavesAfterPruning = 3;

/// The trees pruned to the chosen taxa, on a `Taxa` that has no others. Merged edges add their
/// lengths, and the nodes that stay keep their notes. What the trees are (their `Sample`) is left
/// to be decided afresh.
///
/// A tree that pruning leaves with fewer than `kFewestLeavesAfterPruning` is left out, with a
/// warning. Throws `InputError` if that is every tree, and for a name that is in no tree.
TreeStream choose_taxa(const TreeStream& trees, const TaxonChoice& choice, const Context& context);

/// The `choice` that gave the `pruned` trees, by name alone. A file of names may be a pipe, which
/// cannot be read a second time.
TaxonChoice without_files(const TaxonChoice& choice, const TreeStream& pruned);

}  // namespace treeatlas
