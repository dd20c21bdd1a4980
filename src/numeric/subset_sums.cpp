#include "numeric/subset_sums.hpp"

#include "numeric/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "subset_sums.cpp"
#include <hwy/foreach_target.h>  // must come first
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace treeatlas::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void add_subsets(std::span<const Strip, kStripsPerPass> strips, const std::uint32_t* members,
                 std::span<Strip> sums) {
  constexpr std::size_t kEntries = std::size_t{1} << kStripsPerTable;
  const hn::CappedTag<double, kLanes<double>> d;
  alignas(kVectorBytes) std::array<std::array<Strip, kEntries>, kTablesPerPass> tables;
  for (std::size_t t = 0; t < kTablesPerPass; ++t) {
    std::array<Strip, kEntries>& table = tables[t];
    table[0] = {};
    for (std::size_t bit = 0, filled = 1; bit < kStripsPerTable; ++bit, filled *= 2) {
      const Strip strip = strips[t * kStripsPerTable + bit];
      for (std::size_t entry = 0; entry < filled; ++entry) {
        for (std::size_t i = 0; i < kStrip; i += hn::Lanes(d)) {
          hn::Store(hn::Add(hn::Load(d, &table[entry][i]), hn::LoadU(d, &strip[i])), d,
                    &table[filled + entry][i]);
        }
      }
    }
  }
  for (Strip& sum : sums) {
    const std::size_t bits = *members++;
    for (std::size_t i = 0; i < kStrip; i += hn::Lanes(d)) {
      auto total = hn::LoadU(d, &sum[i]);
      for (std::size_t t = 0; t < kTablesPerPass; ++t)
        total =
            hn::Add(total, hn::Load(d, &tables[t][(bits >> (t * kStripsPerTable)) % kEntries][i]));
      hn::StoreU(total, d, &sum[i]);
    }
  }
}

}  // namespace treeatlas::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treeatlas {

HWY_EXPORT(add_subsets);

void add_subsets(std::span<const Strip, kStripsPerPass> strips, const std::uint32_t* members,
                 std::span<Strip> sums) {
  HWY_DYNAMIC_DISPATCH(add_subsets)(strips, members, sums);
}

}  // namespace treeatlas
#endif
