#include "stats/measure_tests.hpp"

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <functional>

#include "stats/descriptive.hpp"
#include "stats/rank_correlation.hpp"

namespace treeatlas {
namespace {

/// The centred ranks of every measure. They are kept point by point, so that adding a point to its
/// group is one pass over adjacent numbers.
class RankedMeasures {
 public:
  explicit RankedMeasures(const Matrix& values)
      : measures_(values.rows()),
        has_gaps_(std::ranges::any_of(values.values(), [](double x) { return std::isnan(x); })),
        cells_(values.cols(), measures_ + (has_gaps_ ? measures_ : 1)),
        known_(measures_),
        squares_(measures_) {
    for (std::size_t measure = 0; measure < measures_; ++measure) {
      std::vector<Index> points = all_indices(values.cols());
      std::erase_if(points, [&](Index point) { return std::isnan(values(measure, point)); });
      const std::span<const double> row = values.row(measure);
      std::vector<double> ranks = ranks_of(pick(std::vector(row.begin(), row.end()), points));
      if (!ranks.empty()) subtract_mean(ranks);
      known_[measure] = static_cast<double>(points.size());
      for (std::size_t i = 0; i < points.size(); ++i) {
        cells_(points[i], measure) = ranks[i];
        cells_(points[i], count_column(measure)) = 1;
        squares_[measure] += ranks[i] * ranks[i];
      }
    }
  }

  double known(std::size_t measure) const { return known_[measure]; }

  /// For each measure, the largest squared z of a group.
  std::vector<double> squared_scores(const Labels& labels, std::size_t groups) const {
    // Each of two groups has the other's score.
    if (groups == 2) groups = 1;
    Matrix sums(groups, cells_.cols());
    for (std::size_t point = 0; point < labels.size(); ++point) {
      if (labels[point] >= groups) continue;
      const std::span<double> sum = sums.row(labels[point]);
      std::ranges::transform(sum, cells_.row(point), sum.begin(), std::plus());
    }
    std::vector<double> scores(measures_);
    for (std::size_t group = 0; group < groups; ++group) {
      for (std::size_t i = 0; i < measures_; ++i) {
        const double own = sums(group, count_column(i));
        const double variance = squares_[i] * own * (known_[i] - own) / known_[i] / (known_[i] - 1);
        if (variance > 0)
          scores[i] = std::max(scores[i], sums(group, i) * sums(group, i) / variance);
      }
    }
    return scores;
  }

 private:
  std::size_t count_column(std::size_t measure) const {
    return measures_ + (has_gaps_ ? measure : 0);
  }

  std::size_t measures_;
  bool has_gaps_;
  /// For each point: each measure's rank or 0, and then 1 for each measure that is known. If there
  /// are no gaps, they share one 1.
  Matrix cells_;
  std::vector<double> known_;
  std::vector<double> squares_;
};

/// The squared z of as few points as the `known` ones are worth. The time is itself an estimate, so
/// the tail is Student's.
double discounted_score(double score, double time, double known) {
  constexpr double kLeastTail = 1e-300;
  if (time <= 1 || score == 0) return score;
  const boost::math::students_t student(std::max(1.0, known / time / 2));
  const double tail = std::max(kLeastTail, cdf(complement(student, std::sqrt(score / time))));
  return std::pow(quantile(complement(boost::math::normal(), tail)), 2);
}

}  // namespace

std::vector<TestResult> test_measures(const Matrix& values, std::span<const double> times,
                                      const Grouping& grouping, std::size_t permutations,
                                      std::uint64_t seed, const Context& context) {
  const RankedMeasures ranked(values);
  // The largest of m squared normal numbers is about 2 ln m above a single one.
  const double head_start = 2 * std::log(std::max(1.0, static_cast<double>(values.rows()) - 1));
  const auto weighed = [&](std::size_t measure, double score) {
    return measure == 0 && score > 0 ? score + head_start : score;
  };
  std::vector<double> largest(permutations + 1);
  const auto permute = [&](std::size_t i) {
    std::vector<double> scores =
        ranked.squared_scores(grouping.permuted({seed, i + 1}), grouping.group_count());
    scores.front() = weighed(0, scores.front());
    largest[i + 1] = std::ranges::max(scores);
  };
  parallel_for(context, permutations, permute, "permutations");
  std::vector<TestResult> results;
  for (const double raw : ranked.squared_scores(grouping.groups(), grouping.group_count())) {
    const std::size_t measure = results.size();
    const double score = discounted_score(raw, times[measure], ranked.known(measure));
    largest.front() = weighed(measure, score);
    results.push_back({std::sqrt(score), p_value_of(largest)});
  }
  return results;
}

}  // namespace treeatlas
