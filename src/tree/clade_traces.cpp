#include "tree/clade_traces.hpp"

#include <algorithm>

#include "tree/branch_votes.hpp"

namespace treeatlas {
namespace {

/// The lowest node above all the `present` leaves of the group, of which the tree has one at least.
Index common_ancestor(const Tree& tree, const std::vector<bool>& is_member, Index present,
                      std::vector<Index>& members_below) {
  const std::span<const Node> nodes = tree.nodes();
  members_below.assign(nodes.size(), 0);
  for (Index i = 0; i < tree.root(); ++i) {
    if (nodes[i].is_leaf() && is_member[nodes[i].taxon]) members_below[i] = 1;
    if (members_below[i] == present) return i;
    members_below[nodes[i].parent] += members_below[i];
  }
  return tree.root();
}

CladeTrace trace_clade(const TreeSet& trees, const std::vector<TaxonId>& group, bool rooted,
                       const TimeScale* scale) {
  CladeTrace trace{std::vector(trees.size(), kNA), std::vector(trees.size(), kNA),
                   std::vector(trees.taxa().size(), 0.0)};
  std::vector<bool> is_member(trees.taxa().size());
  for (const TaxonId taxon : group) is_member[taxon] = true;
  RestrictedSplits splits(all_indices(trees.taxa().size()), rooted);
  std::vector<Index> scratch;
  std::vector<double> heights;
  for (std::size_t i = 0; i < trees.size(); ++i) {
    const Tree& tree = trees[i];
    splits.assign(tree);
    const RestrictedSplits::Group side = splits.group_of(group);
    const bool is_whole = side.size == group.size();
    if (splits.speaks_to(side)) {
      trace.presence[i] = splits.has(side) ? 1 : 0;
    } else if (is_whole && tree.leaf_count() == is_member.size()) {
      // One taxon, or all of them, is asked about for its age.
      trace.presence[i] = 1;
    }
    if (!rooted || side.size == 0) continue;
    const Index ancestor = common_ancestor(tree, is_member, side.size, scratch);
    if (scale != nullptr && is_whole) {
      scale->find_heights(tree, heights);
      trace.heights[i] = heights[ancestor];
    }
    // In postorder, a node's descendants come just before it.
    for (Index node = ancestor; node > 0 && tree.nodes()[node - 1].parent <= ancestor; --node) {
      const Node& below = tree.nodes()[node - 1];
      if (below.is_leaf() && !is_member[below.taxon])
        trace.intrusions[below.taxon] += trees.info(i).weight;
    }
  }
  return trace;
}

}  // namespace

std::vector<CladeTrace> trace_clades(const TreeSet& trees,
                                     std::span<const std::vector<TaxonId>> groups, bool rooted,
                                     const TimeScale* scale, const Context& context) {
  std::vector<CladeTrace> traces(groups.size());
  parallel_for(context, groups.size(),
               [&](std::size_t i) { traces[i] = trace_clade(trees, groups[i], rooted, scale); });
  return traces;
}

}  // namespace treeatlas
