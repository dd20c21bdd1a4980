#include "treeatlas/stats/groups.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "stats/descriptive.hpp"
#include "stats/panels.hpp"
#include "stats/rank_correlation.hpp"
#include "stats/within_sums.hpp"

namespace treeatlas {
namespace {

/// How much the points differ within their groups.
struct Within {
  /// The sum of squares about the centroids, and its like for unsquared distances.
  double squares = 0;
  double dispersion = 0;
  /// The share of the variance in the distances to the centroids that is between groups.
  double spread_share = 0;
};

Within within_groups(const WithinSums& within, std::size_t labelling, const Labels& labels) {
  const std::vector<std::size_t> counts = cluster_sizes(labels);
  const std::vector<double> sizes(counts.begin(), counts.end());
  Within found;
  std::vector<double> group_squares(sizes.size());
  std::vector<double> dispersions(sizes.size());
  for (std::size_t point = 0; point < labels.size(); ++point) {
    dispersions[labels[point]] += within.sums(labelling, point);
    group_squares[labels[point]] += within.squares(labelling, point);
  }
  for (std::size_t group = 0; group < sizes.size(); ++group) {
    found.dispersion += dispersions[group] / (2 * sizes[group]);
    group_squares[group] /= 2 * sizes[group];
    found.squares += group_squares[group];
  }
  std::vector<double> totals(sizes.size());
  double sum = 0;
  double squares = 0;
  for (std::size_t point = 0; point < labels.size(); ++point) {
    // A small group lies nearer its own centroid than its population's; dividing by one less than
    // its size undoes that.
    const double square =
        std::max(0.0, within.squares(labelling, point) - group_squares[labels[point]]) /
        (sizes[labels[point]] - 1);
    totals[labels[point]] += std::sqrt(square);
    sum += std::sqrt(square);
    squares += square;
  }
  const double about_zero = sum * sum / static_cast<double>(labels.size());
  double between = -about_zero;
  for (std::size_t group = 0; group < sizes.size(); ++group)
    between += totals[group] * totals[group] / sizes[group];
  constexpr double kRounding = 1e-10;
  if (squares - about_zero > kRounding * squares)
    found.spread_share = std::clamp(between / (squares - about_zero), 0.0, 1.0);
  return found;
}

/// The p-value of the first of the `shares` of variance, once its F is divided by the `inflation`.
double p_value_of_shares(std::span<const double> shares, double inflation) {
  std::vector<double> deflated(shares.begin(), shares.end());
  const double share = deflated.front();
  if (share > 0) deflated.front() = share / (share + (1 - share) * inflation);
  return p_value_of(deflated);
}

/// The same of all the points as one group.
Within within_all(const Matrix& distances, const Labels& rows) {
  const Labels one_group(rows.size());
  return within_groups(WithinSums(distances, rows, one_group, 1), 0, one_group);
}

/// Whether to give each point a row of its own. The kernel for that is several times as fast.
bool is_worth_expanding(const Matrix& distances, std::size_t points) {
  constexpr std::size_t kMostExpanded = 4000;
  return points <= distances.rows() + distances.rows() / 8 ||
         points <= std::min(kMostExpanded, 3 * distances.rows());
}

}  // namespace

double estimate_r_squared(const Matrix& distances, const Grouping& sample,
                          const std::vector<std::size_t>& sizes) {
  const Labels& groups = sample.groups();
  const std::vector<std::size_t> sampled = cluster_sizes(groups);
  // How many points a sampled one stands for, when so many of its group are taken already.
  const auto scale = [&](Index group, std::size_t taken) {
    return static_cast<double>(sizes[group] - taken) / static_cast<double>(sampled[group] - taken);
  };
  const auto points = static_cast<double>(std::reduce(sizes.begin(), sizes.end()));
  // For each row, how many of all the points it stands for. Each pair is counted twice.
  std::vector<double> weights(distances.rows());
  for (std::size_t i = 0; i < groups.size(); ++i) weights[sample.rows()[i]] += scale(groups[i], 0);
  const auto squares_under = [&](const std::vector<double>& of_row) {
    double sum = 0;
    for (std::size_t row = 0; row < of_row.size(); ++row) {
      if (of_row[row] == 0) continue;
      sum += of_row[row] *
             weighted_sum_of_squares(distances.row(row).first(of_row.size()), of_row.data());
    }
    return sum / 2;
  };
  double total = squares_under(weights) / points;
  double within = 0;
  for (Index group = 0; group < sizes.size(); ++group) {
    const double squares = squares_under(sample.by_row(group)) * scale(group, 0);
    total += squares * (scale(group, 1) - scale(group, 0)) / points;
    within += squares * scale(group, 1) / static_cast<double>(sizes[group]);
  }
  return total > 0 ? std::max(0.0, 1 - within / total) : kNA;
}

GroupTests test_groups(const Matrix& distances, const Grouping& grouping, std::size_t permutations,
                       std::uint64_t seed, const Context& context) {
  const Labels& rows = grouping.rows();
  const auto points = static_cast<double>(rows.size());
  const Within all = within_all(distances, rows);
  if (all.squares == 0) return {{kNA, 1}, kNA, {kNA, 1}, {0, 1}};
  const bool has_own_rows = rows == all_indices(distances.rows());
  const bool shares_rows = !has_own_rows && !is_worth_expanding(distances, rows.size());
  const Matrix expanded = has_own_rows || shares_rows ? Matrix() : distances.among(rows);

  // Each statistic rises with its share between groups, which is what the permutations compare.
  Matrix shares(3, permutations + 1);
  const auto run_batch = [&](std::size_t begin, std::size_t end) {
    std::vector<Labels> labellings;
    for (std::size_t i = begin; i < end; ++i)
      labellings.push_back(i == 0 ? grouping.groups() : grouping.permuted({seed, i}));
    const WithinSums sums =
        shares_rows
            ? WithinSums(distances, rows, labellings.front(), grouping.group_count())
            : WithinSums(has_own_rows ? distances : expanded, labellings, grouping.group_count());
    for (std::size_t i = begin; i < end; ++i) {
      const Within within = within_groups(sums, i - begin, labellings[i - begin]);
      shares(0, i) = 1 - within.squares / all.squares;
      shares(1, i) = within.spread_share;
      shares(2, i) = 1 - within.dispersion / all.dispersion;
    }
  };
  const std::size_t batch =
      shares_rows ? 1 : WithinSums::best_batch(shares.cols(), grouping.group_count(), context);
  parallel_blocks(context, shares.cols(), batch, run_batch, "permutations");

  const auto groups = static_cast<double>(grouping.group_count());
  // What drift adds to a distance is half the share that it adds to its square.
  const double unsquared_inflation = (1 + grouping.inflation()) / 2;
  const auto f_of = [&](double share) {
    return share < 1 ? share / (1 - share) * (points - groups) / (groups - 1) : kNA;
  };
  return {
      {f_of(shares(0, 0)), p_value_of_shares(shares.row(0), grouping.inflation())},
      shares(0, 0),
      {f_of(shares(1, 0)), p_value_of_shares(shares.row(1), grouping.inflation())},
      {2 * shares(2, 0) * all.dispersion, p_value_of_shares(shares.row(2), unsquared_inflation)}};
}

TestResult test_trend(const Matrix& distances, const Grouping& grouping,
                      std::span<const double> values, std::size_t permutations, std::uint64_t seed,
                      const Context& context) {
  const Labels& rows = grouping.rows();
  const double total = within_all(distances, rows).squares;
  if (total == 0) return {kNA, 1};
  const std::vector<double> ranks =
      ranks_of(pick(std::vector(values.begin(), values.end()), grouping.groups()));
  std::vector<double> rank_of_group(values.size());
  for (std::size_t point = 0; point < rows.size(); ++point)
    rank_of_group[grouping.groups()[point]] = ranks[point];
  std::vector<double> shares(permutations + 1);
  const auto run_batch = [&](std::size_t begin, std::size_t end) {
    // Each column has one permutation's centred ranks, summed by row and scaled to length 1.
    Matrix panel(distances.rows(), kPanel);
    for (std::size_t i = begin; i < end; ++i) {
      std::vector<double> x =
          pick(rank_of_group, i == 0 ? grouping.groups() : grouping.permuted({seed, i}));
      subtract_mean(x);
      const double norm = std::sqrt(std::inner_product(x.begin(), x.end(), x.begin(), 0.0));
      for (std::size_t point = 0; norm > 0 && point < rows.size(); ++point)
        panel(rows[point], i - begin) += x[point] / norm;
    }
    in_fours(all_indices(distances.rows()), [&](std::span<const Index> four) {
      const PanelSums sums = weighted_sums_of_squares(four_rows(distances, four), panel.values());
      for (std::size_t i = begin; i < end; ++i) {
        for (std::size_t row = 0; row < four.size(); ++row)
          shares[i] -= panel(four[row], i - begin) * sums[row][i - begin] / (2 * total);
      }
    });
  };
  parallel_blocks(context, shares.size(), kPanel, run_batch, "permutations");
  return {std::max(0.0, shares.front()), p_value_of_shares(shares, grouping.inflation())};
}

}  // namespace treeatlas
