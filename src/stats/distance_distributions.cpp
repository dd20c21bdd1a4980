#include "treeatlas/stats/groups.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace treeatlas {
namespace {

constexpr std::size_t kDeciles = 10;
constexpr std::size_t kQuartiles = 4;

/// Two points, with the second given twice, or three; and the class that their distances fall in.
struct Tuple {
  std::array<Index, 3> points;
  Index category = 0;
};

/// For each group, how many of the tuples that lie within it fall in each class.
Matrix count_within(std::span<const Tuple> tuples, std::size_t categories, const Labels& labels,
                    std::size_t groups) {
  Matrix counts(groups, categories);
  for (const auto& [points, category] : tuples) {
    const Index group = labels[points[0]];
    counts(group, category) += labels[points[1]] == group && labels[points[2]] == group ? 1 : 0;
  }
  return counts;
}

std::vector<double> row_totals(const Matrix& counts) {
  std::vector<double> totals;
  for (std::size_t row = 0; row < counts.rows(); ++row)
    totals.push_back(std::reduce(counts.row(row).begin(), counts.row(row).end()));
  return totals;
}

double chi_square(const Matrix& counts) {
  const std::vector<double> totals = row_totals(counts);
  const double all = std::reduce(totals.begin(), totals.end());
  double sum = 0;
  for (std::size_t col = 0; col < counts.cols(); ++col) {
    double in_column = 0;
    for (std::size_t row = 0; row < counts.rows(); ++row) in_column += counts(row, col);
    for (std::size_t row = 0; row < counts.rows(); ++row) {
      const double expected = in_column * totals[row] / all;
      if (expected > 0) sum += std::pow(counts(row, col) - expected, 2) / expected;
    }
  }
  return sum;
}

/// The classes are the distinct distances in order.
double largest_gap(const Matrix& counts) {
  const std::vector<double> totals = row_totals(counts);
  std::vector<double> so_far(totals.size());
  double gap = 0;
  for (std::size_t col = 0; col < counts.cols(); ++col) {
    double low = 1;
    double high = 0;
    for (std::size_t row = 0; row < totals.size(); ++row) {
      if (totals[row] == 0) continue;
      so_far[row] += counts(row, col) / totals[row];
      low = std::min(low, so_far[row]);
      high = std::max(high, so_far[row]);
    }
    gap = std::max(gap, high - low);
  }
  return gap;
}

/// The pairs and triples of the points used, classed in each way.
class Classes {
 public:
  Classes(const Matrix& distances, std::span<const Index> used, RandomStream& random)
      : distances_(&distances) {
    const std::size_t wanted =
        std::min<std::size_t>(50'000, used.size() * used.size() * used.size() / 2);
    for (std::size_t i = 0; i < used.size(); ++i) {
      for (const Index other : used.first(i)) pairs_.push_back({{used[i], other, other}});
    }
    for (const Tuple& pair : pairs_) sorted_.push_back(length(pair));
    std::ranges::sort(sorted_);
    while (triples_.size() < wanted) {
      const Index a = used[random.below(used.size())];
      const Index b = used[random.below(used.size())];
      const Index c = used[random.below(used.size())];
      if (a == b || b == c || a == c) continue;
      std::array sides{part(distances(a, b), kQuartiles), part(distances(b, c), kQuartiles),
                       part(distances(a, c), kQuartiles)};
      std::ranges::sort(sides);
      triples_.push_back(
          {{a, b, c},
           static_cast<Index>((sides[0] * kQuartiles + sides[1]) * kQuartiles + sides[2])});
    }
  }

  double longest() const { return sorted_.back(); }
  std::span<const Tuple> triples() const { return triples_; }

  /// Which of so many equal shares of the pairs a distance falls in; ties fall together.
  std::size_t part(double distance, std::size_t parts) const {
    constexpr double kRounding = 1 - 1e-9;
    return static_cast<std::size_t>(std::ranges::lower_bound(sorted_, distance * kRounding) -
                                    sorted_.begin()) *
           parts / sorted_.size();
  }

  template <typename Classify>
  std::vector<Tuple> pairs(const Classify& classify) const {
    std::vector<Tuple> classed = pairs_;
    for (Tuple& pair : classed) pair.category = static_cast<Index>(classify(length(pair)));
    return classed;
  }

 private:
  double length(const Tuple& pair) const { return (*distances_)(pair.points[0], pair.points[1]); }

  const Matrix* distances_;
  std::vector<Tuple> pairs_;
  std::vector<Tuple> triples_;
  std::vector<double> sorted_;
};

}  // namespace

DistanceDistributions compare_distributions(const Matrix& distances, const Grouping& grouping,
                                            std::size_t permutations, std::uint64_t seed,
                                            const Context& context) {
  constexpr std::size_t kBins = 30;
  const std::size_t groups = grouping.group_count();
  RandomStream random(seed, 0);
  std::vector<Index> used = all_indices(distances.rows());
  random.shuffle(std::span(used));
  used.resize(std::min(used.size(), DistanceDistributions::kMostPoints));
  const Classes classes(distances, used, random);
  const std::size_t ranks = used.size() * (used.size() - 1) / 2;
  const auto by_rank = classes.pairs([&](double d) { return classes.part(d, ranks); });
  const auto by_decile = classes.pairs([&](double d) { return classes.part(d, kDeciles); });

  Matrix statistics(3, permutations + 1);
  const auto permute = [&](std::size_t i) {
    const Labels labels = i == 0 ? grouping.groups() : grouping.permuted({seed, i});
    statistics(0, i) = largest_gap(count_within(by_rank, ranks, labels, groups));
    statistics(1, i) = chi_square(count_within(by_decile, kDeciles, labels, groups));
    statistics(2, i) = chi_square(
        count_within(classes.triples(), kQuartiles * kQuartiles * kQuartiles, labels, groups));
  };
  parallel_for(context, statistics.cols(), permute, "distributions");

  const auto test = [&](std::size_t row) {
    return TestResult{statistics(row, 0), p_value_of(statistics.row(row))};
  };
  const double width = (classes.longest() > 0 ? classes.longest() : 1) / kBins;
  const auto by_bin = classes.pairs(
      [&](double d) { return std::min(kBins - 1, static_cast<std::size_t>(d / width)); });
  DistanceDistributions result{
      used.size(), {},      count_within(by_bin, kBins, grouping.groups(), groups),
      test(0),     test(1), test(2)};
  for (std::size_t edge = 0; edge <= kBins; ++edge)
    result.edges.push_back(width * static_cast<double>(edge));
  const std::vector<double> totals = row_totals(result.histograms);
  for (std::size_t group = 0; group < groups; ++group) {
    for (double& share : result.histograms.row(group)) share /= totals[group];
  }
  return result;
}

}  // namespace treeatlas
