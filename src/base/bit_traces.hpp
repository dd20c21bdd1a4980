#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace treeatlas {

/// For each of some events, such as a tree having a split, the steps of a chain at which it holds.
struct BitTraces {
  static constexpr std::size_t kWordBits = 64;

  std::size_t steps = 0;
  /// Step i is bit `i % kWordBits` of word `i / kWordBits`. The bits after the last step are 0.
  std::vector<std::vector<std::uint64_t>> events;
};

}  // namespace treeatlas
