#include "numeric/overlaps.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "overlaps.cpp"
#include <hwy/foreach_target.h>  // must come first
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace treeatlas::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Wide = hn::CappedTag<Cost, kLanes<Cost>>;
using Narrow = hn::Rebind<Overlap, Wide>;

void sum_rows(const Overlap* table, std::span<const Index> parts, std::size_t width, Overlap* out) {
  const hn::CappedTag<Overlap, kLanes<Cost>> d;
  const Overlap* sum = table + parts.front() * width;
  for (const Index part : parts.subspan(1)) {
    const Overlap* const row = table + part * width;
    for (std::size_t j = 0; j < width; j += hn::Lanes(d)) {
      hn::Store(hn::Add(hn::Load(d, sum + j), hn::Load(d, row + j)), d, out + j);
    }
    sum = out;
  }
}

std::size_t choose_costs(const Overlap* overlaps, Index size, const Index* sizes,
                         CompatibleCosts costs, std::size_t width, Cost* out, Index* conflicts) {
  constexpr std::size_t kWord = 64;
  const Wide d;
  std::size_t count = 0;
  // Returns a bit for each conflict in the vector of columns from j.
  const auto choose = [=](std::size_t j) HWY_ATTR {
    const auto overlap = hn::PromoteTo(d, hn::Load(Narrow(), overlaps + j));
    const auto disjoint = hn::Eq(overlap, hn::Zero(d));
    const auto nested = hn::Eq(overlap, hn::Min(hn::Set(d, size), hn::Load(d, sizes + j)));
    hn::Store(hn::IfThenElse(disjoint, hn::Load(d, costs.if_disjoint + j),
                             hn::Load(d, costs.if_nested + j)),
              d, out + j);
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(d, hn::Not(hn::Or(disjoint, nested)), bits.data());
    return std::uint64_t{bits[0]} | std::uint64_t{bits[1]} << 8U;
  };
  for (std::size_t first = 0; first < width; first += kWord) {
    std::uint64_t conflicting = 0;
    if (first + kWord <= width) {  // a loop of known length, which unrolls
      for (std::size_t j = 0; j < kWord; j += hn::Lanes(d)) conflicting |= choose(first + j) << j;
    } else {
      for (std::size_t j = first; j < width; j += hn::Lanes(d))
        conflicting |= choose(j) << (j - first);
    }
    for (; conflicting != 0; conflicting &= conflicting - 1) {
      conflicts[count++] =
          static_cast<Index>(first + hwy::Num0BitsBelowLS1Bit_Nonzero64(conflicting));
    }
  }
  return count;
}

void transpose(std::span<const Cost* const> rows, std::size_t columns, Cost* out,
               std::size_t stride) {
#if HWY_TARGET == HWY_SCALAR
  for (std::size_t j = 0; j < columns; ++j) {
    for (std::size_t i = 0; i < rows.size(); ++i) out[j * stride + i] = rows[i][j];
  }
#else
  // Each block of four lanes takes four rows, and is transposed on its own. The columns go in
  // strips, so that the rows being written stay in the nearest cache.
  constexpr std::size_t kRows = HWY_HAVE_SCALABLE != 0 ? 4 : HWY_MIN(8, HWY_LANES(Cost));
  constexpr std::size_t kStrip = 64;
  const hn::FixedTag<Cost, kRows> d;
  const hn::Full128<Cost> block;
  for (std::size_t first = 0; first < columns; first += kStrip) {
    for (std::size_t i = 0; i < rows.size(); i += kRows) {
      std::array<const Cost*, kRows> from;
      std::copy_n(rows.data() + i, kRows, from.begin());
      for (std::size_t j = first; j < std::min(first + kStrip, columns); j += 4) {
        const auto load = [&](std::size_t k) HWY_ATTR {
#if HWY_MAX_BYTES > 16 && !HWY_HAVE_SCALABLE
          return hn::Combine(d, hn::Load(block, from[k + 4] + j), hn::Load(block, from[k] + j));
#else
          return hn::Load(block, from[k] + j);
#endif
        };
        const auto even_low = hn::InterleaveLower(d, load(0), load(2));
        const auto even_high = hn::InterleaveUpper(d, load(0), load(2));
        const auto odd_low = hn::InterleaveLower(d, load(1), load(3));
        const auto odd_high = hn::InterleaveUpper(d, load(1), load(3));
        Cost* const to = out + j * stride + i;
        hn::Store(hn::InterleaveLower(d, even_low, odd_low), d, to);
        hn::Store(hn::InterleaveUpper(d, even_low, odd_low), d, to + stride);
        hn::Store(hn::InterleaveLower(d, even_high, odd_high), d, to + 2 * stride);
        hn::Store(hn::InterleaveUpper(d, even_high, odd_high), d, to + 3 * stride);
      }
    }
  }
#endif
}

}  // namespace treeatlas::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treeatlas {

HWY_EXPORT(sum_rows);
HWY_EXPORT(choose_costs);
HWY_EXPORT(transpose);

void sum_rows(const Overlap* table, std::span<const Index> parts, std::size_t width, Overlap* out) {
  HWY_DYNAMIC_DISPATCH(sum_rows)(table, parts, width, out);
}

std::size_t choose_costs(const Overlap* overlaps, Index size, const Index* sizes,
                         CompatibleCosts costs, std::size_t width, Cost* out, Index* conflicts) {
  return HWY_DYNAMIC_DISPATCH(choose_costs)(overlaps, size, sizes, costs, width, out, conflicts);
}

void transpose(std::span<const Cost* const> rows, std::size_t columns, Cost* out,
               std::size_t stride) {
  HWY_DYNAMIC_DISPATCH(transpose)(rows, columns, out, stride);
}

}  // namespace treeatlas
#endif
