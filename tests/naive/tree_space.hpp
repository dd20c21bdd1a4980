#pragma once

#include <span>

#include "naive/splits.hpp"

namespace treeatlas::naive {

/// Owen and Provan's method as they state it, with a plain maximum flow.
double geodesic_length(const Edges& first, const Edges& second);
/// The least over all orders in which the edges could be exchanged. Exponential.
double shortest_valid_path(const Edges& first, const Edges& second);

/// Every length divided by their L1 or L2 norm.
Edges scaled(Edges edges, double power);
/// For trees of total length 1 and up to five leaves, of which `pendants` have an edge.
double small_projective_distance(const Edges& first, const Edges& second, double pendants);

/// The least variance that a fixed-point iteration finds in any binary topology.
double least_variance(std::span<const Tree> trees);

}  // namespace treeatlas::naive
