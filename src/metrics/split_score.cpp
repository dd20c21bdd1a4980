#include "metrics/split_score.hpp"

#include <cmath>

namespace treeatlas {

FixedLogs::FixedLogs(Index most) : logs_(std::size_t{most} + 1) {
  constexpr int kUsableBits = 60;
  const std::uint64_t largest = std::uint64_t{most} * std::bit_width(most);
  const int bits = kUsableBits - static_cast<int>(std::bit_width(largest));
  unit_ = std::ldexp(1.0, -bits);
  for (std::size_t prime = 2; prime <= most; ++prime) {
    if (logs_[prime] != 0) continue;
    const Units log = std::llround(std::ldexp(std::log2(static_cast<long double>(prime)), bits));
    for (std::size_t power = prime; power <= most; power *= prime) {
      for (std::size_t value = power; value <= most; value += power) logs_[value] += log;
    }
  }
}

}  // namespace treeatlas
