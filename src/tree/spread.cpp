#include "tree/spread.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

#include "numeric/sort.hpp"

namespace treeatlas {
namespace {

constexpr double kMass = 0.95;

std::vector<double> sorted_copy(std::span<const double> values) {
  // With these bits flipped, doubles sort as whole numbers do.
  constexpr std::uint64_t kSign = std::uint64_t{1} << 63U;
  std::vector<std::uint64_t> keys(values.size());
  std::ranges::transform(values, keys.begin(), [](double value) {
    const auto bits = std::bit_cast<std::uint64_t>(value);
    return (bits & kSign) != 0 ? ~bits : bits | kSign;
  });
  sort_keys(keys);
  std::vector<double> sorted(values.size());
  std::ranges::transform(keys, sorted.begin(), [](std::uint64_t key) {
    return std::bit_cast<double>((key & kSign) != 0 ? key ^ kSign : ~key);
  });
  return sorted;
}

/// `below(i)` is the weight of the first i values, and the interval is to hold `mass`.
template <typename Below>
Spread spread_of_sorted(std::span<const double> sorted, const Below& below, double mass,
                        double sum) {
  const double total = below(sorted.size());
  const double rounding = 1e-12 * total;
  Spread spread{.mean = std::clamp(sum / total, sorted.front(), sorted.back()),
                .range = {sorted.front(), sorted.back()}};
  std::size_t middle = 0;
  while (below(middle + 1) < total / 2 - rounding) ++middle;
  const bool is_even = below(middle + 1) <= total / 2 + rounding;
  spread.median = std::midpoint(sorted[middle], sorted[is_even ? middle + 1 : middle]);
  for (std::size_t low = 0, high = 0; total - below(low) >= mass - rounding; ++low) {
    while (below(high + 1) - below(low) < mass - rounding) ++high;
    if (low == 0 || sorted[high] - sorted[low] < spread.hpd[1] - spread.hpd[0])
      spread.hpd = {sorted[low], sorted[high]};
  }
  return spread;
}

}  // namespace

Spread spread_of(std::span<const double> values, std::span<const double> weights) {
  if (values.empty()) return {};
  if (weights.empty()) {
    const auto below = [](std::size_t count) { return static_cast<double>(count); };
    return spread_of_sorted(sorted_copy(values), below, std::round(kMass * below(values.size())),
                            std::accumulate(values.begin(), values.end(), 0.0));
  }
  std::vector<Index> order = all_indices(values.size());
  std::ranges::stable_sort(order, {}, [&](Index i) { return values[i]; });
  std::vector<double> sorted;
  std::vector<double> below{0};
  for (const Index i : order) {
    sorted.push_back(values[i]);
    below.push_back(below.back() + weights[i]);
  }
  return spread_of_sorted(
      sorted, [&](std::size_t count) { return below[count]; }, kMass * below.back(),
      std::inner_product(values.begin(), values.end(), weights.begin(), 0.0));
}

}  // namespace treeatlas
