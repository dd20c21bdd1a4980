#include "tree/rogue_splits.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>
#include <functional>
#include <iterator>
#include <utility>

#include "tree/consensus.hpp"

namespace treeatlas {

/// Finds the splits of one tree at a time, in one pass and without rerooting it. The leaves stand
/// in a ring, so turning that until the anchor is last makes every side without it an interval.
class ShrinkingSplits::TreeReader {
 public:
  struct Side {
    Fingerprint print;
    Index begin = 0;
    Index size = 0;
  };

  TreeReader(std::span<const TaxonId> taxa, std::size_t all_taxa, Index leaves)
      : leaves_(leaves),
        leaf_of_(all_taxa + 1, kNone),
        print_of_(all_taxa + 1),
        order_(leaves + 1) {
    for (Index leaf = 0; leaf < taxa.size(); ++leaf) {
      leaf_of_[taxa[leaf]] = leaf;
      print_of_[taxa[leaf]] = Fingerprint::of_leaf(leaf);
    }
    for (Index leaf = 0; leaf < leaves; ++leaf) all_ += Fingerprint::of_leaf(leaf);
  }

  void read(const Tree& tree) {
    const std::span<const Node> nodes = tree.nodes();
    below_.assign(nodes.size(), {});
    sides_.resize(nodes.size());
    std::size_t count = 0;
    Index placed = 0;
    // Leaves and inner nodes alternate at random, so nothing here branches on which a node is.
    for (Index i = 0; i < tree.root(); ++i) {
      const std::size_t taxon = std::min<std::size_t>(nodes[i].taxon, leaf_of_.size() - 1);
      const Index is_kept = leaf_of_[taxon] != kNone ? 1 : 0;
      order_[placed] = leaf_of_[taxon];
      placed += is_kept;
      Side side = below_[i];
      side.print += print_of_[taxon];
      side.size += is_kept;
      side.begin = placed - side.size;
      below_[nodes[i].parent].print += side.print;
      below_[nodes[i].parent].size += side.size;
      sides_[count] = side;
      count += side.size - 2 <= leaves_ - 4 && leaves_ >= 4 ? 1 : 0;
    }
    sides_.resize(count);
    // A root that counts is a last leaf, which is below no node.
    if (placed < leaves_) order_[placed] = leaves_ - 1;
    put_anchor_last();
  }

  Fingerprint print_of_all() const { return all_; }
  std::span<const Index> order() const { return std::span(order_).first(leaves_); }
  /// Those without the anchor. A split comes twice if a root or an ignored taxon divides its edge.
  std::span<const Side> sides() const { return sides_; }

 private:
  void put_anchor_last() {
    const std::span<Index> ring = std::span(order_).first(leaves_);
    const auto anchor = static_cast<Index>(std::ranges::find(ring, leaves_ - 1) - ring.begin());
    std::ranges::rotate(ring, ring.begin() + anchor + 1);
    for (Side& side : sides_) {
      if (anchor - side.begin < side.size)
        side = {all_ - side.print, side.begin + side.size, leaves_ - side.size};
      side.begin += (side.begin > anchor ? 0 : leaves_) - anchor - 1;
    }
  }

  Index leaves_;
  /// For each taxon, and last for inner nodes. Those and ignored taxa have no leaf and no print.
  std::vector<Index> leaf_of_;
  std::vector<Fingerprint> print_of_;
  Fingerprint all_;
  std::vector<Index> order_;
  std::vector<Side> below_;
  std::vector<Side> sides_;
};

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
  TreeReader reader(taxa_, trees.taxa().size(), leaves_);
  all_ = reader.print_of_all();
  for (Index tree = 0; tree < trees.size(); ++tree) {
    if (tree % kTreesBetweenPolls == 0) context.stop_if_asked();
    reader.read(trees[tree]);
    add_tree(tree, reader);
  }
  find_droppable(rooted);
  find_keys();
}

void ShrinkingSplits::add_tree(Index tree, const TreeReader& reader) {
  const std::span<const Index> order = reader.order();
  orders_->leaves.insert(orders_->leaves.end(), order.begin(), order.end());
  for (Index position = 0; position < leaves_; ++position)
    orders_->positions[order[position] * shares_.size() + tree] = position;
  std::vector<TreeReader::Side> unseen;
  for (const TreeReader::Side& side : reader.sides()) {
    const Index id = find(side.print);
    if (id == kNone) {
      unseen.push_back(side);
    } else if (trees_with_[id].back() != tree) {
      splits_[id].share += shares_[tree];
      trees_with_[id].push_back(tree);
    }
  }
  // Children come before their parents.
  std::ranges::sort(unseen, {},
                    [](const auto& side) { return std::pair(side.begin + side.size, side.size); });
  for (const auto& [print, begin, size] : unseen) {
    if (!split_of_.try_emplace(print, static_cast<Index>(splits_.size())).second) continue;
    splits_.push_back({.print = print,
                       .share = shares_[tree],
                       .size = size,
                       .tree = tree,
                       .begin = begin,
                       .end = begin + size});
    trees_with_.push_back({tree});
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
  // Bisection skips most of the longer list, but only pays if the other is far shorter, or if both
  // are rare.
  constexpr std::size_t kLopsided = 64;
  double share = splits_[first].share;
  if (few.size() * kLopsided < many.size() || many.size() * kLopsided < shares_.size()) {
    for (const Index tree : few)
      share += std::ranges::binary_search(many, tree) ? 0 : shares_[tree];
    return share;
  }
  // Marking the trees takes no branch, where merging the two lists would mispredict many.
  std::vector<std::uint8_t> lacks(shares_.size(), 1);
  for (const Index tree : many) lacks[tree] = 0;
  // Four sums need not wait for one another.
  std::array<double, 4> parts{};
  std::span<const Index> rest = few;
  for (; rest.size() >= parts.size(); rest = rest.subspan(parts.size())) {
    for (std::size_t i = 0; i < parts.size(); ++i) parts[i] += shares_[rest[i]] * lacks[rest[i]];
  }
  for (const Index tree : rest) share += shares_[tree] * lacks[tree];
  return share + ((parts[0] + parts[1]) + (parts[2] + parts[3]));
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

Tree ShrinkingSplits::majority_tree() const {
  std::vector<Split> majority;
  std::ranges::copy_if(splits_, std::back_inserter(majority), [](const Split& split) {
    return split.size > 0 && is_majority_share(split.share);
  });
  std::ranges::stable_sort(majority, std::greater(), &Split::size);
  // A dropped leaf stays as a node without a taxon, which the tree then leaves out.
  const auto root = static_cast<Index>(taxa_.size());
  std::vector<Node> nodes;
  for (Index leaf = 0; leaf < root; ++leaf)
    nodes.push_back({root, keys_[leaf] == kNone ? kNone : taxa_[leaf]});
  nodes.emplace_back();
  std::vector<NodeNote> notes(nodes.size());
  for (const Split& split : majority) {
    Index parent = root;
    for (const Index leaf : order(split.tree).subspan(split.begin, split.end - split.begin)) {
      if (keys_[leaf] != kNone)
        parent = std::exchange(nodes[leaf].parent, static_cast<Index>(nodes.size()));
    }
    nodes.push_back({parent});
    notes.push_back({support_label(split.share)});
  }
  return tree_from_parents(nodes, leaves_ > root, notes);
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
