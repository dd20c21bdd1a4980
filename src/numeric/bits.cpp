#include "numeric/bits.hpp"

#include <bit>

#include "numeric/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bits.cpp"
#include <hwy/foreach_target.h>  // must come first
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace treeatlas::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void count_common_bits(std::span<const std::uint64_t> words, const std::uint64_t* columns,
                       std::size_t width, std::uint64_t* counts) {
  const hn::CappedTag<std::uint64_t, kLanes<std::uint64_t>> d;
  for (std::size_t j = 0; j < width; j += hn::Lanes(d)) {
    auto count = hn::Zero(d);
    for (std::size_t i = 0; i < words.size(); ++i) {
      const auto common = hn::And(hn::Set(d, words[i]), hn::Load(d, columns + i * width + j));
      count = hn::Add(count, hn::PopulationCount(common));
    }
    hn::Store(count, d, counts + j);
  }
}

SiteCounts compare_planes(const std::uint64_t* a, const std::uint64_t* b, std::size_t planes,
                          std::size_t words) {
  const hn::ScalableTag<std::uint64_t> d;
  const std::size_t whole = words / hn::Lanes(d) * hn::Lanes(d);
  auto compared = hn::Zero(d);
  auto differing = compared;
  for (std::size_t i = 0; i < whole; i += hn::Lanes(d)) {
    auto differ = hn::Zero(d);
    for (std::size_t at = i + words; at < planes * words; at += words)
      differ = hn::Or(differ, hn::Xor(hn::LoadU(d, a + at), hn::LoadU(d, b + at)));
    const auto both = hn::And(hn::LoadU(d, a + i), hn::LoadU(d, b + i));
    compared = hn::Add(compared, hn::PopulationCount(both));
    differing = hn::Add(differing, hn::PopulationCount(hn::And(both, differ)));
  }
  SiteCounts counts{hn::GetLane(hn::SumOfLanes(d, compared)),
                    hn::GetLane(hn::SumOfLanes(d, differing))};
  for (std::size_t i = whole; i < words; ++i) {
    std::uint64_t differ = 0;
    for (std::size_t at = i + words; at < planes * words; at += words) differ |= a[at] ^ b[at];
    counts.compared += static_cast<std::size_t>(std::popcount(a[i] & b[i]));
    counts.differing += static_cast<std::size_t>(std::popcount(a[i] & b[i] & differ));
  }
  return counts;
}

}  // namespace treeatlas::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treeatlas {

HWY_EXPORT(count_common_bits);
HWY_EXPORT(compare_planes);

SiteCounts compare_planes(const std::uint64_t* a, const std::uint64_t* b, std::size_t planes,
                          std::size_t words) {
  return HWY_DYNAMIC_DISPATCH(compare_planes)(a, b, planes, words);
}

void count_common_bits(std::span<const std::uint64_t> words, const std::uint64_t* columns,
                       std::size_t width, std::uint64_t* counts) {
  HWY_DYNAMIC_DISPATCH(count_common_bits)(words, columns, width, counts);
}

}  // namespace treeatlas
#endif
