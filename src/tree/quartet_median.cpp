#include "tree/quartet_median.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "tree/fork_pool.hpp"
#include "tree/hanging.hpp"
#include "tree/quartet_search.hpp"
#include "tree/several_tips.hpp"
#include "tree/tree_completion.hpp"
#include "tree/weights.hpp"

namespace treeatlas {
namespace {

/// How many nodes a subtree is carried past, in the hope of a gain beyond them.
constexpr std::size_t kMedianDetours = 24;
/// The search ends after so many fresh starts in a row have gained nothing.
constexpr std::size_t kFruitlessStarts = 8;
/// Where the genes say little, small gains go on for long. So no start is made once the
/// `QuartetSearch::work` is so many times that of the first climb. That limit is kept between about
/// two seconds and a minute.
constexpr double kMedianWorkPerClimb = 6;
constexpr double kLeastMedianWork = 1e8;
constexpr double kMostMedianWork = 1e10;

/// The search numbers the taxa from 0 in the order of their names, and then any root, so that names
/// decide its ties.
class MedianTaxa {
 public:
  MedianTaxa(const TreeSet& trees, bool rooted)
      : rooted_(rooted), number_of_(trees.taxa().size(), kNone) {
    const std::vector<double> weights = weights_of(trees);
    for (std::size_t i = 0; i < trees.size(); ++i) {
      for (const Node& node : trees[i].nodes()) {
        if (node.is_leaf() && weights[i] > 0 && std::exchange(number_of_[node.taxon], 0) == kNone)
          taxa_.push_back(node.taxon);
      }
    }
    std::ranges::sort(
        taxa_, {}, [&](TaxonId taxon) -> const std::string& { return trees.taxa().name(taxon); });
    for (Index number = 0; number < taxa_.size(); ++number) number_of_[taxa_[number]] = number;
  }

  std::size_t size() const { return taxa_.size() + (rooted_ ? 1 : 0); }

  /// The tree on these numbers, in one form however it was written.
  Tree numbered(const Tree& tree) const {
    std::vector<Node> nodes(tree.nodes().begin(), tree.nodes().end());
    TaxonId first = kNone;
    for (Node& node : nodes) {
      if (node.is_leaf()) first = std::min(first, node.taxon = number_of_[node.taxon]);
    }
    Tree own(std::move(nodes), false);
    if (rooted_) return with_root_as_taxon(with_children_sorted(own), root());
    if (own.root() == 0) return own;
    return with_root_as_taxon(with_children_sorted(rooted_at_taxon(own, first)), first);
  }

  Tree restored(const Tree& tree) const {
    const Tree hung = rooted_ ? rooted_at_taxon(tree, root()) : hung_from_centre(tree);
    return relabelled(with_children_sorted(hung), taxa_);
  }

 private:
  TaxonId root() const { return static_cast<TaxonId>(taxa_.size()); }

  bool rooted_;
  std::vector<TaxonId> taxa_;
  std::vector<Index> number_of_;
};

/// The distinct topologies of the `chosen` trees: the largest first, and of those the heaviest.
std::vector<WeightedGene> distinct_genes(const TreeSet& trees, std::span<const Index> chosen,
                                         const MedianTaxa& taxa, const Context& context) {
  constexpr std::size_t kTreesPerTask = 64;
  std::vector<Tree> numbered(chosen.size(), trees[0]);
  std::vector<std::uint64_t> keys(chosen.size());
  parallel_blocks(context, chosen.size(), kTreesPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      numbered[i] = hung_from_centre(taxa.numbered(trees[chosen[i]]));
      for (const Node& node : numbered[i].nodes())
        keys[i] = mix_bits(keys[i] + (std::uint64_t{node.parent} << 32U | node.taxon));
    }
  });
  std::vector<Index> order = all_indices(chosen.size());
  std::ranges::stable_sort(order, {}, [&](Index i) { return keys[i]; });
  const auto are_same = [](const Node& a, const Node& b) {
    return a.parent == b.parent && a.taxon == b.taxon;
  };
  std::vector<WeightedGene> genes;
  for (const Index i : order) {
    if (genes.empty() ||
        !std::ranges::equal(genes.back().tree.nodes(), numbered[i].nodes(), are_same))
      genes.push_back({numbered[i], 0});
    genes.back().weight += trees.info(chosen[i]).weight;
  }
  std::ranges::stable_sort(genes, std::greater(), [](const WeightedGene& gene) {
    return std::pair(gene.tree.leaf_count(), gene.weight);
  });
  return genes;
}

