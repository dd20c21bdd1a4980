#include "tree/rogue_gains.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>

// A drop changes the score in two ways. Every split of the consensus loses leaves from one side,
// which costs information. And pairs of splits merge, which may bring new ones into the majority.

namespace treeatlas {
namespace {

/// The splits that over a quarter of the trees have, by one of their keys and then by size. A pair
/// can only reach a majority if one of the two is among them.
class FrequentSplits {
 public:
  static constexpr double kShare = 0.25;

  struct Entry {
    Index key;
    Index size;
    Index split;
  };

  FrequentSplits(const ShrinkingSplits& splits, std::span<const Index> frequent,
                 Index ShrinkingSplits::Split::* key, Index reach)
      : reach_(reach), starts_(splits.key_count() + 1), sizes_near_(splits.key_count()) {
    for (const Index id : frequent) {
      const ShrinkingSplits::Split& split = splits.splits()[id];
      entries_.push_back({split.*key, split.size, id});
      ++starts_[split.*key + 1];
      for (Index step = 1; step <= reach; ++step)
        sizes_near_[split.*key] |= bit_of(split.size + step) | bit_of(split.size - step);
    }
    std::ranges::sort(entries_, {}, [](const Entry& e) { return std::pair(e.key, e.size); });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  }

  /// Visits those with this key whose size is within reach of `size`.
  template <typename Visit>
  void for_each_near(Index key, Index size, const Visit& visit) const {
    if ((sizes_near_[key] & bit_of(size)) == 0) return;
    const auto end = entries_.begin() + starts_[key + 1];
    auto entry = std::partition_point(entries_.begin() + starts_[key], end,
                                      [&](const Entry& e) { return e.size + reach_ < size; });
    for (; entry != end && entry->size <= size + reach_; ++entry) {
      if (entry->size != size) visit(entry->split);
    }
  }

 private:
  static std::uint64_t bit_of(Index size) { return std::uint64_t{1} << (size % 64); }

  Index reach_;
  std::vector<Entry> entries_;
  std::vector<Index> starts_;
  /// For each key, the sizes that may be within reach of an entry. Most searches end here.
  std::vector<std::uint64_t> sizes_near_;
};

class DropGains {
 public:
  DropGains(const ShrinkingSplits& splits, const SplitScorer& scorer, EitherShares& either)
      : splits_(&splits),
        scorer_(&scorer),
        either_(&either),
        all_(splits.splits()),
        drops_(splits.droppable()),
        leaves_(splits.leaves_left()),
        gains_(drops_.size()) {
    for (Index id = 0; id < all_.size(); ++id) {
      if (all_[id].size == 0 || all_[id].share <= FrequentSplits::kShare) continue;
      frequent_.push_back(id);
      if (is_majority_share(all_[id].share)) majority_.push_back(id);
    }
    for (Index drop = 0; drop < drops_.size(); ++drop) {
      Fingerprint print;
      for (const Index leaf : drops_[drop]) print += Fingerprint::of_leaf(leaf);
      // Two agreed clades may have shrunk to the same taxa, and then only the first can gain.
      if (!drop_of_.try_emplace(print, drop).second) continue;
      if (drops_[drop].back() == splits.anchor()) anchored_.emplace_back(drop, print);
      largest_ = std::max(largest_, static_cast<Index>(drops_[drop].size()));
    }
  }

  std::vector<DropGain> gains() && {
    for (Index size = 1; size <= largest_; ++size) add_shrinking(size);
    remove_splits_within_clades();
    add_merges();
    add_merges_at_anchor();
    return std::move(gains_);
  }

 private:
  using Split = ShrinkingSplits::Split;

  /// The split's score once `gone` leaves have left its own side, or else the anchor's.
  ScoreUnits shrunk(const Split& split, std::int64_t gone, bool from_own_side) const {
    return (*scorer_)(split.share, split.size - (from_own_side ? gone : 0),
                      leaves_ - split.size - (from_own_side ? 0 : gone));
  }

  /// For the drops of one `size`, each taken to lie on the side of its first leaf. A split is a run
  /// of positions in its tree, so those of one tree are added up by their differences.
  void add_shrinking(Index size) {
    const auto has_size = [&](const std::vector<Index>& drop) { return drop.size() == size; };
    if (std::ranges::none_of(drops_, has_size)) return;
    std::vector<ScoreUnits> of_leaf(splits_->leaves());
    std::vector<ScoreUnits> steps(of_leaf.size());
    ScoreUnits if_outside = 0;
    for (std::size_t i = 0; i < majority_.size(); ++i) {
      const Split& split = all_[majority_[i]];
      const ScoreUnits outside = shrunk(split, size, false);
      const ScoreUnits extra_inside = shrunk(split, size, true) - outside;
      if_outside += outside - shrunk(split, 0, false);
      steps[split.begin] += extra_inside;
      steps[split.end] -= extra_inside;
      if (i + 1 < majority_.size() && all_[majority_[i + 1]].tree == split.tree) continue;
      ScoreUnits sum = 0;
      auto step = steps.begin();
      for (const Index leaf : splits_->order(split.tree))
        of_leaf[leaf] += sum += std::exchange(*step++, 0);
    }
    for (Index drop = 0; drop < drops_.size(); ++drop) {
      if (has_size(drops_[drop])) gains_[drop].score += if_outside + of_leaf[drops_[drop].front()];
    }
  }

