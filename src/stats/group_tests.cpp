#include "treeatlas/stats/groups.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "stats/panels.hpp"

namespace treeatlas {
namespace {

/// For each of a batch of labellings and each point, its distances summed within its group.
struct WithinSums {
  WithinSums(const Matrix& distances, std::span<const Labels> labellings)
      : sums(kPerPass, distances.rows()), squares(kPerPass, distances.rows()) {
    const std::vector<Matrix> panels = panels_of(labellings);
    in_fours(all_indices(distances.rows()), [&](std::span<const Index> points) {
      for (std::size_t panel = 0; panel < panels.size(); ++panel) {
        const GroupSums found = sum_within_groups(
            four_rows(distances, points), four_rows(panels[panel], points), panels[panel].values());
        for (std::size_t i = 0; i < kPanel; ++i) {
          for (std::size_t row = 0; row < points.size(); ++row) {
            sums(panel * kPanel + i, points[row]) = found.values[row][i];
            squares(panel * kPanel + i, points[row]) = found.squares[row][i];
          }
        }
      }
    });
  }

  Matrix sums;
  Matrix squares;
};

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
  std::vector<double> variances(sizes.size());
  for (std::size_t point = 0; point < labels.size(); ++point) {
    const double size = sizes[labels[point]];
    found.dispersion += within.sums(labelling, point) / (2 * size);
    found.squares += within.squares(labelling, point) / (2 * size);
    variances[labels[point]] += within.squares(labelling, point) / (2 * size * size);
  }
  std::vector<double> totals(sizes.size());
  double sum = 0;
  double squares = 0;
  for (std::size_t point = 0; point < labels.size(); ++point) {
    // A small group lies nearer its own centroid than its population's; the last factor undoes
    // that.
    const double size = sizes[labels[point]];
    const double square =
        std::max(0.0, within.squares(labelling, point) / size - variances[labels[point]]) * size /
        (size - 1);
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

}  // namespace

double estimate_r_squared(const Matrix& distances, const Labels& groups,
                          const std::vector<std::size_t>& sizes) {
  const std::vector<std::size_t> sampled = cluster_sizes(groups);
  // How many points a sampled one stands for, when so many of its group are taken already.
  const auto scale = [&](Index group, std::size_t taken) {
    return static_cast<double>(sizes[group] - taken) / static_cast<double>(sampled[group] - taken);
  };
  const auto points = static_cast<double>(std::reduce(sizes.begin(), sizes.end()));
  double total = 0;
  double within = 0;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const bool is_within = groups[i] == groups[j];
      const double squares = distances(i, j) * distances(i, j) * scale(groups[i], 0) *
                             scale(groups[j], is_within ? 1 : 0);
      total += squares / points;
      if (is_within) within += squares / static_cast<double>(sizes[groups[i]]);
    }
  }
  return total > 0 ? std::max(0.0, 1 - within / total) : kNA;
}

GroupTests test_groups(const Matrix& distances, const Grouping& grouping, std::size_t permutations,
                       std::uint64_t seed, const Context& context) {
  const auto points = static_cast<double>(distances.rows());
  double all_squares = 0;
  double all_dispersion = 0;
  for (const double distance : distances.values()) {
    all_squares += distance * distance / (2 * points);
    all_dispersion += distance / (2 * points);
  }
  if (all_squares == 0) return {{kNA, 1}, kNA, {kNA, 1}, {0, 1}};

  // Each statistic rises with its share between groups, which is what the permutations compare.
  Matrix shares(3, permutations + 1);
  const auto run_batch = [&](std::size_t begin, std::size_t end) {
    std::vector<Labels> labellings;
    for (std::size_t i = begin; i < end; ++i)
      labellings.push_back(i == 0 ? grouping.groups() : grouping.permuted({seed, i}));
    const WithinSums sums(distances, labellings);
    for (std::size_t i = begin; i < end; ++i) {
      const Within within = within_groups(sums, i - begin, labellings[i - begin]);
      shares(0, i) = 1 - within.squares / all_squares;
      shares(1, i) = within.spread_share;
      shares(2, i) = 1 - within.dispersion / all_dispersion;
    }
  };
  parallel_blocks(context, shares.cols(), kPerPass, run_batch, "permutations");

  const auto groups = static_cast<double>(grouping.group_count());
  const auto f_of = [&](double share) {
    return share < 1 ? share / (1 - share) * (points - groups) / (groups - 1) : kNA;
  };
  return {{f_of(shares(0, 0)), p_value_of(shares.row(0))},
          shares(0, 0),
          {f_of(shares(1, 0)), p_value_of(shares.row(1))},
          {2 * shares(2, 0) * all_dispersion, p_value_of(shares.row(2))}};
}

}  // namespace treeatlas
