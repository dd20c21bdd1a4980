#pragma once

#include <span>
#include <vector>

#include "tree/fingerprint.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas {

/// Sets the fingerprint of each node's clade, which is the sum of `print_of(taxon)` over its
/// leaves.
template <typename PrintOf>
void find_clade_prints(const Tree& tree, const PrintOf& print_of,
                       std::vector<Fingerprint>& prints) {
  const std::span<const Node> nodes = tree.nodes();
  prints.assign(nodes.size(), {});
  for (Index i = 0; i < nodes.size(); ++i) {
    if (nodes[i].is_leaf()) prints[i] = print_of(nodes[i].taxon);
    if (i != tree.root()) prints[nodes[i].parent] += prints[i];
  }
}

/// The same where a leaf's fingerprint is that of its taxon's number.
inline std::vector<Fingerprint> clade_prints(const Tree& tree) {
  std::vector<Fingerprint> prints;
  find_clade_prints(tree, Fingerprint::of_leaf, prints);
  return prints;
}

}  // namespace treeatlas
