#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tree/clades.hpp"

namespace treeatlas::bhv {

using Word = std::uint64_t;
inline constexpr std::size_t kWordBits = 64;

constexpr std::size_t words_for(std::size_t bits) { return (bits + kWordBits - 1) / kWordBits; }
constexpr Word bit_of(std::size_t position) { return Word{1} << (position % kWordBits); }

/// Calls `visit` with the position of each bit that is set in word number `index` of a row.
template <typename Visit>
void for_each_bit(Word word, std::size_t index, const Visit& visit) {
  for (; word != 0; word &= word - 1)
    visit(static_cast<Index>(index * kWordBits + std::countr_zero(word)));
}

/// Which splits of two trees cannot be in one tree together.
struct Conflicts {
  /// The splits that only the first tree has, and only the second. The rest of this numbers them by
  /// their places here.
  std::vector<Index> first;
  std::vector<Index> second;
  /// For each of `first`, a bit for each of `second`; and the other way round.
  std::vector<Word> of_first;
  std::vector<Word> of_second;
};

class ConflictFinder {
 public:
  /// Takes time in proportion to the leaves times the unshared splits over 64, plus the conflicts.
  /// Returns, for each split of `b`, the equal split of `a` or `kNone`.
  std::span<const Index> find(const Clades& a, const Clades& b, Conflicts& out);

 private:
  void mark_leaves(const Clades& a, std::span<const Index> splits, std::size_t words);
  void climb(const Clades& b, std::size_t words);

  SplitMatcher matcher_;
  /// For each node, the splits of `a` that hold all of it, and that hold any of it.
  std::vector<Word> all_;
  std::vector<Word> any_;
  /// Those that hold any leaf before, and from, each position of `b`.
  std::vector<Word> before_;
  std::vector<Word> after_;
};

}  // namespace treeatlas::bhv
