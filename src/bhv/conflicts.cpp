#include "bhv/conflicts.hpp"

#include <algorithm>
#include <numeric>

namespace treeatlas::bhv {

/// Leaves `all_` with the `splits` that hold each leaf.
void ConflictFinder::mark_leaves(const Clades& a, std::span<const Index> splits,
                                 std::size_t words) {
  const std::size_t leaves = a.leaf_count();
  all_.assign(2 * leaves * words, 0);
  for (std::size_t i = 0; i < splits.size(); ++i)
    all_[(leaves + splits[i]) * words + i / kWordBits] = bit_of(i);
  for (std::size_t clade = a.split_count(); clade-- > 0;) {
    const Word* const above = &all_[(leaves + clade) * words];
    for (const Index child : a.children_of(a.clades[clade])) {
      for (std::size_t w = 0; w < words; ++w) all_[child * words + w] |= above[w];
    }
  }
}

void ConflictFinder::climb(const Clades& b, std::size_t words) {
  const std::size_t leaves = b.leaf_count();
  any_ = all_;
  before_.resize((leaves + 1) * words);
  after_.resize(before_.size());
  for (std::size_t w = 0; w < words; ++w) {
    Word before = 0;
    Word after = 0;
    for (std::size_t i = 0; i < leaves; ++i) {
      before_[i * words + w] = before;
      before |= all_[b.order[i] * words + w];
      after |= all_[b.order[leaves - 1 - i] * words + w];
      after_[(leaves - 1 - i) * words + w] = after;
    }
  }
  for (std::size_t clade = 0; clade < b.split_count(); ++clade) {
    for (std::size_t w = 0; w < words; ++w) {
      Word all = ~Word{0};
      Word any = 0;
      for (const Index child : b.children_of(b.clades[clade])) {
        all &= all_[child * words + w];
        any |= any_[child * words + w];
      }
      all_[(leaves + clade) * words + w] = all;
      any_[(leaves + clade) * words + w] = any;
    }
  }
}

std::span<const Index> ConflictFinder::find(const Clades& a, const Clades& b, Conflicts& out) {
  const std::span<const Index> equal = matcher_.match(a, b);
  out.first.resize(a.split_count());
  std::iota(out.first.begin(), out.first.end(), 0);
  out.second.clear();
  for (Index split = 0; split < equal.size(); ++split) {
    if (equal[split] == kNone) {
      out.second.push_back(split);
    } else {
      out.first[equal[split]] = kNone;
    }
  }
  std::erase(out.first, kNone);
  const std::size_t words = words_for(out.first.size());
  const std::size_t other_words = words_for(out.second.size());
  out.of_first.assign(out.first.size() * other_words, 0);
  out.of_second.resize(out.second.size() * words);
  if (out.of_second.empty()) return equal;

  mark_leaves(a, out.first, words);
  climb(b, words);
  // A split conflicts with a clade if it holds some of it but not all, and something outside it.
  for (std::size_t i = 0; i < out.second.size(); ++i) {
    const Clade& clade = b.clades[out.second[i]];
    const std::size_t node = (b.leaf_count() + out.second[i]) * words;
    for (std::size_t w = 0; w < words; ++w) {
      const Word outside = before_[clade.begin * words + w] | after_[clade.end * words + w];
      const Word conflicting = out.of_second[i * words + w] =
          any_[node + w] & ~all_[node + w] & outside;
      for_each_bit(conflicting, w,
                   [&](Index j) { out.of_first[j * other_words + i / kWordBits] |= bit_of(i); });
    }
  }
  return equal;
}

}  // namespace treeatlas::bhv
