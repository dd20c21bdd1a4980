#include "stats/centres.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "stats/descriptive.hpp"
#include "stats/panels.hpp"
#include "treeatlas/base/random.hpp"

namespace treeatlas {
namespace {

/// The first point with the least sum.
struct Least {
  void offer(Index other, double other_sum) {
    // Sums that differ only by rounding are tied, so that processors agree.
    constexpr double kRounding = 1 - 1e-12;
    if (other_sum < sum * kRounding) *this = {other, other_sum};
  }

  Index point = kNone;
  double sum = kInfinity;
};

/// Gives `cluster` the points that are nearer to it, at the distances `row`, than to any so far.
void claim(std::span<const double> row, Index cluster, Labels& labels,
           std::vector<double>& squares) {
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (row[i] * row[i] >= squares[i]) continue;
    squares[i] = row[i] * row[i];
    labels[i] = cluster;
  }
}

/// Each value times its point's count.
std::vector<double> counted_values(std::vector<double> values,
                                   std::span<const std::size_t> counts) {
  for (std::size_t i = 0; i < values.size(); ++i) values[i] *= static_cast<double>(counts[i]);
  return values;
}

Labels seed_clusters(const Matrix& distances, std::span<const std::size_t> counts, std::size_t k,
                     RandomStream& random) {
  Labels labels(distances.rows());
  std::vector<double> squares(labels.size(), kInfinity);
  std::size_t first = 0;
  for (std::size_t rest = random.below(std::reduce(counts.begin(), counts.end()));
       rest >= counts[first];)
    rest -= counts[first++];
  claim(distances.row(first), 0, labels, squares);
  for (Index cluster = 1; cluster < k; ++cluster)
    claim(distances.row(random.weighted(counted_values(squares, counts))), cluster, labels,
          squares);
  return labels;
}

KMeans run_lloyd(Labels labels, std::span<const std::size_t> counts, const CentreFinder& find,
                 std::size_t k) {
  constexpr int kMostRounds = 100;
  const std::vector<Index> points = all_indices(labels.size());
  KMeans result{std::move(labels), std::vector<std::unique_ptr<Centre>>(k)};
  Matrix to_centres(k, points.size());
  Labels before(points.size(), kNone);
  for (int round = 0; round < kMostRounds && before != result.labels; ++round) {
    for (Index cluster = 0; cluster < k; ++cluster) {
      // A cluster that has lost all its points keeps its centre, and may win some back.
      const std::vector<double> members = members_of(result.labels, cluster);
      if (members == members_of(before, cluster) || std::ranges::max(members) == 0) continue;
      result.centres[cluster] = find(counted_values(members, counts), nullptr);
      result.centres[cluster]->distances_to(points, to_centres.row(cluster));
    }
    before = result.labels;
    std::vector<double> squares(points.size(), kInfinity);
    for (Index cluster = 0; cluster < k; ++cluster)
      claim(to_centres.row(cluster), cluster, result.labels, squares);
    squares = counted_values(std::move(squares), counts);
    result.cost = std::accumulate(squares.begin(), squares.end(), 0.0);
  }
  return result;
}

}  // namespace

Index medoid(const Matrix& distances, std::span<const double> weights) {
  const auto has_weight = [](double weight) { return weight > 0; };
  const auto first =
      static_cast<std::size_t>(std::ranges::find_if(weights, has_weight) - weights.begin());
  const auto end = static_cast<std::size_t>(
      weights.rend() - std::find_if(weights.rbegin(), weights.rend(), has_weight));
  Least least;
  for (auto point = static_cast<Index>(first); point < end; ++point) {
    if (weights[point] == 0) continue;
    least.offer(point, weighted_sum_of_squares(distances.row(point).subspan(first, end - first),
                                               &weights[first]));
  }
  return least.point;
}

std::vector<Index> medoids(const Matrix& distances, std::span<const std::vector<double>> weights) {
  std::vector<Index> members = all_indices(distances.rows());
  std::erase_if(members, [&](Index point) {
    return std::ranges::all_of(weights, [&](const auto& each) { return each[point] == 0; });
  });
  const std::size_t left = members.front();
  const std::size_t width = members.back() + 1 - left;
  const std::vector<Matrix> panels = panels_of(weights);
  std::vector<Least> least(weights.size());
  in_fours(members, [&](std::span<const Index> points) {
    for (std::size_t first = 0; first < weights.size(); first += kPanel) {
      const PanelSums sums = weighted_sums_of_squares(
          four_rows(distances, points, left),
          panels[first / kPanel].values().subspan(left * kPanel, width * kPanel));
      for (std::size_t i = first; i < std::min(first + kPanel, weights.size()); ++i) {
        for (std::size_t row = 0; row < points.size(); ++row) {
          if (weights[i][points[row]] > 0) least[i].offer(points[row], sums[row][i - first]);
        }
      }
    }
  });
  std::vector<Index> found(least.size());
  std::ranges::transform(least, found.begin(), &Least::point);
  return found;
}

void Medoid::distances_to(std::span<const Index> points, std::span<double> out) const {
  std::ranges::transform(points, out.begin(),
                         [&](Index other) { return (*distances_)(point_, other); });
}

double Medoid::distance_to(const Centre& other) const {
  return (*distances_)(point_, dynamic_cast<const Medoid&>(other).point_);
}

CentreFinder medoid_finder(const Matrix& distances) {
  return [&distances](std::span<const double> weights, const Centre*) {
    return std::make_unique<Medoid>(distances, weights);
  };
}

std::vector<double> members_of(std::span<const Index> labels, Index label) {
  std::vector<double> weights(labels.size());
  std::ranges::transform(labels, weights.begin(), [&](Index own) { return own == label ? 1 : 0; });
  return weights;
}

KMeans k_means(const Matrix& distances, std::span<const std::size_t> counts,
               const CentreFinder& find, std::size_t k, std::uint64_t seed,
               const Context& context) {
  constexpr std::size_t kStarts = 10;
  std::vector<KMeans> starts(kStarts);
  const auto search = [&](std::size_t start) {
    RandomStream random(seed, start);
    starts[start] = run_lloyd(seed_clusters(distances, counts, k, random), counts, find, k);
  };
  parallel_for(context, kStarts, search, "k-means");
  return std::move(*std::ranges::min_element(starts, {}, &KMeans::cost));
}

}  // namespace treeatlas
