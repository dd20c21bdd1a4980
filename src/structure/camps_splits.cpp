#include "structure/camps_splits.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "tree/fingerprint.hpp"
#include "tree/split_table.hpp"

namespace treeatlas::camp_search {
namespace {

std::vector<Clades> clades_on_compared_taxa(const TreeSet& trees, const TreeSplits& table,
                                            const Context& context) {
  constexpr std::size_t kTreesPerTask = 64;
  std::vector<Index> leaf_of(trees.taxa().size(), kNone);
  for (Index leaf = 0; leaf < table.taxa.size(); ++leaf) leaf_of[table.taxa[leaf]] = leaf;
  std::vector<Clades> clades(trees.size());
  parallel_blocks(context, trees.size(), kTreesPerTask, [&](std::size_t begin, std::size_t end) {
    CladeBuilder builder({.rooted = table.rooted});
    for (std::size_t tree = begin; tree < end; ++tree)
      builder.build(trees[tree], leaf_of, static_cast<Index>(table.taxa.size()), clades[tree]);
  });
  return clades;
}

/// Adds the splits whose `totals` reach `least`, and returns the new number of each, or `kNone`.
/// They are ordered by fingerprint, so that no later tie depends on how the trees were written.
std::vector<Index> keep_splits(TreeSplits& table, std::span<const Clades> clades,
                               const SplitTable& all, std::vector<double> totals, double least) {
  struct Kept {
    Fingerprint print;
    SplitId id;
    TreeSplits::Side side;
  };
  std::vector<Kept> kept;
  std::vector<Fingerprint> of_leaf;
  for (Index leaf = 0; leaf < table.leaf_count(); ++leaf)
    of_leaf.push_back(Fingerprint::of_leaf(leaf));
  std::vector<Fingerprint> sums(table.leaf_count() + 1);
  for (std::size_t tree = 0; tree < clades.size(); ++tree) {
    const std::span<const SplitId> own = all.of(tree);
    if (std::ranges::none_of(own, [&](SplitId id) { return totals[id] >= least; })) continue;
    const std::size_t first = table.sides.size();
    for (std::size_t i = 0; i < table.leaf_count(); ++i) {
      sums[i + 1] = sums[i];
      sums[i + 1] += of_leaf[table.sides.emplace_back(clades[tree].order[i])];
    }
    for (std::size_t i = 0; i < own.size(); ++i) {
      if (std::exchange(totals[own[i]], 0) < least) continue;
      const Clade& clade = clades[tree].clades[i];
      kept.push_back(
          {sums[clade.end] - sums[clade.begin], own[i], {first + clade.begin, first + clade.end}});
    }
  }
  std::ranges::sort(kept, {}, &Kept::print);
  std::vector<Index> kept_as(all.size(), kNone);
  for (const Kept& split : kept) {
    kept_as[split.id] = static_cast<Index>(table.splits.size());
    table.splits.push_back(split.side);
  }
  return kept_as;
}

/// Fills in a table whose taxa are in every tree.
void add_complete_splits(TreeSplits& table, const TreeSet& trees, std::span<const double> counts,
                         double least, const Context& context) {
  const std::vector<Clades> clades = clades_on_compared_taxa(trees, table, context);
  const SplitTable all(clades, context);
  std::vector<double> totals(all.size());
  for (std::size_t tree = 0; tree < trees.size(); ++tree) {
    for (const SplitId split : all.of(tree)) totals[split] += counts[tree];
  }
  const std::vector<Index> kept_as = keep_splits(table, clades, all, std::move(totals), least);
  for (std::size_t tree = 0; tree < trees.size(); ++tree) {
    for (const SplitId split : all.of(tree)) {
      if (kept_as[split] != kNone) table.held.add(kept_as[split]);
    }
    table.held.end_list();
    table.unknown.end_list();
  }
}

}  // namespace

Lists Lists::transposed(std::size_t count) const {
  Lists result;
  result.starts_.assign(count + 1, 0);
  for (const Index item : items_) ++result.starts_[item + 1];
  std::partial_sum(result.starts_.begin(), result.starts_.end(), result.starts_.begin());
  result.items_.resize(items_.size());
  std::vector<std::size_t> next = result.starts_;
  for (Index list = 0; list < size(); ++list) {
    for (const Index item : (*this)[list]) result.items_[next[item]++] = list;
  }
  return result;
}

TreeSplits tabulate_splits(const TreeSet& trees, bool rooted, std::span<const double> counts,
                           double least, const Context& context) {
  const std::vector<std::size_t> trees_with = trees.taxon_counts();
  const auto name = [&](TaxonId taxon) -> const std::string& { return trees.taxa().name(taxon); };
  TreeSplits table;
  table.rooted = rooted;
  table.taxa = all_indices(trees_with.size());
  std::erase_if(table.taxa, [&](TaxonId taxon) { return trees_with[taxon] == 0; });
  std::ranges::sort(table.taxa, {}, name);
  std::ranges::stable_sort(table.taxa, std::greater(), [&](TaxonId t) { return trees_with[t]; });
  const auto in_all = static_cast<std::size_t>(std::ranges::count(trees_with, trees.size()));
  table.taxa.resize(std::max(in_all, std::min(table.taxa.size(), kMostPartialLeaves - 1)));
  std::ranges::sort(table.taxa, {}, name);
  if (table.taxa.size() == in_all) {
    add_complete_splits(table, trees, counts, least, context);
  } else {
    add_partial_splits(table, trees, counts, least, context);
  }
  return table;
}

}  // namespace treeatlas::camp_search
