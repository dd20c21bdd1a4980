#include "commands/subtrees/lacking_leaves.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "treeatlas/base/text.hpp"

namespace treeatlas {

TreeSet trees_with_leaves(const TreeSet& trees, std::span<const std::string> leaves,
                          const Context& context) {
  std::vector<bool> is_named(trees.taxa().size());
  for (const std::string& name : leaves) {
    if (const auto taxon = trees.taxa().find(name)) is_named[*taxon] = true;
  }
  const auto named = std::count(is_named.begin(), is_named.end(), true);
  if (named == 0) return trees;
  std::vector<Index> kept = all_indices(trees.size());
  const std::size_t left_out = std::erase_if(kept, [&](Index tree) {
    return std::ranges::count_if(trees[tree].nodes(), [&](const Node& node) {
             return node.is_leaf() && is_named[node.taxon];
           }) < named;
  });
  if (left_out == 0) return trees;
  constexpr const char* kOtherWay = "'extract --keep-taxa' cuts each tree to those that it has";
  if (kept.empty())
    throw InputError(fmt::format("no tree has all the --leaves; name fewer, or {}", kOtherWay));
  context.notice(fmt::format("left out {} of the {} for lacking some of the --leaves; {}", left_out,
                             counted(trees.size(), "tree"), kOtherWay));
  return trees.subset(kept);
}

}  // namespace treeatlas
