#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>

#include "treeatlas/base/random.hpp"

namespace treeatlas {

/// A 128-bit name for a set: the sum of its members' pseudo-random names. Splits, nodes and
/// topologies are compared by fingerprint, in constant time and space. Among a billion sets the
/// chance that any two unequal ones share a fingerprint is below 1e-20.
struct Fingerprint {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  static constexpr Fingerprint of_leaf(std::uint64_t leaf) {
    return Fingerprint{mix_bits(2 * leaf), mix_bits(2 * leaf + 1)}.as_member();
  }
  /// The name of this set as a member of another.
  constexpr Fingerprint as_member() const {
    const std::uint64_t first = mix_bits(low + mix_bits(high));
    return {first, mix_bits(high + first)};
  }

  constexpr Fingerprint& operator+=(Fingerprint other) {
    low += other.low;
    high += other.high;
    return *this;
  }
  constexpr Fingerprint operator-(Fingerprint other) const {
    return {low - other.low, high - other.high};
  }
  auto operator<=>(const Fingerprint&) const = default;

  struct Hash {
    using is_avalanching = void;
    std::size_t operator()(Fingerprint print) const { return print.low; }
  };
};

}  // namespace treeatlas
