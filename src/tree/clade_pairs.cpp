#include "tree/clade_pairs.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

namespace treeatlas {
namespace {

constexpr unsigned kFilterWordBits = 64;
/// With these, about one candidate in fifty passes the filter by chance.
constexpr std::size_t kFilterBitsPerClade = 32;

}  // namespace

CladePairs::CladePairs(std::span<const Entry> clades)
    : clades_(clades), filed_(all_indices(clades.size())), candidates_(clades.size()) {
  const std::size_t bits = std::bit_ceil(kFilterBitsPerClade * clades.size() + kFilterWordBits);
  filter_.resize(bits / kFilterWordBits);
  shift_ = kFilterWordBits - static_cast<unsigned>(std::countr_zero(bits));
  std::ranges::sort(filed_, {}, [&](Index clade) {
    return std::tuple(clades[clade].first_leaf, clades[clade].leaves, clades[clade].print.low);
  });
  number_of_.reserve(clades.size());
  lows_.reserve(clades.size());
  std::pair<Index, Index> smaller{0, 0};
  for (Index place = 0; place < filed_.size(); ++place) {
    const Entry& clade = clades[filed_[place]];
    if (clade.first_leaf != clades[filed_[smaller.first]].first_leaf) smaller = {place, place};
    if (clade.leaves != clades[filed_[smaller.second]].leaves) smaller.second = place;
    candidates_[filed_[place]] = smaller;
    number_of_.emplace(clade.print, filed_[place]);
    lows_.push_back(clade.print.low);
    const std::uint64_t bit = clade.print.low >> shift_;
    filter_[bit / kFilterWordBits] |= std::uint64_t{1} << (bit % kFilterWordBits);
  }
}

void CladePairs::find(Index clade, std::vector<std::pair<Index, Index>>& pairs) const {
  pairs.clear();
  const Fingerprint whole = clades_[clade].print;
  const auto [begin, end] = candidates_[clade];
  const std::span<const std::uint64_t> filter = filter_;
  const std::span<const std::uint64_t> lows = lows_;
  const unsigned shift = shift_;
  for (Index place = begin; place < end; ++place) {
    const std::uint64_t bit = (whole.low - lows[place]) >> shift;
    if (((filter[bit / kFilterWordBits] >> (bit % kFilterWordBits)) & 1U) == 0) [[likely]]
      continue;
    const auto rest = number_of_.find(whole - clades_[filed_[place]].print);
    if (rest != number_of_.end()) pairs.emplace_back(filed_[place], rest->second);
  }
}

}  // namespace treeatlas
