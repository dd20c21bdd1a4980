#include "treeatlas/numeric/bits.hpp"

#include "treeatlas/numeric/simd.hpp"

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

}  // namespace treeatlas::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treeatlas {

HWY_EXPORT(count_common_bits);

void count_common_bits(std::span<const std::uint64_t> words, const std::uint64_t* columns,
                       std::size_t width, std::uint64_t* counts) {
  HWY_DYNAMIC_DISPATCH(count_common_bits)(words, columns, width, counts);
}

}  // namespace treeatlas
#endif