  /// A split within a dropped clade vanishes, even if it lacks the clade's first leaf.
  void remove_splits_within_clades() {
    std::vector<std::pair<Index, Index>> clades_by_leaf;
    for (Index drop = 0; drop < drops_.size(); ++drop) {
      for (const Index leaf : std::span(drops_[drop]).subspan(1))
        clades_by_leaf.emplace_back(leaf, drop);
    }
    std::ranges::sort(clades_by_leaf);
    for (const Index id : majority_) {
      const Split& split = all_[id];
      for (const bool with_anchor : {false, true}) {
        if ((with_anchor ? leaves_ - split.size : split.size) >= largest_) continue;
        const std::vector<Index> side = splits_->leaves_of(split, with_anchor);
        for (const auto& [leaf, drop] : std::ranges::equal_range(clades_by_leaf, side.front(), {},
                                                                 &std::pair<Index, Index>::first)) {
          if (std::ranges::includes(std::span(drops_[drop]).subspan(1), side))
            gains_[drop].score -= shrunk(split, std::ssize(drops_[drop]), with_anchor);
        }
      }
    }
  }

  /// Without the `drop`, both splits have one side of `side` leaves.
  void add_merge(Index drop, Index first, Index second, Index side) {
    const std::int64_t other_side = leaves_ - side - std::ssize(drops_[drop]);
    const auto score = [&](double share) { return (*scorer_)(share, side, other_side); };
    const double either = either_->of(*splits_, first, second);
    if (!is_majority_share(either)) return;
    gains_[drop].score += score(either) - score(all_[first].share) - score(all_[second].share);
    gains_[drop].merges.emplace_back(first, second);
  }

  /// Whether a pair may reach a majority. Of two frequent splits, only the earlier takes the pair.
  bool is_worth_pairing(Index frequent, Index other) const {
    return is_majority_share(all_[frequent].share + all_[other].share) &&
           (frequent < other || all_[other].share <= FrequentSplits::kShare);
  }

  void add_merges() {
    const FrequentSplits by_least(*splits_, frequent_, &Split::least_key, largest_);
    const FrequentSplits by_greatest(*splits_, frequent_, &Split::greatest_key, largest_);
    for (Index id = 0; id < all_.size(); ++id) {
      const Split& split = all_[id];
      if (split.size == 0) continue;
      const auto pair_with = [&](Index frequent) {
        if (!is_worth_pairing(frequent, id)) return;
        const Split& other = all_[frequent];
        const auto drop = drop_of_.find(split.size > other.size ? split.print - other.print
                                                                : other.print - split.print);
        if (drop != drop_of_.end())
          add_merge(drop->second, frequent, id, std::min(split.size, other.size));
      };
      by_least.for_each_near(split.least_key, split.size, pair_with);
      by_greatest.for_each_near(split.greatest_key, split.size, [&](Index frequent) {
        if (all_[frequent].least_key != split.least_key) pair_with(frequent);
      });
    }
  }

  /// When the anchor changes sides, a split's partner is known by the opposite side.
  void add_merges_at_anchor() {
    for (const auto& [drop, print] : anchored_) {
      for (const Index id : frequent_) {
        const Index other = splits_->find(splits_->print_of_all() - print - all_[id].print);
        if (other != kNone && is_worth_pairing(id, other))
          add_merge(drop, id, other, all_[id].size);
      }
    }
  }

  const ShrinkingSplits* splits_;
  const SplitScorer* scorer_;
  EitherShares* either_;
  std::span<const Split> all_;
  std::span<const std::vector<Index>> drops_;
  std::int64_t leaves_;
  std::vector<DropGain> gains_;
  std::vector<Index> frequent_;
  std::vector<Index> majority_;
  CladeMap<Index> drop_of_;
  std::vector<std::pair<Index, Fingerprint>> anchored_;
  Index largest_ = 1;
};

}  // namespace

double EitherShares::of(const ShrinkingSplits& splits, Index first, Index second) {
  Known& known = known_[std::minmax(first, second)];
  const std::size_t trees = splits.trees_with(first).size() + splits.trees_with(second).size();
  if (known.trees != trees) known = {trees, splits.share_of_either(first, second)};
  return known.share;
}

std::vector<DropGain> gains_of_dropping(const ShrinkingSplits& splits, const SplitScorer& scorer,
                                        EitherShares& either) {
  return DropGains(splits, scorer, either).gains();
}

}  // namespace treeatlas
