#include "treeatlas/tree/topologies.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "treeatlas/tree/fingerprint.hpp"

namespace treeatlas {
namespace {

/// The fingerprint of the set of all edges, pendant ones included, which fixes the taxa too.
Fingerprint topology_of(const Tree& tree, bool rooted, std::span<const Fingerprint> taxa,
                        std::vector<Fingerprint>& below) {
  const std::span<const Node> nodes = tree.nodes();
  below.assign(nodes.size(), {});
  for (Index i = 0; i < nodes.size(); ++i) {
    if (nodes[i].is_leaf()) below[i] = taxa[nodes[i].taxon];
    if (i != tree.root()) below[nodes[i].parent] += below[i];
  }
  const Fingerprint all = below.back();
  // Unrooted, the root's last child repeats the split of its first.
  const Index edges = tree.root() - (!rooted && tree.root_degree() == 2 ? 1 : 0);
  Fingerprint topology = all;
  for (Index i = 0; i < edges; ++i) {
    const Fingerprint other_side = all - below[i];
    const bool flip = !rooted && other_side.low < below[i].low;
    topology +=
        Fingerprint{flip ? other_side.low : below[i].low, flip ? other_side.high : below[i].high}
            .as_member();
  }
  return topology;
}

}  // namespace

Topologies distinct_topologies(const TreeSet& trees, bool rooted, const Context& context) {
  constexpr std::size_t kTreesPerTask = 64;
  std::vector<Fingerprint> taxa(trees.taxa().size());
  for (std::size_t taxon = 0; taxon < taxa.size(); ++taxon) {
    taxa[taxon] = Fingerprint::of_leaf(taxon);
  }
  std::vector<Fingerprint> prints(trees.size());
  parallel_blocks(context, trees.size(), kTreesPerTask, [&](std::size_t begin, std::size_t end) {
    std::vector<Fingerprint> scratch;
    for (std::size_t i = begin; i < end; ++i) {
      prints[i] = topology_of(trees[i], rooted, taxa, scratch);
    }
  });

  Topologies topologies;
  boost::unordered_flat_map<Fingerprint, Index, Fingerprint::Hash> seen;
  for (Index tree = 0; tree < trees.size(); ++tree) {
    const auto [entry, is_new] = seen.try_emplace(prints[tree], static_cast<Index>(seen.size()));
    if (is_new) topologies.first_tree.push_back(tree);
    topologies.of_tree.push_back(entry->second);
  }
  return topologies;
}

}  // namespace treeatlas
