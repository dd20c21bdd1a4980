#include "structure/rogue_splits.hpp"

#include <algorithm>
#include <cassert>
#include <iterator>
#include <utility>

namespace treeatlas {

ShrinkingSplits::ShrinkingSplits(const TreeSet& trees, std::vector<TaxonId> taxa, bool rooted,
                                 const Context& context)
    : taxa_(std::move(taxa)),
      leaves_(static_cast<Index>(taxa_.size()) + (rooted ? 1 : 0)),
      leaves_left_(leaves_),
      orders_(std::make_shared<LeafOrders>()),
      keys_(leaves_) {
  constexpr std::size_t kTreesBetweenPolls = 256;
  orders_->leaves.reserve(trees.size() * leaves_);
  orders_->positions.resize(trees.size() * leaves_);
  double total = 0;
  for (std::size_t i = 0; i < trees.size(); ++i) total += trees.info(i).weight;
  for (std::size_t i = 0; i < trees.size(); ++i) shares_.push_back(trees.info(i).weight / total);
  std::vector<Index> leaf_of(trees.taxa().size(), kNone);
  for (Index leaf = 0; leaf < taxa_.size(); ++leaf) leaf_of[taxa_[leaf]] = leaf;
  std::vector<Fingerprint> prints(2 * std::size_t{leaves_});
  for (Index leaf = 0; leaf < leaves_; ++leaf) all_ += prints[leaf] = Fingerprint::of_leaf(leaf);

  CladeBuilder builder({.rooted = rooted});
  Clades clades;
  for (Index tree = 0; tree < trees.size(); ++tree) {
    if (tree % kTreesBetweenPolls == 0) context.stop_if_asked();
    builder.build(trees[tree], leaf_of, static_cast<Index>(taxa_.size()), clades);
    add_tree(tree, clades, prints);
  }
  find_droppable(rooted);
  find_keys();
}

/// `prints` starts with the fingerprints of the leaves; the rest is scratch.
void ShrinkingSplits::add_tree(Index tree, const Clades& clades, std::vector<Fingerprint>& prints) {
  orders_->leaves.insert(orders_->leaves.end(), clades.order.begin(), clades.order.end());
  for (Index position = 0; position < leaves_; ++position)
    orders_->positions[clades.order[position] * shares_.size() + tree] = position;
  Index node = leaves_;
  for (const Clade& clade : clades.splits()) {
    Fingerprint print;
    for (const Index child : clades.children_of(clade)) print += prints[child];
    prints[node++] = print;
    const auto [entry, is_new] = split_of_.try_emplace(print, static_cast<Index>(splits_.size()));
    if (is_new) {
      splits_.push_back({.print = print,
                         .size = clade.size(),
                         .tree = tree,
                         .begin = clade.begin,
                         .end = clade.end});
      trees_with_.emplace_back();
    }
    splits_[entry->second].share += shares_[tree];
    trees_with_[entry->second].push_back(tree);
  }
}

void ShrinkingSplits::find_droppable(bool rooted) {
  constexpr double kRounding = 1e-9;
  for (Index leaf = 0; leaf < taxa_.size(); ++leaf) droppable_.push_back({leaf});
  const Index largest = std::min(kLargestRogueClade, (leaves_ - 1) / 2);
  for (const Split& split : splits_) {
    if (split.share < kRogueCladeShare - kRounding) continue;
    if (split.size <= largest) droppable_.push_back(leaves_of(split, false));
    if (!rooted && leaves_ - split.size <= largest) droppable_.push_back(leaves_of(split, true));
  }
  // Larger clades come later, and so give their keys to those that they hold. Keys are scattered so
  // that a dropped leaf seldom holds the least or greatest of a large split.
  std::ranges::stable_sort(droppable_, {}, [](const auto& leaves) { return leaves.size(); });
  for (const std::vector<Index>& leaves : droppable_) {
    const auto key = static_cast<Index>(mix_bits(leaves.front()) % key_count());
    for (const Index leaf : leaves) keys_[leaf] = key;
  }
}

/// The splits that a tree brought are together, children first, so each takes its keys from the
/// finished splits inside it and from the leaves between those.
void ShrinkingSplits::find_keys() {
  std::vector<const Split*> finished;
  for (Split& split : splits_) {
    if (!finished.empty() && finished.back()->tree != split.tree) finished.clear();
    const std::span<const Index> leaves = order(split.tree);
    split.least_key = kNone;
    for (Index end = split.end; end > split.begin;) {
      const bool is_inside = !finished.empty() && finished.back()->end == end;
      const Index key = keys_[leaves[end - 1]];
      split.least_key = std::min(split.least_key, is_inside ? finished.back()->least_key : key);
      split.greatest_key =
          std::max(split.greatest_key, is_inside ? finished.back()->greatest_key : key);
      end = is_inside ? finished.back()->begin : end - 1;
      if (is_inside) finished.pop_back();
    }
    finished.push_back(&split);
  }
}

void ShrinkingSplits::renew_keys(Split& split) const {
  split.least_key = kNone;
  split.greatest_key = 0;
  for (const Index leaf : order(split.tree).subspan(split.begin, split.end - split.begin)) {
    if (keys_[leaf] == kNone) continue;
    split.least_key = std::min(split.least_key, keys_[leaf]);
    split.greatest_key = std::max(split.greatest_key, keys_[leaf]);
  }
}

Index ShrinkingSplits::find(Fingerprint print) const {
  const auto found = split_of_.find(print);
  return found == split_of_.end() ? kNone : found->second;
}

double ShrinkingSplits::share_of_either(Index first, Index second) const {
  if (std::pair(trees_with_[first].size(), splits_[first].print) <
      std::pair(trees_with_[second].size(), splits_[second].print)) {
    std::swap(first, second);
  }
  const std::vector<Index>& many = trees_with_[first];
  const std::vector<Index>& few = trees_with_[second];
  // Bisection skips most of the longer list, but only pays if the other is far shorter.
  constexpr std::size_t kLopsided = 16;
  const bool bisects = few.size() * kLopsided < many.size();
  double share = splits_[first].share;
  auto next = many.begin();
  for (const Index tree : few) {
    if (bisects) next = std::lower_bound(next, many.end(), tree);
    while (next != many.end() && *next < tree) ++next;
    if (next == many.end() || *next != tree) share += shares_[tree];
  }
  return share;
}

std::vector<Index> ShrinkingSplits::leaves_of(const Split& split, bool with_anchor) const {
  const std::span<const Index> all = order(split.tree);
  std::vector<Index> leaves;
  const auto take = [&](Index begin, Index end) {
    std::ranges::copy_if(all.subspan(begin, end - begin), std::back_inserter(leaves),
                         [&](Index leaf) { return keys_[leaf] != kNone; });
  };
  if (with_anchor) {
    take(0, split.begin);
    take(split.end, leaves_);
  } else {
    take(split.begin, split.end);
  }
  std::ranges::sort(leaves);
  return leaves;
}

void ShrinkingSplits::merge(Index from, Index into) {
  splits_[into].share = share_of_either(from, into);
  splits_[from].size = 0;
  std::vector<Index> either;
  either.reserve(trees_with_[from].size() + trees_with_[into].size());
  std::ranges::set_union(trees_with_[from], trees_with_[into], std::back_inserter(either));
  trees_with_[into] = std::move(either);
  trees_with_[from] = std::vector<Index>();
}

void ShrinkingSplits::drop(Index leaf) {
  assert(leaf != anchor() && keys_[leaf] != kNone);
  const Index key = std::exchange(keys_[leaf], kNone);
  const Fingerprint print = Fingerprint::of_leaf(leaf);
  all_ = all_ - print;
  --leaves_left_;
  for (Index id = 0; id < splits_.size(); ++id) {
    Split& split = splits_[id];
    if (split.size == 0) continue;
    const bool shrinks = has_leaf(split, leaf);
    const bool vanishes = shrinks ? split.size == 2 : split.size + 1 == leaves_left_;
    if (!shrinks && !vanishes) continue;
    split_of_.erase(split.print);
    if (vanishes) {
      split.size = 0;
      continue;
    }
    split.print = split.print - print;
    --split.size;
    const auto [entry, is_new] = split_of_.try_emplace(split.print, id);
    if (!is_new) {
      merge(id, entry->second);
    } else if (key == split.least_key || key == split.greatest_key) {
      renew_keys(split);
    }
  }
  std::erase_if(droppable_, [&](std::vector<Index>& leaves) {
    return std::erase(leaves, leaf) > 0 && leaves.size() < 2;
  });
}

}  // namespace treeatlas
