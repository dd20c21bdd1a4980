#include "structure/arrangement_trees.hpp"

#include <utility>

#include "structure/conflict_movers.hpp"
#include "tree/from_splits.hpp"

namespace treeatlas {
namespace {

void append_name_for_newick(std::string& text, const std::string& name) {
  if (name.find_first_of(" \t()[]':;,") == std::string::npos) {
    text += name;
    return;
  }
  text += '\'';
  for (const char c : name) text.append(c == '\'' ? 2 : 1, c);
  text += '\'';
}

}  // namespace

Tree tree_with_clades(std::span<const std::vector<Index>> clades, Index leaves) {
  std::vector<SplitEdge> edges;
  edges.reserve(clades.size());
  for (const std::vector<Index>& clade : clades) edges.push_back({.leaves = clade});
  return tree_from_splits(std::move(edges), all_indices(leaves), {}, true);
}

Tree arrangement_tree(const Conflict& conflict, const Arrangement& arrangement) {
  std::vector<std::vector<Index>> clades;
  clades.reserve(arrangement.splits.size());
  for (const Index split : arrangement.splits) clades.push_back(parts_in(conflict.splits[split]));
  return tree_with_clades(clades, conflict.base());
}

std::string newick_of_shape(const Tree& tree, std::span<const std::string> names) {
  // A node's bracket opens before its first leaf.
  const std::vector<Index> sizes = clade_sizes(tree);
  std::vector<Index> opening(tree.leaf_count());
  Index leaves = 0;
  for (Index node = 0; node < sizes.size(); ++node) {
    if (tree.nodes()[node].is_leaf()) {
      ++leaves;
    } else {
      ++opening[leaves - sizes[node]];
    }
  }
  std::string text;
  leaves = 0;
  for (const Node& node : tree.nodes()) {
    if (!node.is_leaf()) {
      text += ')';
      continue;
    }
    if (leaves > 0) text += ',';
    text.append(opening[leaves++], '(');
    append_name_for_newick(text, names[node.taxon]);
  }
  return text + ';';
}

std::string arrangement_newick(const Conflict& conflict, const Arrangement& arrangement) {
  std::vector<std::string> names;
  names.reserve(conflict.parts.size());
  for (const ConflictPart& part : conflict.parts) names.push_back(part.name);
  return newick_of_shape(arrangement_tree(conflict, arrangement), names);
}

}  // namespace treeatlas
