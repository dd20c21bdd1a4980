#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace treeatlas {

/// Sets `counts[j]` to the number of bits that `words` shares with column j of `columns`, which
/// has a row of `width` words for each of `words`. Both are aligned, and `width` is padded.
void count_common_bits(std::span<const std::uint64_t> words, const std::uint64_t* columns,
                       std::size_t width, std::uint64_t* counts);

}  // namespace treeatlas
