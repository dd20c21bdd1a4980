#include "tree/reference_branches.hpp"

#include <utility>

namespace treeatlas {
namespace {

/// The groups that the other edges at the far end of the branch above `node` lead to, C first. At
/// a polytomy, only the first three.
std::vector<LeafRun> far_groups_of(const ReferenceBranches& reference, Index node,
                                   std::span<const std::vector<Index>> children,
                                   std::span<const LeafRun> below) {
  const Index root = reference.tree.root();
  Index end = reference.tree.nodes()[node].parent;
  std::vector<LeafRun> groups;
  const bool is_past_root = end == root && children[root].size() == 2;
  if (is_past_root) end = children[root][children[root][0] == node ? 1 : 0];
  for (const Index child : children[end]) {
    if (groups.size() > 2) return groups;
    if (child != node) groups.push_back(below[child]);
  }
  if (end != root && !is_past_root) groups.push_back(reference.outside(below[end]));
  return groups;
}

}  // namespace

ReferenceBranches::ReferenceBranches(Tree reference)
    : tree(std::move(reference)), branch_above(tree.nodes().size(), kNone) {
  const std::span<const Node> nodes = tree.nodes();
  const std::vector<Index> sizes = clade_sizes(tree);
  std::vector<LeafRun> below;
  std::vector<std::vector<Index>> children(nodes.size());
  for (Index node = 0; node < nodes.size(); ++node) {
    if (nodes[node].is_leaf()) leaves.push_back(nodes[node].taxon);
    below.push_back({static_cast<Index>(leaves.size()) - sizes[node], sizes[node]});
    if (node != tree.root()) children[nodes[node].parent].push_back(node);
  }
  for (Index node = 0; node < tree.root(); ++node) {
    if (sizes[node] < 2 || sizes[node] + 2 > leaves.size()) continue;
    if (node + 1 == tree.root() && tree.root_degree() == 2) {
      branch_above[node] = branch_above[children.back().front()];
      continue;
    }
    branch_above[node] = static_cast<Index>(branches.size());
    ReferenceBranch& branch = branches.emplace_back(node, below[node]);
    const std::vector<Index>& near = children[node];
    const std::vector<LeafRun> far = far_groups_of(*this, node, children, below);
    if (near.size() == 2 && far.size() == 2)
      branch.groups = {below[near[0]], below[near[1]], far[0], far[1]};
  }
}

std::vector<TaxonId> ReferenceBranches::taxa_of(LeafRun run) const {
  std::vector<TaxonId> taxa;
  taxa.reserve(run.size);
  for (Index i = 0; i < run.size; ++i) taxa.push_back(leaves[(run.first + i) % leaves.size()]);
  return taxa;
}

LeafRun ReferenceBranches::outside(LeafRun run) const {
  const auto all = static_cast<Index>(leaves.size());
  return {(run.first + run.size) % all, all - run.size};
}

}  // namespace treeatlas
