#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "treeatlas/space/distances.hpp"
#include "treeatlas/stats/clustering.hpp"

namespace treeatlas {

/// Among the points that have a weight, the first with the least weighted sum of squared distances.
Index medoid(const Matrix& distances, std::span<const double> weights);
/// The same under each of several weightings, in one pass over the distances.
std::vector<Index> medoids(const Matrix& distances, std::span<const std::vector<double>> weights);

class Medoid final : public Centre {
 public:
  /// The distances must outlive it.
  Medoid(const Matrix& distances, std::span<const double> weights)
      : distances_(&distances), point_(medoid(distances, weights)) {}

  Index point() const { return point_; }
  void distances_to(std::span<const Index> points, std::span<double> out) const override;
  double distance_to(const Centre& other) const override;

 private:
  const Matrix* distances_;
  Index point_;
};

/// For a metric that has no mean.
CentreFinder medoid_finder(const Matrix& distances);

/// 1 for the points with this label, and 0 for the others.
std::vector<double> members_of(std::span<const Index> labels, Index label);

struct KMeans {
  Labels labels;
  std::vector<std::unique_ptr<Centre>> centres;
  /// The summed squared distance of the points to their centres.
  double cost = 0;
};

/// Lloyd's method with the metric's own centres: the best of several k-means++ starts. Needs
/// `k` points that are not at distance 0. Each point stands for its count of equal ones.
KMeans k_means(const Matrix& distances, std::span<const std::size_t> counts,
               const CentreFinder& find, std::size_t k, std::uint64_t seed,
               const Context& context = default_context());

}  // namespace treeatlas
