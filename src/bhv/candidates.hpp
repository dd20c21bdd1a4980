#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <vector>

#include "bhv/conflicts.hpp"
#include "bhv/mean.hpp"

namespace treeatlas::bhv {

/// The heaviest splits of the sample, from which topologies are put together.
class Candidates {
 public:
  Candidates(const Sample& sample, std::span<const double> sums)
      : sample_(&sample),
        words_(words_for(sample.leaf_count())),
        splits_(all_indices(sums.size())) {
    constexpr std::size_t kPerLeaf = 40;
    std::erase_if(splits_, [&](SplitId split) { return sums[split] == 0; });
    std::ranges::stable_sort(splits_, std::greater(), [&](SplitId split) { return sums[split]; });
    splits_.resize(std::min(splits_.size(), kPerLeaf * sample.leaf_count()));
    bits_.resize(splits_.size() * words_);
    for (Index i = 0; i < splits_.size(); ++i) {
      place_of_[splits_[i]] = i;
      for (const Index leaf : sample.leaves_of(splits_[i]))
        bits_[i * words_ + leaf / kWordBits] |= bit_of(leaf);
    }
  }

  /// Takes the splits that every topology from now on must have. Returns whether they changed.
  bool set_fixed(const Point& point) {
    std::vector<Index> fixed;
    for (const Point::Edge& edge : point.edges) {
      if (const auto found = place_of_.find(edge.id); found != place_of_.end())
        fixed.push_back(found->second);
    }
    std::ranges::sort(fixed);
    if (has_fixed_ && fixed == fixed_) return false;
    has_fixed_ = true;
    fixed_ = std::move(fixed);
    group_by_polytomy();
    return true;
  }

  /// The fixed splits and the heaviest that fit.
  std::vector<SplitId> heaviest_topology() const {
    std::vector<Index> chosen = fixed_;
    for (const auto& [node, members] : polytomies_) {
      for (const Index candidate : resolve(members.front(), members)) chosen.push_back(candidate);
    }
    return pick(splits_, chosen);
  }

  /// For each polytomy, the next resolution not yet tried, if any. A resolution starts from one
  /// split and adds the heaviest that fit.
  std::vector<SplitId> next_resolutions() {
    std::vector<Index> chosen;
    for (const auto& [node, members] : polytomies_) {
      for (std::size_t& seed = next_seed_[node]; seed < members.size();) {
        const auto [resolution, is_new] = tried_.insert(resolve(members[seed++], members));
        if (!is_new) continue;
        chosen.insert(chosen.end(), resolution->begin(), resolution->end());
        break;
      }
    }
    return pick(splits_, chosen);
  }

 private:
  enum class Relation : std::uint8_t { kApart, kInside, kAround, kConflict };

  Relation relation(Index a, Index b) const {
    Word both = 0;
    Word only_a = 0;
    Word only_b = 0;
    for (std::size_t w = 0; w < words_; ++w) {
      const Word x = bits_[a * words_ + w];
      const Word y = bits_[b * words_ + w];
      both |= x & y;
      only_a |= x & ~y;
      only_b |= y & ~x;
    }
    if (both == 0) return Relation::kApart;
    if (only_a == 0) return Relation::kInside;
    return only_b == 0 ? Relation::kAround : Relation::kConflict;
  }

  std::size_t size_of(Index candidate) const {
    return sample_->leaves_of(splits_[candidate]).size();
  }

  /// A split that fits the fixed ones resolves the node of the smallest that it is inside.
  void group_by_polytomy() {
    polytomies_.clear();
    tried_.clear();
    next_seed_.clear();
    for (Index candidate = 0; candidate < splits_.size(); ++candidate) {
      Index node = kNone;
      const bool fits = std::ranges::all_of(fixed_, [&](Index other) {
        const Relation found = relation(candidate, other);
        if (found == Relation::kInside && (node == kNone || size_of(other) < size_of(node)))
          node = other;
        return found != Relation::kConflict && other != candidate;
      });
      if (fits) polytomies_[node].push_back(candidate);
    }
  }

  std::vector<Index> resolve(Index seed, std::span<const Index> members) const {
    std::vector<Index> chosen{seed};
    for (const Index candidate : members) {
      const auto clashes = [&](Index other) {
        return other == candidate || relation(candidate, other) == Relation::kConflict;
      };
      if (std::ranges::none_of(chosen, clashes)) chosen.push_back(candidate);
    }
    std::ranges::sort(chosen);
    return chosen;
  }

  const Sample* sample_;
  std::size_t words_;
  /// Heaviest first; the rest of this class numbers splits by their places here.
  std::vector<SplitId> splits_;
  std::map<SplitId, Index> place_of_;
  std::vector<Word> bits_;
  std::vector<Index> fixed_;
  bool has_fixed_ = false;

  std::map<Index, std::vector<Index>> polytomies_;
  std::map<Index, std::size_t> next_seed_;
  std::set<std::vector<Index>> tried_;
};

}  // namespace treeatlas::bhv