/// Takes trees in a random order, the heavier first, for as long as they bring a taxon that is not
/// yet in enough of them. There is time for more if the taxa are few.
template <typename TreeAt, typename WeightAt>
std::vector<Index> covering_sample(std::size_t count, std::size_t taxa, const TreeAt& tree_at,
                                   const WeightAt& weight_at) {
  constexpr std::size_t kFewestPerTaxon = 32;
  constexpr std::size_t kMostPerTaxon = 1000;
  constexpr std::size_t kPairsOfTaxa = 1'000'000;
  const std::size_t enough =
      std::clamp(kPairsOfTaxa / (taxa * taxa), kFewestPerTaxon, kMostPerTaxon);
  std::vector<Index> order = all_indices(count);
  RandomStream(kDefaultSeed, 0).shuffle(std::span(order));
  std::ranges::stable_sort(order, std::greater(), weight_at);
  std::vector<std::size_t> met;
  std::vector<Index> sample;
  for (const Index i : order) {
    const std::span<const Node> nodes = tree_at(i).nodes();
    const auto is_rare = [&](const Node& node) {
      return node.is_leaf() && (node.taxon >= met.size() || met[node.taxon] < enough);
    };
    if (weight_at(i) == 0 || std::ranges::none_of(nodes, is_rare)) continue;
    sample.push_back(i);
    for (const Node& node : nodes) {
      if (!node.is_leaf()) continue;
      if (node.taxon >= met.size()) met.resize(node.taxon + 1);
      ++met[node.taxon];
    }
  }
  std::ranges::sort(sample);
  return sample;
}

/// With each polytomy as a ladder.
Tree fully_resolved(const Tree& tree) {
  if (tree.root() == 0) return tree;
  const TaxonId first_taxon = tree.nodes()[0].taxon;
  const Tree hung = rooted_at_taxon(tree, first_taxon);
  std::vector<Node> nodes(hung.nodes().begin(), hung.nodes().end());
  std::vector<std::array<Index, 2>> children(nodes.size(), {kNone, kNone});
  for (Index i = 0; i < hung.root(); ++i) {
    const Index parent = nodes[i].parent;
    auto& [first, second] = children[parent];
    if (second != kNone) {
      nodes[first].parent = nodes[second].parent = static_cast<Index>(nodes.size());
      first = nodes[first].parent;
      nodes.push_back({parent});
    }
    (first == kNone ? first : second) = i;
  }
  return with_root_as_taxon(tree_from_parents(nodes, true), first_taxon);
}

/// The first gene, with each taxon that it lacks placed as in the first gene that has it.
Tree first_guess(std::span<const WeightedGene> genes, std::size_t taxa) {
  RandomStream random(kDefaultSeed, 0);
  std::optional<Tree> guess;
  std::vector<bool> is_placed(taxa);
  for (const WeightedGene& gene : genes) {
    bool brings_taxa = false;
    for (const Node& node : gene.tree.nodes()) {
      if (node.is_leaf() && !is_placed[node.taxon]) is_placed[node.taxon] = brings_taxa = true;
    }
    if (!brings_taxa) continue;
    const Tree own = with_one_tip_each(gene.tree, random);
    guess = guess ? completed_from(*guess, own, false) : own;
  }
  return fully_resolved(*guess);
}

Tree short_climb(std::span<const WeightedGene> genes, std::size_t taxa, const Context& context) {
  Tree guess = first_guess(genes, taxa);
  if (taxa < 4) return guess;
  const GeneQuartets quartets(genes);
  QuartetSearch search(quartets, context);
  return search.climb(std::move(guess), {}).tree;
}

/// Climbs again and again, and keeps the best parts of all the peaks.
class MedianSearch {
 public:
  MedianSearch(std::span<const WeightedGene> genes, const Tree& start, const Context& context)
      : genes_(genes),
        context_(&context),
        quartets_(genes),
        search_(quartets_, context),
        pool_(quartets_, context),
        best_(peak_from(start)),
        score_(pool_.best().score) {}

