#include "tree/topology_weights.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>
#include <functional>
#include <numeric>
#include <ranges>
#include <utility>

namespace treeatlas {
namespace {

/// Every rooted binary topology on every subset of a few taxa, the smaller subsets first. The first
/// are the taxa alone, and each of the others joins two earlier ones.
class RootedPatterns {
 public:
  struct Join {
    Index left = kNone;
    Index right = kNone;
  };
  /// The patterns [begin, end) are on the taxa whose bits are set.
  struct Subset {
    unsigned taxa = 0;
    Index begin = 0;
    Index end = 0;
  };

  explicit RootedPatterns(std::size_t taxa) {
    std::vector<Subset> of_bits(std::size_t{1} << taxa);
    std::vector<Index> order = all_indices(of_bits.size());
    std::ranges::stable_sort(order, {}, [](unsigned bits) { return std::popcount(bits); });
    for (const unsigned bits : order | std::views::drop(1)) {
      const auto begin = static_cast<Index>(joins.size());
      if (std::has_single_bit(bits)) joins.emplace_back();
      // The left side has the first taxon.
      const unsigned others = bits & (bits - 1);
      for (unsigned right = others; right != 0; right = (right - 1) & others)
        join_all(of_bits[bits ^ right], of_bits[right]);
      subsets.push_back(of_bits[bits] = {bits, begin, static_cast<Index>(joins.size())});
    }
  }

  Tree tree_of(Index pattern, std::span<const TaxonId> taxa, bool rooted) const {
    std::vector<Index> patterns{pattern};
    std::vector<Node> nodes(1);
    for (Index node = 0; node < nodes.size(); ++node) {
      const Join join = joins[patterns[node]];
      if (join.left == kNone) {
        nodes[node].taxon = taxa[patterns[node]];
      } else {
        patterns.insert(patterns.end(), {join.left, join.right});
        nodes.insert(nodes.end(), 2, {node});
      }
    }
    return tree_from_parents(nodes, rooted);
  }

  std::vector<Join> joins;
  std::vector<Subset> subsets;

 private:
  void join_all(const Subset& left, const Subset& right) {
    for (Index i = left.begin; i < left.end; ++i) {
      for (Index j = right.begin; j < right.end; ++j) joins.push_back({i, j});
    }
  }
};

/// In how many ways the tips of a subtree have each pattern. Those beyond the end have none.
struct PatternCounts {
  unsigned taxa = 0;
  std::vector<double> ways;

