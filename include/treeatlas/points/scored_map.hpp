#pragma once

// Pictures of points. A `ScoredMap` is a map with every measure of how it misleads: `draw_map`
// makes one, and the functions after it add to it. A `View` is two axes of one or, for trees of
// three or four leaves, their exact places.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "treeatlas/analysis/tree_distances.hpp"
#include "treeatlas/base/table.hpp"
#include "treeatlas/stats/clustering.hpp"
#include "treeatlas/stats/maps.hpp"

namespace treeatlas {

inline constexpr std::size_t kMostDimensions = 12;

/// Of the map in one number of dimensions.
struct MapScore : MapQuality {
  std::size_t dimensions = 0;
  double kendall = kNA;
  double tree_extension = kNA;
  /// The best clustering of the distances, found again on the map by its method: its silhouette
  /// there, and how far it is from the first, in bits.
  double silhouette = kNA;
  double variation_of_information = kNA;
  /// Adjusted, for each of the map's `covariates`.
  std::vector<double> r_squared;
};

/// Of two axes, counted from 0, by themselves.
struct ViewScore : MapQuality {
  std::size_t first = 0;
  std::size_t second = 0;
};

/// The best clustering of the two-dimensional picture.
struct Picture {
  std::size_t k = 0;
  double silhouette = kNA;
  double silhouette_in_distances = kNA;

  bool invents_clusters() const {
    return strength_of(silhouette) >= Strength::kReasonable &&
           strength_of(silhouette_in_distances) < Strength::kReasonable;
  }
};

struct ScoredMap {
  MapRequest request;
  /// One, or one for each number of dimensions.
  std::vector<Embedding> fits;
  /// By increasing dimensions.
  std::vector<MapScore> scores;

  /// Of the original distances: for each point, its neighbour, or `kNone`.
  std::vector<Index> spanning_tree;
  CorrelationDimension correlation_dimension;
  /// If above 0, Kendall's tau and the correlation dimension are estimates from so many pairs.
  std::size_t sampled_pairs = 0;

  /// Of the best clustering of the distances.
  double silhouette = kNA;
  std::optional<Picture> picture;
  /// If above 0, those are estimates from so many points.
  std::size_t sampled_points = 0;

  std::vector<std::string> covariates;

  /// Every two axes but the first two.
  std::vector<ViewScore> views;
  bool views_are_estimates = false;
  /// For some pairs, their distance and that on the first two axes.
  std::vector<std::pair<double, double>> shepard;

  /// The fit whose first axes are the map in so many dimensions, or the nearest to that.
  const Embedding& in(std::size_t dimensions) const;
  const MapScore& score_in(std::size_t dimensions) const;
  /// The fewest dimensions that make a trustworthy map.
  std::optional<std::size_t> trustworthy_dimensions() const;
};

/// The map and its `MapQuality`. With `every`, in each number of dimensions up to those asked for.
ScoredMap draw_map(const Matrix& distances, const MapRequest& request, bool every,
                   const Context& context = default_context());

/// Kendall's tau, the spanning tree's extension and the correlation dimension.
void measure_distortion(ScoredMap& map, const Matrix& distances, std::size_t most_pairs,
                        const Context& context = default_context());

/// What a page needs to show any two axes: their quality, the spanning tree and the Shepard plot.
void score_views(ScoredMap& map, const Matrix& distances,
                 const Context& context = default_context());

/// Principal coordinates in up to `kMostDimensions`, with those views.
ScoredMap principal_map(const Matrix& distances, const Context& context = default_context());

/// How mapping changes the clustering. `distances` and `counts` are of the map's `points`, and
/// `search`, if given, is what `search_clusters` found among them.
void compare_clusterings(ScoredMap& map, const Matrix& distances, std::span<const Index> points,
                         const std::vector<std::size_t>& counts, const ClusterSearch* search,
                         const Context& context = default_context());

/// Regresses each numeric covariate of the trees, as its mean at each point, on the axes.
void explain_covariates(ScoredMap& map, const Table& covariates,
                        std::span<const Index> point_of_tree);

/// A row for each number of dimensions; see docs/maps.md.
Table quality_table(const ScoredMap& map);

/// Sentences on a picture that invents clusters, on covariates that it hides, and on the method.
std::vector<std::string> cautions(const ScoredMap& map, bool has_clusters = false);

/// What is an estimate, or nothing.
std::string estimates_in(const ScoredMap& map);

/// A picture of some trees.
struct View {
  enum class Kind : std::uint8_t {
    /// Three leaves: each tree by its edges' shares of its length, with the first corner on top.
    kTriangle,
    /// Four leaves: a spoke for each topology, and each tree out along it by its internal edge.
    kFourLeaves,
    /// Two principal coordinates.
    kMap,
  };
  using Place = std::array<double, 2>;

  Kind kind = Kind::kMap;
  /// The leaves at the corners, or the topologies of the spokes: up, then left, then right.
  std::vector<std::string> labels;
  /// NA for a tree that has no place: one of no length on the triangle, or an extra one on a map.
  std::vector<Place> trees;
  std::vector<Place> extras;
  std::optional<ScoredMap> map;
};

std::string_view name_of(View::Kind kind);

/// Adds the columns x and y.
void add_places(Table& table, std::span<const View::Place> places);

/// Whether the trees can be drawn on the triangle.
bool fit_triangle(const TreeSet& trees, bool rooted);

/// The triangle or the spokes, if the trees fit either. `extras`, such as centres, are on the same
/// taxa as the trees.
std::optional<View> draw_tiny(const TreeSet& trees, const MetricChoice& metric,
                              std::span<const Tree> extras,
                              const Context& context = default_context());

/// The first two axes of a map with a point for each tree.
View view_of(ScoredMap map, std::size_t extras);

}  // namespace treeatlas
