#include "treeatlas/tree/tree_set.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <boost/unordered/unordered_flat_map.hpp>

#include "tree/fingerprint.hpp"

namespace treeatlas {
namespace {

/// `taxa` has the fingerprint of each taxon, and then an empty one for internal nodes.
class TopologyPrinter {
 public:
  TopologyPrinter(std::span<const Fingerprint> taxa, bool rooted) : taxa_(taxa), rooted_(rooted) {}

  /// The fingerprint of the tree's taxa and its non-trivial splits.
  Fingerprint operator()(const Tree& tree, bool with_lengths) {
    const std::span<const Node> nodes = tree.nodes();
    before_.resize(nodes.size());
    first_.assign(nodes.size(), kNone);
    inner_.resize(nodes.size());
    // A subtree is a run of nodes, so its leaves are a difference of two running sums. Nothing
    // here branches on the kind of node, which could not be predicted.
    Fingerprint all;
    std::size_t inner = 0;
    for (Index i = 0; i < nodes.size(); ++i) {
      before_[i] = all;
      all += taxa_[std::min<std::size_t>(nodes[i].taxon, taxa_.size() - 1)];
      Index& first = first_[std::min(nodes[i].parent, tree.root())];
      first = std::min(first, std::min(first_[i], i));
      inner_[inner] = i;
      inner += nodes[i].is_leaf() ? 0 : 1;
    }
    // The root has no edge. Unrooted, the last internal child of a root with two has its
    // sibling's split.
    const std::size_t skipped = !rooted_ && tree.root_degree() == 2 ? 2 : 1;
    Fingerprint topology = all;
    for (const Index node : std::span(inner_).first(inner - std::min(inner, skipped))) {
      const Fingerprint side = before_[node] - before_[first_[node]];
      const std::array sides{side, all - side};
      topology += sides[!rooted_ && sides[1].low < side.low ? 1 : 0].as_member();
    }
    for (Index i = 0; with_lengths && i < tree.root(); ++i) {
      Fingerprint edge =
          nodes[i].is_leaf() ? taxa_[nodes[i].taxon] : before_[i] - before_[first_[i]];
      edge += Fingerprint::of_leaf(~std::bit_cast<std::uint64_t>(nodes[i].length));
      topology += edge.as_member();
    }
    return topology;
  }

 private:
  std::span<const Fingerprint> taxa_;
  bool rooted_;
  std::vector<Fingerprint> before_;
  std::vector<Index> first_;
  std::vector<Index> inner_;
};

Topologies distinct(const TreeSet& trees, bool rooted, bool with_lengths, const Context& context) {
  constexpr std::size_t kTreesPerTask = 64;
  std::vector<Fingerprint> taxa(trees.taxa().size() + 1);
  for (std::size_t taxon = 0; taxon < trees.taxa().size(); ++taxon) {
    taxa[taxon] = Fingerprint::of_leaf(taxon);
  }
  std::vector<Fingerprint> prints(trees.size());
  parallel_blocks(context, trees.size(), kTreesPerTask, [&](std::size_t begin, std::size_t end) {
    TopologyPrinter print(taxa, rooted);
    for (std::size_t i = begin; i < end; ++i) prints[i] = print(trees[i], with_lengths);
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

}  // namespace

Topologies distinct_topologies(const TreeSet& trees, bool rooted, const Context& context) {
  return distinct(trees, rooted, false, context);
}

Topologies distinct_trees(const TreeSet& trees, bool rooted, const Context& context) {
  return distinct(trees, rooted, true, context);
}

}  // namespace treeatlas