  double operator[](Index pattern) const { return pattern < ways.size() ? ways[pattern] : 0; }
};

/// A pattern is either within one child, or has its two sides in different children.
PatternCounts counts_at_node(std::span<const PatternCounts> children,
                             const RootedPatterns& patterns, bool rooted) {
  PatternCounts within;
  for (const PatternCounts& child : children) within.taxa |= child.taxa;
  within.ways.resize(
      std::ranges::find(patterns.subsets, within.taxa, &RootedPatterns::Subset::taxa)->end);
  std::vector<double> across(within.ways.size());
  for (const PatternCounts& child : children) {
    // The larger subsets go first, so that they see only the children before this one.
    for (const auto& [taxa, begin, end] : patterns.subsets | std::views::reverse) {
      if ((taxa & ~within.taxa) != 0 || (taxa & child.taxa) == 0) continue;
      // An unrooted topology is also resolved if its three top parts are in different children.
      const bool may_fork_in_three = !rooted && end == patterns.joins.size();
      const auto earlier = [&](Index pattern) {
        return within.ways[pattern] + (may_fork_in_three ? across[pattern] : 0);
      };
      for (Index pattern = begin; pattern < end; ++pattern) {
        if (const auto [left, right] = patterns.joins[pattern]; left != kNone)
          across[pattern] += earlier(left) * child[right] + earlier(right) * child[left];
        within.ways[pattern] += child[pattern];
      }
    }
  }
  std::ranges::transform(within.ways, across, within.ways.begin(), std::plus());
  return within;
}

PatternCounts count_patterns(const Tree& tree, std::span<const TaxonId> taxa,
                             const RootedPatterns& patterns, bool rooted) {
  // The subtrees whose parents are still to come.
  std::vector<PatternCounts> waiting;
  std::vector<Index> degrees(tree.nodes().size());
  for (Index i = 0; i < degrees.size(); ++i) {
    const Node& node = tree.nodes()[i];
    PatternCounts own;
    if (node.is_leaf()) {
      const auto place = static_cast<Index>(std::ranges::find(taxa, node.taxon) - taxa.begin());
      own = {1U << place, std::vector<double>(place + 1)};
      own.ways.back() = 1;
    } else {
      own = counts_at_node(std::span(waiting).last(degrees[i]), patterns, rooted);
    }
    waiting.resize(waiting.size() - degrees[i]);
    waiting.push_back(std::move(own));
    if (i != tree.root()) ++degrees[node.parent];
  }
  return std::move(waiting[0]);
}

std::vector<TaxonId> taxa_by_name(const TreeSet& trees) {
  const std::vector<std::size_t> counts = trees.taxon_counts();
  std::vector<TaxonId> taxa = all_indices(counts.size());
  std::erase_if(taxa, [&](TaxonId taxon) { return counts[taxon] == 0; });
  std::ranges::sort(taxa, {}, [&](TaxonId taxon) { return trees.taxa().name(taxon); });
  return taxa;
}

/// Of the ways to root each topology, the most even is the easiest to read.
std::vector<Tree> evenest_forms(const TreeSet& whole, const Topologies& topologies) {
  const auto depth = [](const Tree& tree) {
    return std::ranges::fold_left(clade_sizes(tree), Index{0}, std::plus());
  };
  std::vector<Tree> forms;
  for (const Index first : topologies.first_tree) forms.push_back(whole[first]);
  for (std::size_t i = 0; i < whole.size(); ++i) {
    Tree& form = forms[topologies.of_tree[i]];
    if (depth(whole[i]) < depth(form)) form = whole[i];
  }
  return forms;
}

/// Sets the means, and puts the heaviest topology first.
void rank_by_mean(TopologyWeights& result, const TreeSet& trees) {
  std::vector<double> sums(result.topologies.size());
  double total = 0;
  for (std::size_t tree = 0; tree < trees.size(); ++tree) {
    if (result.ways[tree] == 0) continue;
    const double weight = trees.info(tree).weight;
    total += weight;
    result.mean_unresolved += weight * result.unresolved[tree];
    for (std::size_t j = 0; j < sums.size(); ++j) sums[j] += weight * result.weights(tree, j);
  }
  result.mean_unresolved /= total;
  std::vector<Index> order = all_indices(sums.size());
  std::ranges::stable_sort(order, std::greater(), [&](Index j) { return sums[j]; });
  for (const Index j : order) result.means.push_back(sums[j] / total);
  result.topologies = pick(result.topologies, order);
  for (std::size_t tree = 0; tree < trees.size(); ++tree) {
    const std::span<double> row = result.weights.row(tree);
    std::ranges::copy(pick(std::vector(row.begin(), row.end()), order), row.begin());
  }
}

}  // namespace

std::size_t count_present_taxa(const TreeSet& trees) {
  return trees.taxa().size() -
         static_cast<std::size_t>(std::ranges::count(trees.taxon_counts(), 0U));
}

TopologyWeights topology_weights(const TreeSet& trees, bool rooted, const Context& context) {
  constexpr std::size_t kTreesPerTask = 16;
  const std::vector<TaxonId> taxa = taxa_by_name(trees);
  assert(has_few_topologies(taxa.size(), rooted));
  const RootedPatterns patterns(taxa.size());
  const Index first = patterns.subsets.back().begin;
  TreeSet whole = trees.empty_copy();
  for (Index pattern = first; pattern < patterns.joins.size(); ++pattern)
    whole.add(patterns.tree_of(pattern, taxa, rooted));
  const Topologies topologies = distinct_topologies(whole, rooted, context.quiet());
  require_memory(static_cast<double>(trees.size() * topologies.first_tree.size() * sizeof(double)),
                 "a table of these topologies' weights", "choose fewer taxa with --keep-taxa");
  TopologyWeights result{evenest_forms(whole, topologies),
                         Matrix(trees.size(), topologies.first_tree.size()),
                         std::vector<double>(trees.size()), std::vector<double>(trees.size())};
  const auto weigh = [&](std::size_t tree) {
    const PatternCounts counts = count_patterns(trees[tree], taxa, patterns, rooted);
    double& ways = result.ways[tree] = 1;
    for (Index taxon = 0; taxon < taxa.size(); ++taxon) ways *= counts[taxon];
    const std::span<double> row = result.weights.row(tree);
    for (Index i = 0; i < whole.size(); ++i) row[topologies.of_tree[i]] += counts[first + i];
    const auto share = [&](double count) { return ways > 0 ? count / ways : kNA; };
    result.unresolved[tree] = share(std::max(0.0, ways - std::reduce(row.begin(), row.end())));
    std::ranges::transform(row, row.begin(), share);
  };
  parallel_blocks(
      context, trees.size(), kTreesPerTask,
      [&](std::size_t begin, std::size_t end) {
        for (std::size_t tree = begin; tree < end; ++tree) weigh(tree);
      },
      "topology weights");
  rank_by_mean(result, trees);
  return result;
}

}  // namespace treeatlas
