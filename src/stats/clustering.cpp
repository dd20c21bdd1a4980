#include "treeatlas/stats/clustering.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "stats/descriptive.hpp"

namespace treeatlas {
namespace {

/// The silhouette of the point whose summed distances to the clusters are a column of `sums`.
double silhouette(const Matrix& sums, std::size_t col, std::span<const std::size_t> sizes,
                  Index own) {
  double between = kInfinity;
  for (Index cluster = 0; cluster < sizes.size(); ++cluster) {
    if (cluster == own || sizes[cluster] == 0) continue;
    between = std::min(between, sums(cluster, col) / static_cast<double>(sizes[cluster]));
  }
  if (sizes[own] == 1 || between == kInfinity) return 0;
  const double within = sums(own, col) / static_cast<double>(sizes[own] - 1);
  return within == between ? 0 : (between - within) / std::max(within, between);
}

}  // namespace

Labels in_order_of_appearance(std::span<const Index> labels) {
  std::map<Index, Index> renumbered;
  Labels result;
  for (const Index label : labels) {
    result.push_back(
        renumbered.try_emplace(label, static_cast<Index>(renumbered.size())).first->second);
  }
  return result;
}

std::vector<std::size_t> cluster_sizes(std::span<const Index> labels) {
  std::vector<std::size_t> sizes(labels.empty() ? 0 : std::ranges::max(labels) + 1);
  for (const Index label : labels) ++sizes[label];
  return sizes;
}

std::vector<std::size_t> sums_by(std::span<const Index> labels,
                                 std::span<const std::size_t> counts) {
  std::vector<std::size_t> sums(cluster_sizes(labels).size());
  for (std::size_t i = 0; i < labels.size(); ++i) sums[labels[i]] += counts[i];
  return sums;
}

Matrix silhouettes(const Matrix& distances, std::span<const Labels> clusterings,
                   const Context& context) {
  constexpr std::size_t kBlock = 128;
  const std::size_t points = distances.rows();
  std::vector<std::vector<std::size_t>> sizes;
  for (const Labels& labels : clusterings) sizes.push_back(cluster_sizes(labels));

  Matrix found(clusterings.size(), points);
  const auto score_block = [&](std::size_t begin, std::size_t end) {
    // By symmetry, adding up whole rows sums the distances of a block of points at once.
    std::vector<Matrix> sums;
    sums.reserve(sizes.size());
    for (const auto& clusters : sizes) sums.emplace_back(clusters.size(), end - begin);
    for (std::size_t other = 0; other < points; ++other) {
      const std::span<const double> row = distances.row(other).subspan(begin, end - begin);
      for (std::size_t c = 0; c < clusterings.size(); ++c) {
        const std::span<double> sum = sums[c].row(clusterings[c][other]);
        for (std::size_t i = 0; i < row.size(); ++i) sum[i] += row[i];
      }
    }
    for (std::size_t c = 0; c < clusterings.size(); ++c) {
      for (std::size_t i = begin; i < end; ++i) {
        found(c, i) = silhouette(sums[c], i - begin, sizes[c], clusterings[c][i]);
      }
    }
  };
  parallel_blocks(context, points, kBlock, score_block, "silhouettes");

  return found;
}

std::vector<double> mean_silhouettes(const Matrix& distances, std::span<const Labels> clusterings,
                                     const Context& context) {
  const Matrix each = silhouettes(distances, clusterings, context);
  std::vector<double> means;
  for (std::size_t c = 0; c < each.rows(); ++c) means.push_back(mean_of(each.row(c)));
  return means;
}

double variation_of_information(std::span<const Index> first, std::span<const Index> second) {
  const std::vector<std::size_t> first_sizes = cluster_sizes(first);
  const std::vector<std::size_t> second_sizes = cluster_sizes(second);
  std::map<std::pair<Index, Index>, double> cells;
  for (std::size_t i = 0; i < first.size(); ++i) ++cells[{first[i], second[i]}];
  double bits = 0;
  for (const auto& [cell, count] : cells) {
    const auto margins = static_cast<double>(first_sizes[cell.first] * second_sizes[cell.second]);
    bits += count / static_cast<double>(first.size()) * std::log2(margins / (count * count));
  }
  return bits;
}

}  // namespace treeatlas
