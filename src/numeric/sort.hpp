#pragma once

#include <bit>
#include <cstdint>
#include <span>

namespace treeatlas {

/// Sorts by `key`, which is not negative, and then by `value`.
inline std::uint64_t sort_key(float key, std::uint32_t value) {
  return std::uint64_t{std::bit_cast<std::uint32_t>(key + 0.0F)} << 32U | value;
}
constexpr std::uint32_t key_bits(std::uint64_t packed) { return packed >> 32U; }
constexpr std::uint32_t value_bits(std::uint64_t packed) { return packed & UINT32_MAX; }

/// In increasing order, by vectorised quicksort.
void sort_keys(std::span<std::uint64_t> keys);

}  // namespace treeatlas
