#include "tree/gene_quartets.hpp"

#include <algorithm>
#include <bit>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>

#include "tree/fingerprint.hpp"
#include "tree/several_tips.hpp"

namespace treeatlas {
namespace {

/// The inner nodes of the genes. Those that part the same tips in the same way are one.
class DistinctGeneNodes {
 public:
  void add(const WeightedGene& gene, std::vector<GeneTip>& tips) {
    const std::span<const Node> nodes = gene.tree.nodes();
    const std::vector<double> shares = tip_shares(gene.tree);
    const auto first = static_cast<Index>(tips.size());
    const TipRange whole{first, first + static_cast<Index>(gene.tree.leaf_count())};
    std::vector<Fingerprint> prints(nodes.size());
    std::vector<Index> degrees(nodes.size());
    for (Index i = 0; i < gene.tree.root(); ++i) {
      if (nodes[i].is_leaf()) {
        const auto copies = static_cast<std::uint64_t>(std::llround(1 / shares[i]));
        prints[i] = Fingerprint::of_leaf(copies << 32U | nodes[i].taxon);
      }
      prints[nodes[i].parent] += prints[i];
      ++degrees[nodes[i].parent];
    }
    // The subtrees whose parents are still to come.
    std::vector<Subtree> waiting;
    for (Index i = 0; i < nodes.size(); ++i) {
      const std::span<const Subtree> children = std::span(waiting).last(degrees[i]);
      const Index begin =
          children.empty() ? static_cast<Index>(tips.size()) : children.front().tips.begin;
      if (nodes[i].is_leaf()) tips.push_back({nodes[i].taxon, shares[i]});
      const TipRange below{begin, static_cast<Index>(tips.size())};
      if (!children.empty())
        add_node({.gene = whole, .weight = gene.weight}, below, prints.back() - prints[i],
                 children);
      waiting.resize(waiting.size() - children.size());
      waiting.push_back({below, prints[i]});
    }
  }

  /// Nodes with equally many directions go together, so that no lane idles. Small clades go apart
  /// from large ones, so that most blocks have few taxa below them, and most counts skip them.
  std::vector<NodeBlock> blocks() && {
    constexpr Index kSmallClade = 32;
    std::ranges::stable_sort(nodes_, {}, [&](const GeneNode& node) {
      const TipRange below = ranges_[node.first_range];
      return std::pair(node.range_count, below.end - below.begin > kSmallClade);
    });
    std::vector<NodeBlock> blocks;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      const std::size_t lane = i % NodeBlock::kNodes;
      NodeBlock& block = lane == 0 ? blocks.emplace_back() : blocks.back();
      block.weights[lane] = nodes_[i].weight;
      block.genes[lane] = nodes_[i].gene;
      block.below.resize(nodes_[i].range_count);
      for (std::size_t j = 0; j < nodes_[i].range_count; ++j)
        block.below[j][lane] = ranges_[nodes_[i].first_range + j];
    }
    return blocks;
  }

 private:
  struct Subtree {
    TipRange tips;
    Fingerprint print;
  };
  struct GeneNode {
    TipRange gene;
    double weight = 0;
    std::size_t first_range = 0;
    std::size_t range_count = 0;
  };

  void add_node(GeneNode node, TipRange below, Fingerprint above,
                std::span<const Subtree> children) {
    Fingerprint print = below == node.gene ? Fingerprint() : above.as_member();
    for (const Subtree& child : children) print += child.print.as_member();
    if (const auto [known, is_new] = places_.try_emplace(print, nodes_.size()); !is_new) {
      nodes_[known->second].weight += node.weight;
      return;
    }
    node.first_range = ranges_.size();
    ranges_.push_back(below);
    for (const Subtree& child : children) {
      if (child.tips.end - child.tips.begin > 1) ranges_.push_back(child.tips);
    }
    node.range_count = ranges_.size() - node.first_range;
    nodes_.push_back(node);
  }