  QuartetMedian finish() && {
    RandomStream random(kDefaultSeed, 0);
    const double most_work =
        std::clamp(kMedianWorkPerClimb * work(), kLeastMedianWork, kMostMedianWork);
    for (std::size_t fruitless = 0; fruitless < kFruitlessStarts && work() < most_work;) {
      context_->progress(kTask, fruitless, kFruitlessStarts);
      peak_from(fresh_start(random));
      fruitless = take_best_of_pool() ? 0 : fruitless + 1;
    }
    context_->progress(kTask, kFruitlessStarts, kFruitlessStarts);
    return {.tree = best_.tree, .score = score_, .tied_branches = best_.tied_branches};
  }

 private:
  static constexpr std::string_view kTask = "seeking a better median";

  double work() const { return search_.work() + work_on_subsets_; }

  QuartetSearch::Peak peak_from(const Tree& tree) {
    QuartetSearch::Peak peak = search_.climb(search_.climb(tree, {}).tree, {kMedianDetours});
    pool_.add(peak.tree);
    return peak;
  }

  /// The median of some of one gene's taxa, with each of the others then put where it fits best. A
  /// rare taxon may hold its relatives where its own few genes want them, and this frees them.
  Tree fresh_start(RandomStream& random) {
    const Tree gene = with_one_tip_each(genes_[random.below(genes_.size())].tree, random);
    const std::vector<TaxonId> taxa = pick(
        gene.taxa(),
        random.sample(gene.leaf_count(), std::max<std::size_t>(4, best_.tree.leaf_count() / 2)));
    std::vector<TaxonId> kept(best_.tree.leaf_count(), kNone);
    for (const TaxonId taxon : taxa) kept[taxon] = taxon;
    std::vector<WeightedGene> cut;
    for (const WeightedGene& own : genes_) {
      const auto stays = [&](const Node& node) {
        return node.is_leaf() && kept[node.taxon] != kNone;
      };
      if (std::ranges::any_of(own.tree.nodes(), stays))
        cut.push_back({relabelled(own.tree, kept), own.weight});
    }
    Tree backbone = fully_resolved(relabelled(gene, kept));
    if (taxa.size() >= 4) {
      const GeneQuartets quartets(cut);
      QuartetSearch search(quartets, *context_);
      backbone = search.climb(backbone, {}).tree;
      work_on_subsets_ += search.work();
    }
    return search_
        .climb(fully_resolved(completed_from(backbone, best_.tree, false)), {kMedianDetours, taxa})
        .tree;
  }

  /// Says whether it is better than the best so far.
  bool take_best_of_pool() {
    constexpr double kRounding = 1e-14;
    const double before = score_;
    for (ForkPool::Best joined = pool_.best(); joined.score > score_ * (1 + kRounding);
         joined = pool_.best()) {
      score_ = joined.score;
      best_ = peak_from(joined.tree);
    }
    return score_ > before;
  }

  std::span<const WeightedGene> genes_;
  const Context* context_;
  GeneQuartets quartets_;
  QuartetSearch search_;
  ForkPool pool_;
  QuartetSearch::Peak best_;
  double score_;
  double work_on_subsets_ = 0;
};

}  // namespace

QuartetMedian quartet_median(const TreeSet& trees, const MedianOptions& options,
                             const Context& context) {
  const MedianTaxa taxa(trees, options.rooted);
  std::vector<Index> chosen = all_indices(trees.size());
  std::erase_if(chosen, [&](Index tree) { return trees.info(tree).weight == 0; });
  const std::vector<WeightedGene> genes = distinct_genes(trees, chosen, taxa, context);
  const std::vector<Index> sample = covering_sample(
      genes.size(), taxa.size(), [&](Index i) -> const Tree& { return genes[i].tree; },
      [&](Index i) { return genes[i].weight; });
  QuartetMedian median{short_climb(pick(genes, sample), taxa.size(), context)};
  if (taxa.size() >= 4) median = MedianSearch(genes, median.tree, context).finish();
  median.tree = taxa.restored(median.tree);
  for (const WeightedGene& gene : genes)
    median.resolved += gene.weight * resolved_quartets(gene.tree);
  return median;
}

Tree rough_quartet_median(const TreeSet& trees, const MedianOptions& options,
                          const Context& context) {
  const MedianTaxa taxa(trees, options.rooted);
  const std::vector<Index> sample = covering_sample(
      trees.size(), taxa.size(), [&](Index i) -> const Tree& { return trees[i]; },
      [&](Index i) { return trees.info(i).weight; });
  return taxa.restored(
      short_climb(distinct_genes(trees, sample, taxa, context), taxa.size(), context));
}

}  // namespace treeatlas
