#pragma once

// Looks at text eight bytes at a time, in an ordinary integer. Names and numbers are too short to
// repay the call of a SIMD kernel, and a loop over their bytes ends where the processor cannot
// foresee.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace treeatlas {

/// Eight bytes of text, with the first in the lowest bits.
using TextWord = std::uint64_t;
inline constexpr std::size_t kTextWordBytes = sizeof(TextWord);

constexpr TextWord eight_of(unsigned char byte) { return TextWord{0x0101010101010101U} * byte; }

/// Bytes from `end` on count as 0.
inline TextWord text_word_at(const char* at, const char* end) {
  TextWord word = 0;
  if (end - at >= std::ptrdiff_t{kTextWordBytes}) [[likely]] {
    std::memcpy(&word, at, kTextWordBytes);
    return std::endian::native == std::endian::little ? word : std::byteswap(word);
  }
  while (end != at) word = word << 8U | static_cast<unsigned char>(*--end);
  return word;
}

/// How many bytes come before the first that is not 0.
constexpr std::size_t leading_zero_bytes(TextWord word) {
  return static_cast<std::size_t>(std::countr_zero(word)) / 8;
}

/// A word whose first byte other than 0 is where `word` first has the `byte`.
constexpr TextWord mark_first(TextWord word, unsigned char byte) {
  const TextWord differences = word ^ eight_of(byte);
  return (differences - eight_of(1)) & ~differences & eight_of(0x80);
}

}  // namespace treeatlas
