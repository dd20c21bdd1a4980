#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace treeatlas {

/// Sets `counts[j]` to the number of bits that `words` shares with column j of `columns`, which
/// has a row of `width` words for each of `words`. Both are aligned, and `width` is padded.
void count_common_bits(std::span<const std::uint64_t> words, const std::uint64_t* columns,
                       std::size_t width, std::uint64_t* counts);

struct SiteCounts {
  std::size_t compared = 0;
  std::size_t differing = 0;
};

/// Each sequence is `planes` rows of `words`. Counts the bits that both have in the first plane,
/// and how many of those differ in some other. Needs no alignment or padding.
SiteCounts compare_planes(const std::uint64_t* a, const std::uint64_t* b, std::size_t planes,
                          std::size_t words);

}  // namespace treeatlas
