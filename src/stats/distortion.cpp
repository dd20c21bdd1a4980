#include "stats/distortion.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "numeric/layout.hpp"
#include "numeric/sort.hpp"
#include "stats/descriptive.hpp"
#include "treeatlas/base/random.hpp"

namespace treeatlas {
namespace {

/// Counts how many of the ranks added so far are above a given one: a tree of prefix sums that is
/// 16 wide, so that each level is one row of additions.
class RankCounts {
 public:
  explicit RankCounts(std::uint32_t ranks) {
    for (std::size_t size = ranks; size > 1; size = levels_.back().size())
      levels_.emplace_back((size + kWidth - 1) / kWidth);
  }

  std::size_t add_and_count_above(std::uint32_t rank) {
    std::size_t above = 0;
    for (std::vector<Node>& level : levels_) {
      Node& node = level[rank / kWidth];
      const auto digit = static_cast<std::int32_t>(rank % kWidth);
      above += static_cast<std::size_t>(node[rank % kWidth]);
      for (std::int32_t i = 0; i < std::int32_t{kWidth}; ++i) node[i] += i < digit ? 1 : 0;
      rank /= kWidth;
    }
    return above;
  }

 private:
  static constexpr std::uint32_t kWidth = 16;
  using Node = std::array<std::int32_t, kWidth>;

  std::vector<std::vector<Node>> levels_;
};

/// The number of pairs among sorted `keys` that are equal once shifted right.
double tied_pairs(std::span<const std::uint64_t> keys, unsigned shift) {
  std::size_t pairs = 0;
  for (std::size_t i = 1, run = 0; i < keys.size(); ++i) {
    run = keys[i] >> shift == keys[i - 1] >> shift ? run + 1 : 0;
    pairs += run;
  }
  return static_cast<double>(pairs);
}

double distance_on(const Matrix& axes, std::size_t dimensions, Index a, Index b) {
  double square = 0;
  for (std::size_t k = 0; k < dimensions; ++k) square += std::pow(axes(k, a) - axes(k, b), 2);
  return std::sqrt(square);
}

/// Over the largest, which is returned; what is 0 but for rounding becomes 0.
double narrow(std::span<const double> values, std::vector<float>& out) {
  constexpr double kNoise = 1e-9;
  const double unit = values.empty() ? 0 : std::ranges::max(values);
  for (const double value : values)
    out.push_back(value > kNoise * unit ? static_cast<float>(value / unit) : 0);
  return unit;
}

}  // namespace

Kendall::Kendall(std::span<const float> first) : ranks_(first.size()) {
  std::vector<std::uint64_t> keys(first.size());
  for (std::uint32_t i = 0; i < keys.size(); ++i) keys[i] = sort_key(first[i], i);
  sort_keys(keys);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (i == 0 || key_bits(keys[i]) != key_bits(keys[i - 1])) ++levels_;
    ranks_[value_bits(keys[i])] = levels_ - 1;
  }
  tied_pairs_ = tied_pairs(keys, 32);
}

double Kendall::with(std::span<const float> second) const {
  std::vector<std::uint64_t> keys(second.size());
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = sort_key(second[i], ranks_[i]);
  sort_keys(keys);
  RankCounts counts(levels_);
  std::size_t discordant = 0;
  for (const std::uint64_t key : keys) discordant += counts.add_and_count_above(value_bits(key));
  const auto size = static_cast<double>(keys.size());
  const double pairs = size * (size - 1) / 2;
  const double tied_in_second = tied_pairs(keys, 32);
  const double untied = pairs - tied_pairs_ - tied_in_second + tied_pairs(keys, 0);
  const double most = std::sqrt((pairs - tied_pairs_) * (pairs - tied_in_second));
  return most > 0 ? (untied - 2 * static_cast<double>(discordant)) / most : kNA;
}

PairSample::PairSample(const Matrix& distances, std::uint64_t seed, std::size_t most)
    : is_whole_(distances.rows() * (distances.rows() - 1) / 2 <= most) {
  const auto size = static_cast<Index>(distances.rows());
  RandomStream random(seed, 0);
  for (Index a = 0; is_whole_ && a < size; ++a) {
    for (Index b = 0; b < a; ++b) pairs_.emplace_back(a, b);
  }
  // Every point takes its turn, with a partner drawn at random.
  while (!is_whole_ && pairs_.size() < most) {
    const auto a = static_cast<Index>(pairs_.size() * size / most);
    pairs_.emplace_back(a, (a + 1 + random.below(size - 1)) % size);
  }
  std::vector<double> values;
  values.reserve(pairs_.size());
  for (const auto& [a, b] : pairs_) values.push_back(distances(a, b));
  unit_ = narrow(values, original_);
}

std::vector<float> PairSample::mapped(const Matrix& axes, std::size_t dimensions) const {
  std::vector<double> values;
  values.reserve(pairs_.size());
  for (const auto& [a, b] : pairs_) values.push_back(distance_on(axes, dimensions, a, b));
  std::vector<float> narrowed;
  narrow(values, narrowed);
  return narrowed;
}

CorrelationDimension PairSample::correlation_dimension() const {
  constexpr int kSteps = 16;
  std::vector<std::uint64_t> sorted;
  for (const float distance : original_) {
    if (distance > 0) sorted.push_back(sort_key(distance, 0));
  }
  if (sorted.empty()) return {};
  sort_keys(sorted);
  const auto size = static_cast<double>(sorted.size());
  std::vector<double> radii;
  std::vector<double> shares;
  for (int step = 0; step <= kSteps; ++step) {
    using Range = CorrelationDimension;
    const double share = Range::kLeastShare * std::pow(Range::kMostShare / Range::kLeastShare,
                                                       static_cast<double>(step) / kSteps);
    const std::uint64_t key = sorted[static_cast<std::size_t>(share * size)];
    const double radius = std::log(std::bit_cast<float>(key_bits(key)) * unit_);
    if (!radii.empty() && radius == radii.back()) continue;
    radii.push_back(radius);
    shares.push_back(std::log(
        static_cast<double>(std::ranges::upper_bound(sorted, key) - sorted.begin()) / size));
  }
  return {radii.size() < 3 ? kNA : fit_line(radii, shares).slope, std::exp(radii.front()),
          std::exp(radii.back())};
}

double tree_extension(std::span<const Index> spanning_tree, const Matrix& axes,
                      std::size_t dimensions) {
  double torn = 0;
  for (Index point = 1; point < spanning_tree.size(); ++point)
    torn += distance_on(axes, dimensions, point, spanning_tree[point]);
  if (torn == 0) return kNA;
  // Prim's method, with the points that are still outside the tree kept at the front.
  Layout layout(axes, dimensions, 1 / torn);
  AlignedVector<float> gaps(padded<float>(axes.cols()), std::numeric_limits<float>::max());
  std::vector<float> place(dimensions);
  double own = 0;
  for (std::size_t outside = axes.cols() - 1, next = 0; outside > 0; --outside) {
    layout.get(next, place.data());
    for (std::size_t k = 0; k < dimensions; ++k) layout.axis(k)[next] = layout.axis(k)[outside];
    gaps[next] = gaps[outside];
    next = lower_gaps(layout, place.data(), outside, gaps.data());
    own += std::sqrt(double{gaps[next]});
  }
  return std::max(1.0, 1 / own);
}

}  // namespace treeatlas
