#include "stats/signed_rank.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "stats/rank_correlation.hpp"

namespace treeatlas {
namespace {

/// The chance that a random subset of the `ranks`, which are whole or halves, sums to `most` or
/// less.
double chance_of_rank_sum(std::span<const double> ranks, double most) {
  std::vector<double> chances(static_cast<std::size_t>(2 * most) + 1);
  chances[0] = 1;
  for (const double rank : ranks) {
    const auto step = static_cast<std::size_t>(2 * rank);
    for (std::size_t sum = chances.size(); sum-- > 0;)
      chances[sum] = (chances[sum] + (sum >= step ? chances[sum - step] : 0)) / 2;
  }
  return std::ranges::fold_left(chances, 0.0, std::plus());
}

}  // namespace

SignedRanks signed_rank_test(std::span<const double> differences) {
  std::vector<double> kept(differences.begin(), differences.end());
  std::erase(kept, 0.0);
  std::vector<double> sizes = kept;
  for (double& size : sizes) size = std::abs(size);
  std::vector<double> ranks = ranks_of(sizes);
  for (double& rank : ranks) rank += 0.5;
  SignedRanks found{differences.size()};
  double sum_above = 0;
  double sum_below = 0;
  double squares = 0;
  for (std::size_t i = 0; i < kept.size(); ++i) {
    ++(kept[i] > 0 ? found.above : found.below);
    (kept[i] > 0 ? sum_above : sum_below) += ranks[i];
    squares += ranks[i] * ranks[i];
  }
  if (kept.empty()) return found;
  found.p_value = kept.size() <= kMostExactSignedRanks
                      ? std::min(1.0, 2 * chance_of_rank_sum(ranks, std::min(sum_above, sum_below)))
                      : std::erfc(std::abs(sum_above - sum_below) / std::sqrt(2 * squares));
  return found;
}

}  // namespace treeatlas
