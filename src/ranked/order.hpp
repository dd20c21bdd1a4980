#pragma once

// The order and the balls of Samyak & Palacios (2024), for isochronous shapes.

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "treeatlas/ranked/genealogy.hpp"

namespace treeatlas::ranked {

/// Reading the F-matrices column by column, the larger entry comes first: so the ladder is first.
bool is_lexicographically_before(const Code& a, const Code& b);

/// Each shape's squared distance to the reference; negative if the shape is at least as near to the
/// ladder as to the balanced tree.
std::vector<double> signed_squared_distances(std::span<const Code> shapes, const Code& reference);

/// The shapes by increasing signed distance, and then lexicographically.
std::vector<Index> total_order(std::span<const Code> shapes,
                               std::span<const double> signed_squares);

struct Ball {
  double squared_radius = 0;
  double mass = 0;
  /// The number of shapes within it.
  std::size_t size = 0;
  /// The shapes at exactly its radius, with a negative and a positive sign, in order.
  std::array<std::vector<Index>, 2> boundary;
};

/// The smallest ball about the centre that holds `level` of the weight of the distinct `shapes`.
Ball credible_ball(std::span<const Code> shapes, std::span<const double> weights,
                   const Code& centre, double level);

}  // namespace treeatlas::ranked
