#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "treeatlas/stats/clustering.hpp"
#include "treeatlas/stats/maps.hpp"

namespace treeatlas::naive {

/// Euclidean distances on the first `dimensions` rows of `axes`.
Matrix euclidean(const Matrix& axes, std::size_t dimensions);
double medoid_cost(const Matrix& distances, std::span<const Index> medoids);
double mean_silhouette(const Matrix& distances, const Labels& labels);
/// Of clusters `a` and `b`, about the best member.
double radius_of_union(const Matrix& distances, const Labels& labels, Index a, Index b);
double lowest_minimax_merge(const Matrix& distances, const Labels& labels);
MapQuality map_quality(const Matrix& original, const Matrix& mapped, std::size_t neighbours);
/// By Kruskal's method.
double spanning_tree_length(const Matrix& distances);

}  // namespace treeatlas::naive
