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
using Signed = hn::RebindToSigned<Wide>;
using Narrow = hn::Rebind<Overlap, Wide>;

void mark_intervals(std::span<const Index> positions, const Index* begins, const Index* ends,
                    std::size_t width, Overlap* out) {
  const Signed d;
  for (const Index position : positions) {
    const auto here = hn::Set(d, static_cast<std::int32_t>(position));
    for (std::size_t j = 0; j < width; j += hn::Lanes(d)) {
      const auto before = hn::Lt(here, hn::BitCast(d, hn::Load(Wide(), begins + j)));
      const auto within = hn::Lt(here, hn::BitCast(d, hn::Load(Wide(), ends + j)));
      const auto marks = hn::IfThenElseZero(hn::AndNot(before, within), hn::Set(d, 1));
      hn::Store(hn::DemoteTo(Narrow(), marks), Narrow(), out + j);
    }
    out += width;
  }
}

void sum_rows(const Overlap* table, std::span<const Index> parts, std::size_t width, Overlap* out) {
  const Narrow d;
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
  for (std::size_t first = 0; first < width; first += kWord) {
    std::uint64_t conflicting = 0;
    for (std::size_t j = first; j < std::min(width, first + kWord); j += hn::Lanes(d)) {
      const auto overlap = hn::PromoteTo(d, hn::Load(Narrow(), overlaps + j));
      const auto disjoint = hn::Eq(overlap, hn::Zero(d));
      const auto nested = hn::Eq(overlap, hn::Min(hn::Set(d, size), hn::Load(d, sizes + j)));
      hn::Store(hn::IfThenElse(disjoint, hn::Load(d, costs.if_disjoint + j),
                               hn::Load(d, costs.if_nested + j)),
                d, out + j);
      std::array<std::uint8_t, 8> bits{};
      hn::StoreMaskBits(d, hn::Not(hn::Or(disjoint, nested)), bits.data());
      conflicting |= (std::uint64_t{bits[0]} | std::uint64_t{bits[1]} << 8U) << (j - first);
    }
    for (; conflicting != 0; conflicting &= conflicting - 1) {
      conflicts[count++] =
          static_cast<Index>(first + hwy::Num0BitsBelowLS1Bit_Nonzero64(conflicting));
    }
  }
  return count;
}

}  // namespace treeatlas::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treeatlas {

HWY_EXPORT(mark_intervals);
HWY_EXPORT(sum_rows);
HWY_EXPORT(choose_costs);

void mark_intervals(std::span<const Index> positions, const Index* begins, const Index* ends,
                    std::size_t width, Overlap* out) {
  HWY_DYNAMIC_DISPATCH(mark_intervals)(positions, begins, ends, width, out);
}

void sum_rows(const Overlap* table, std::span<const Index> parts, std::size_t width, Overlap* out) {
  HWY_DYNAMIC_DISPATCH(sum_rows)(table, parts, width, out);
}

std::size_t choose_costs(const Overlap* overlaps, Index size, const Index* sizes,
                         CompatibleCosts costs, std::size_t width, Cost* out, Index* conflicts) {
  return HWY_DYNAMIC_DISPATCH(choose_costs)(overlaps, size, sizes, costs, width, out, conflicts);
}

}  // namespace treeatlas
#endif
