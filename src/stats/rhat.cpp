#include "stats/rhat.hpp"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <numbers>
#include <ranges>

#include "numeric/sort.hpp"
#include "stats/descriptive.hpp"
#include "stats/trace_ess.hpp"

namespace treeatlas {
namespace {

/// Turns values into the normal quantiles of their ranks, tied values sharing their mean rank.
class NormalScores {
 public:
  explicit NormalScores(std::size_t size) : of_rank_(size) {
    for (std::size_t rank = 0; rank < size / 2; ++rank) {
      of_rank_[rank] = score_at(static_cast<double>(rank));
      of_rank_[size - 1 - rank] = -of_rank_[rank];
    }
  }

  std::vector<double> of(std::span<const double> values, std::span<const Index> order) const {
    std::vector<double> scores(values.size());
    for (std::size_t begin = 0, end = 0; begin < order.size(); begin = end) {
      while (end < order.size() && values[order[end]] == values[order[begin]]) ++end;
      const std::size_t twice = begin + end - 1;
      const double score =
          twice % 2 == 0 ? of_rank_[twice / 2] : score_at(static_cast<double>(twice) / 2);
      for (const Index at : order.subspan(begin, end - begin)) scores[at] = score;
    }
    return scores;
  }

 private:
  /// Blom's score, for a rank from 0.
  double score_at(double rank) const {
    using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
    const double share = (rank + 0.625) / (static_cast<double>(of_rank_.size()) + 0.25);
    return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * share, InDoubles());
  }

  std::vector<double> of_rank_;
};

/// The chance of this `ratio` of the variance of the halves' means to that within them. If the runs
/// have one distribution, the ratio times the ESS of a half has Fisher's F distribution.
double p_value_of_ratio(double ratio, std::span<const double> scores,
                        std::span<const std::size_t> half_lengths) {
  std::vector<double> inverses;
  double within = 0;
  for (const std::size_t half : half_lengths) {
    const double ess = trace_ess(scores.first(2 * half));
    scores = scores.subspan(2 * half);
    if (std::isnan(ess)) continue;
    inverses.push_back(2 / ess);
    within += degrees_of_ess(ess);
  }
  if (inverses.empty()) return 0;
  const auto between = static_cast<double>(2 * half_lengths.size() - 1);
  return boost::math::ibeta(within / 2, between / 2,
                            within / (within + between * ratio / mean_of(inverses)));
}

/// `scores` holds each run's two halves in turn.
Rhat split_rhat(std::span<const double> scores, std::span<const std::size_t> half_lengths,
                double least_tested) {
  if (std::ranges::all_of(scores, [&](double score) { return score == scores.front(); })) return {};
  const auto halves = static_cast<double>(2 * half_lengths.size());
  std::vector<double> means;
  double within = 0;
  double within_biased = 0;
  std::span<const double> rest = scores;
  for (std::size_t half = 0; half < 2 * half_lengths.size(); ++half) {
    const std::span<const double> own = rest.first(half_lengths[half / 2]);
    rest = rest.subspan(own.size());
    // Measured from the first score, a half that never changes has a variance of exactly 0.
    double sum = 0;
    double squares = 0;
    for (const double score : own) {
      sum += score - own.front();
      squares += (score - own.front()) * (score - own.front());
    }
    const auto length = static_cast<double>(own.size());
    means.push_back(own.front() + sum / length);
    within += (squares - sum * sum / length) / (length - 1) / halves;
    within_biased += (squares - sum * sum / length) / length / halves;
  }
  const double between = halves * std::pow(standard_error(means), 2);
  Rhat rhat{within > 0 ? std::sqrt((within_biased + between) / within) : kInfinity};
  if (rhat.value >= least_tested)
    rhat.p_value = p_value_of_ratio(between / within, scores, half_lengths);
  return rhat;
}

}  // namespace

std::vector<Index> increasing_order(std::span<const double> values) {
  if (values.empty()) return {};
  // Single precision orders all but near ties, which are then put right.
  const auto [lowest, highest] = std::ranges::minmax(values);
  const double range = highest / 2 - lowest / 2;
  std::vector<std::uint64_t> keys(values.size());
  for (Index i = 0; i < values.size(); ++i)
    keys[i] = sort_key(range > 0 ? static_cast<float>((values[i] / 2 - lowest / 2) / range) : 0, i);
  sort_keys(keys);
  std::vector<Index> order(keys.size());
  std::ranges::transform(keys, order.begin(), value_bits);
  const auto value_at = [&](Index i) { return values[i]; };
  for (std::size_t begin = 0, end = 0; begin < keys.size(); begin = end) {
    while (end < keys.size() && key_bits(keys[end]) == key_bits(keys[begin])) ++end;
    const std::span<Index> near = std::span(order).subspan(begin, end - begin);
    if (!std::ranges::is_sorted(near, {}, value_at)) std::ranges::sort(near, {}, value_at);
  }
  return order;
}

Rhat rank_rhat(std::span<const std::span<const double>> runs, double least_tested) {
  std::vector<std::size_t> half_lengths;
  std::vector<double> values;
  for (const std::span<const double> run : runs) {
    const std::size_t half = half_lengths.emplace_back(run.size() / 2);
    values.append_range(run.first(half));
    values.append_range(run.last(half));
  }
  const NormalScores scores(values.size());
  const std::vector<Index> order = increasing_order(values);
  const Rhat bulk = split_rhat(scores.of(values, order), half_lengths, least_tested);

  const std::size_t middle = values.size() / 2;
  const double median = values[order[middle - 1]] / 2 + values[order[middle]] / 2;
  for (double& value : values) value = std::abs(value - median);
  // The distances from the median rise both ways from the middle of the order.
  std::vector<Index> outward(order.size());
  const auto distance = [&](Index i) { return values[i]; };
  std::ranges::merge(std::span(order).first(middle) | std::views::reverse,
                     std::span(order).subspan(middle), outward.begin(), {}, distance, distance);
  const Rhat tails = split_rhat(scores.of(values, outward), half_lengths, least_tested);
  return {std::fmax(bulk.value, tails.value),
          std::min(1.0, 2 * std::min(bulk.p_value, tails.p_value))};
}

}  // namespace treeatlas
