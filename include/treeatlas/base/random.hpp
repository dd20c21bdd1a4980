#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

inline constexpr std::uint64_t kDefaultSeed = 1;

/// The SplitMix64 output function (Steele, Lea & Flood 2014): a bijection that scatters bits.
constexpr std::uint64_t mix_bits(std::uint64_t x) {
  x += 0x9e3779b97f4a7c15U;
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9U;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebU;
  return x ^ (x >> 31U);
}

/// Random numbers fixed by (seed, replicate) on every platform, whichever thread draws them.
/// Also a uniform random bit generator for Boost's distributions.
class RandomStream {
 public:
  using result_type = std::uint64_t;

  RandomStream(std::uint64_t seed, std::uint64_t replicate)
      : key_(mix_bits(mix_bits(seed) + replicate)) {}

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return UINT64_MAX; }
  result_type operator()() { return mix_bits(key_ ^ mix_bits(drawn_++)); }

  /// Uniform on 0 to `count - 1`.
  std::size_t below(std::size_t count);
  /// Uniform on [0, 1).
  double uniform();
  /// A position, with a chance in proportion to its weight. Some weight is above 0.
  std::size_t weighted(std::span<const double> weights);

  /// Of 0 to `count - 1`, a uniform choice of `most`, or all of them, in increasing order.
  std::vector<Index> sample(std::size_t count, std::size_t most);

  template <typename T>
  void shuffle(std::span<T> items) {
    for (std::size_t left = items.size(); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }

 private:
  std::uint64_t key_;
  std::uint64_t drawn_ = 0;
};

}  // namespace treeatlas