  boost::unordered_flat_map<Fingerprint, std::size_t, Fingerprint::Hash> places_;
  std::vector<GeneNode> nodes_;
  std::vector<TipRange> ranges_;
};

/// The clades that the `groups` name, and perhaps every leaf. The groups are renumbered as those
/// sets.
NestedSets sets_of_groups(const Tree& tree, std::span<QuartetGroups> groups, bool with_leaves) {
  const std::span<const Node> nodes = tree.nodes();
  const auto for_each_node = [&](const auto& visit) {
    for (QuartetGroups& own : groups) {
      for (Index* node : {&own.a, &own.b, &own.outer, &own.inner}) visit(*node);
    }
  };
  std::vector<Index> set_of(nodes.size());
  for (Index i = 0; i < nodes.size(); ++i) set_of[i] = with_leaves && nodes[i].is_leaf() ? 1 : 0;
  set_of.back() = 1;
  for_each_node([&](Index node) { set_of[std::min(node, tree.root())] = 1; });
  Index count = 1;
  for (Index& set : set_of) set = set == 0 ? 0 : count++;
  NestedSets sets{std::vector<Index>(tree.taxa().back() + 1), std::vector<Index>(count)};
  for (Index i = tree.root(); i-- > 0;) {
    (set_of[i] == 0 ? set_of[i] : sets.parents[set_of[i]]) = set_of[nodes[i].parent];
    if (nodes[i].is_leaf()) sets.of_taxon[nodes[i].taxon] = set_of[i];
  }
  for_each_node([&](Index& node) { node = node == kNone ? 0 : set_of[node]; });
  return sets;
}

}  // namespace

GeneQuartets::GeneQuartets(std::span<const WeightedGene> genes) {
  constexpr double kBytesPerTip = 200;
  double tips = 0;
  for (const WeightedGene& gene : genes) tips += static_cast<double>(gene.tree.leaf_count());
  require_memory(tips * kBytesPerTip, "counting these trees' quartets",
                 "keep fewer trees with --thin");
  DistinctGeneNodes nodes;
  for (const WeightedGene& gene : genes) {
    if (gene.tree.leaf_count() >= 4) nodes.add(gene, tips_);
  }
  blocks_ = std::move(nodes).blocks();
}

std::vector<QuartetCounts> GeneQuartets::count(const Tree& tree, std::vector<QuartetGroups> groups,
                                               FourthTaxon fourth, const Context& context) const {
  // The tasks depend on the data alone, and are added up in order, so threads change no rounding.
  constexpr std::size_t kMostTasks = 64;
  constexpr std::size_t kLeastTask = 50'000;
  if (groups.empty()) return {};
  const NestedSets sets = sets_of_groups(tree, groups, fourth == FourthTaxon::kFromSameGroup);
  const std::size_t work = blocks_.size() * (groups.size() + tree.leaf_count());
  const std::size_t tasks = std::clamp<std::size_t>(work / kLeastTask, 1, kMostTasks);
  std::vector<std::vector<QuartetCounts>> sums(tasks, std::vector<QuartetCounts>(groups.size()));
  parallel_for(context, tasks, [&](std::size_t task) {
    const std::size_t begin = blocks_.size() * task / tasks;
    const std::size_t end = blocks_.size() * (task + 1) / tasks;
    add_quartet_counts(tips_, std::span(blocks_).subspan(begin, end - begin), sets, groups, fourth,
                       sums[task]);
  });
  for (const std::vector<QuartetCounts>& more : std::span(sums).subspan(1)) {
    for (std::size_t i = 0; i < groups.size(); ++i)
      std::ranges::transform(sums[0][i], more[i], sums[0][i].begin(), std::plus());
  }
  return std::move(sums[0]);
}

double resolved_quartets(const Tree& tree) {
  if (!tree.has_polytomy(false)) {
    std::vector<TaxonId> taxa = tree.taxa();
    const auto n = static_cast<double>(std::ranges::unique(taxa).begin() - taxa.begin());
    return std::abs(n * (n - 1) * (n - 2) * (n - 3) / 24);
  }
  if (has_several_tips(tree)) return kNA;
  // Each is counted at both ends of its middle path: two tips in one direction, and one in each of
  // two others.
  const std::vector<Index> sizes = clade_sizes(tree);
  const auto all = static_cast<double>(tree.leaf_count());
  const auto for_each_direction = [&](const auto& visit) {
    for (Index i = 0; i < tree.root(); ++i) {
      visit(tree.nodes()[i].parent, sizes[i]);
      if (sizes[i] > 1) visit(i, all - sizes[i]);
    }
  };
  std::vector<double> squares(sizes.size());
  for_each_direction([&](Index node, double size) { squares[node] += size * size; });
  double sum = 0;
  for_each_direction([&](Index node, double size) {
    sum += size * (size - 1) / 2 * ((all - size) * (all - size) - squares[node] + size * size) / 2;
  });
  return sum / 2;
}

}  // namespace treeatlas
