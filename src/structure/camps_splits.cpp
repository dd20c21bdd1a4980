#include "structure/camps_splits.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <ranges>
#include <utility>

#include "tree/clade_counts.hpp"
#include "tree/fingerprint.hpp"

namespace treeatlas::camp_search {
namespace {

/// The trees' clades on the compared taxa, with the fingerprints of their splits. They are made a
/// round at a time, so that memory does not grow with the trees.
class ComparedClades {
 public:
  ComparedClades(const TreeSet& trees, const TreeSplits& table)
      : trees_(&trees), table_(&table), leaf_of_(trees.taxa().size(), kNone) {
    constexpr std::size_t kLeavesPerRound = 1U << 17U;
    for (Index leaf = 0; leaf < table.taxa.size(); ++leaf) leaf_of_[table.taxa[leaf]] = leaf;
    for (Index leaf = 0; leaf < table.leaf_count(); ++leaf)
      leaf_prints_.push_back(Fingerprint::of_leaf(leaf));
    round_.resize(std::min(trees.size(), kLeavesPerRound / table.leaf_count() + 1));
  }

  /// Calls `visit(tree, clades, prints)` for each tree in order.
  void for_each(const auto& visit, const Context& context) {
    for (std::size_t first = 0; first < trees_->size(); first += round_.size()) {
      const std::size_t count = std::min(round_.size(), trees_->size() - first);
      if (std::exchange(first_made_, first) != first) make_round(first, count, context);
      for (std::size_t i = 0; i < count; ++i) visit(first + i, round_[i].clades, round_[i].prints);
      context.progress("splits", first + count, trees_->size());
    }
  }

 private:
  struct Printed {
    Clades clades;
    std::vector<Fingerprint> prints;
  };

  void make_round(std::size_t first, std::size_t count, const Context& context) {
    constexpr std::size_t kTasks = 16;
    parallel_blocks(context, count, count / kTasks + 1, [&](std::size_t begin, std::size_t end) {
      CladeBuilder builder({.rooted = table_->rooted});
      std::vector<Fingerprint> before(leaf_prints_.size() + 1);
      for (std::size_t i = begin; i < end; ++i) {
        auto& [clades, prints] = round_[i];
        builder.build((*trees_)[first + i], leaf_of_, static_cast<Index>(table_->taxa.size()),
                      clades);
        for (std::size_t at = 0; at < clades.order.size(); ++at)
          (before[at + 1] = before[at]) += leaf_prints_[clades.order[at]];
        prints.clear();
        for (const Clade& clade : clades.splits())
          prints.push_back(before[clade.end] - before[clade.begin]);
      }
    });
  }

  const TreeSet* trees_;
  const TreeSplits* table_;
  std::vector<Index> leaf_of_;
  std::vector<Fingerprint> leaf_prints_;
  std::vector<Printed> round_;
  std::size_t first_made_ = SIZE_MAX;
};

/// The splits whose trees' `counts` sum to `least` or more, in order of fingerprint so that no
/// later tie depends on how the trees were written. When the distinct splits are too many to hold,
/// the rarer half are forgotten (Misra & Gries 1982), and some that fall a little short are
/// returned too.
std::vector<Fingerprint> frequent_splits(ComparedClades& compared, std::span<const double> counts,
                                         double least, const Context& context) {
  CladeMap<double> totals;
  const auto add = [&](std::size_t tree, const Clades&, std::span<const Fingerprint> prints) {
    for (const Fingerprint print : prints) totals[print] += counts[tree];
    if (totals.size() <= kMostClades) return;
    std::vector<double> values = std::ranges::to<std::vector>(std::views::values(totals));
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    least -= *middle;
    for (auto& entry : totals) entry.second -= *middle;
    erase_if(totals, [](const auto& entry) { return entry.second <= 0; });
  };
  compared.for_each(add, context);
  std::vector<Fingerprint> frequent;
  for (const auto& [print, total] : totals) {
    if (total >= least) frequent.push_back(print);
  }
  std::ranges::sort(frequent);
  return frequent;
}

/// Fills in a table whose taxa are in every tree.
void add_complete_splits(TreeSplits& table, const TreeSet& trees, std::span<const double> counts,
                         double least, const Context& context) {
  ComparedClades compared(trees, table);
  CladeMap<Index> number_of;
  for (const Fingerprint print : frequent_splits(compared, counts, least, context))
    number_of.emplace(print, static_cast<Index>(number_of.size()));
  table.splits.resize(number_of.size());
  const auto add = [&](std::size_t, const Clades& clades, std::span<const Fingerprint> prints) {
    const std::size_t first = table.sides.size();
    for (std::size_t i = 0; i < prints.size(); ++i) {
      const auto found = number_of.find(prints[i]);
      if (found == number_of.end()) continue;
      table.held.add(found->second);
      TreeSplits::Side& side = table.splits[found->second];
      if (side.end > 0) continue;
      if (table.sides.size() == first) table.sides.append_range(clades.order);
      side = {first + clades.clades[i].begin, first + clades.clades[i].end};
    }
    table.held.end_list();
    table.unknown.end_list();
  };
  compared.for_each(add, context);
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
