#include "numeric/differences.hpp"

#include <algorithm>
#include <array>
#include <cassert>

#include "numeric/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "differences.cpp"
#include <hwy/foreach_target.h>  // must come first
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace treeatlas::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// One row meets this many columns at a time, and their sums stay in registers.
constexpr std::size_t kColumns = 4;
/// The part of each vector that is worked on at a time, so that a tile's stay in the cache.
constexpr std::size_t kPieceBytes = 4096;

/// `add(difference, sum)` adds one vector of differences to a vector of `SumTag`.
template <typename SumTag, typename T, typename Add>
HWY_INLINE void add_up(const VectorPairs<T>& pairs, std::size_t piece, std::span<double> sums,
                       const Add& add) {
  const hn::CappedTag<T, kLanes<T>> d;
  const SumTag wide;
  const std::size_t cols = pairs.cols.size();
  for (std::size_t begin = 0; begin < pairs.length; begin += piece) {
    const std::size_t end = std::min(pairs.length, begin + piece);
    for (std::size_t col = 0; col < cols; col += kColumns) {
      std::array<const T*, kColumns> b{};
      for (std::size_t k = 0; k < kColumns; ++k) b[k] = pairs.cols[std::min(col + k, cols - 1)];
      const std::size_t rows =
          std::min(pairs.rows.size(), pairs.upper_only ? col + kColumns : SIZE_MAX);
      for (std::size_t row = 0; row < rows; ++row) {
        const T* const a = pairs.rows[row];
        auto s0 = hn::Zero(wide);
        auto s1 = s0;
        auto s2 = s0;
        auto s3 = s0;
        for (std::size_t i = begin; i < end; i += hn::Lanes(d)) {
          const auto x = hn::Load(d, a + i);
          s0 = add(hn::Sub(x, hn::Load(d, b[0] + i)), s0);
          s1 = add(hn::Sub(x, hn::Load(d, b[1] + i)), s1);
          s2 = add(hn::Sub(x, hn::Load(d, b[2] + i)), s2);
          s3 = add(hn::Sub(x, hn::Load(d, b[3] + i)), s3);
        }
        const auto total = [&](auto sum)
                               HWY_ATTR { return hn::GetLane(hn::SumOfLanes(wide, sum)); };
        const std::array totals{total(s0), total(s1), total(s2), total(s3)};
        for (std::size_t k = 0; k < std::min(kColumns, cols - col); ++k) {
          sums[row * cols + col + k] += totals[k];
        }
      }
    }
  }
}

using Doubles = hn::CappedTag<double, kLanes<double>>;

}  // namespace

void add_squared_counts(const VectorPairs<std::int16_t>& pairs, std::size_t largest,
                        std::span<double> sums) {
  using Wide = hn::CappedTag<std::int32_t, kLanes<std::int32_t>>;
  constexpr std::size_t kStep = kLanes<std::int16_t>;
  const std::size_t most_without_overflow = INT32_MAX / (largest * largest + 1) / kStep * kStep;
  add_up<Wide>(pairs, std::min(kPieceBytes / sizeof(std::int16_t), most_without_overflow), sums,
               [](auto difference, auto sum) HWY_ATTR {
                 auto rest = hn::Zero(Wide());
                 sum = hn::ReorderWidenMulAccumulate(Wide(), difference, difference, sum, rest);
                 return hn::Add(sum, rest);
               });
}

void add_squared_reals(const VectorPairs<double>& pairs, std::span<double> sums) {
  add_up<Doubles>(pairs, kPieceBytes / sizeof(double), sums,
                  [](auto difference, auto sum)
                      HWY_ATTR { return hn::MulAdd(difference, difference, sum); });
}

void add_absolute_reals(const VectorPairs<double>& pairs, std::span<double> sums) {
  add_up<Doubles>(pairs, kPieceBytes / sizeof(double), sums,
                  [](auto difference, auto sum)
                      HWY_ATTR { return hn::Add(hn::Abs(difference), sum); });
}

}  // namespace treeatlas::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treeatlas {

HWY_EXPORT(add_squared_counts);
HWY_EXPORT(add_squared_reals);
HWY_EXPORT(add_absolute_reals);

void add_squared_differences(const VectorPairs<std::int16_t>& pairs, std::size_t largest_difference,
                             std::span<double> sums) {
  assert(largest_difference <= kLargestCountDifference);
  HWY_DYNAMIC_DISPATCH(add_squared_counts)(pairs, largest_difference, sums);
}

void add_squared_differences(const VectorPairs<double>& pairs, std::span<double> sums) {
  HWY_DYNAMIC_DISPATCH(add_squared_reals)(pairs, sums);
}

void add_absolute_differences(const VectorPairs<double>& pairs, std::span<double> sums) {
  HWY_DYNAMIC_DISPATCH(add_absolute_reals)(pairs, sums);
}

}  // namespace treeatlas
#endif
