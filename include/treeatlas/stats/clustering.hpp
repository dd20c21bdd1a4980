#pragma once

// Statistics take a square, symmetric matrix of distances without NA, from `square_matrix`.

#include <cstddef>
#include <span>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

/// For each point, its cluster, from 0.
using Labels = std::vector<Index>;

/// Renumbers the clusters in order of their first points, so equal clusterings have equal labels.
Labels in_order_of_appearance(std::span<const Index> labels);

/// The number of points in each cluster.
std::vector<std::size_t> cluster_sizes(std::span<const Index> labels);

/// The sum of the `counts` in each cluster.
std::vector<std::size_t> sums_by(std::span<const Index> labels,
                                 std::span<const std::size_t> counts);

/// A row for each clustering, with each point's (b - a) / max(a, b), where a is the point's
/// mean distance within its cluster and b its least mean distance to another; a point alone in its
/// cluster counts 0 (Rousseeuw 1987). One pass over the distances serves all the clusterings.
Matrix silhouettes(const Matrix& distances, std::span<const Labels> clusterings,
                   const Context& context = default_context());
std::vector<double> mean_silhouettes(const Matrix& distances, std::span<const Labels> clusterings,
                                     const Context& context = default_context());

/// H(X|Y) + H(Y|X) in bits (Meila 2007): 0 if and only if the clusterings are the same.
double variation_of_information(std::span<const Index> first, std::span<const Index> second);

}  // namespace treeatlas
