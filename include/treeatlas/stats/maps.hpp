#pragma once

// Maps of points in few dimensions, and measures of how well they keep the distances.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/base/matrix.hpp"
#include "treeatlas/base/random.hpp"

namespace treeatlas {

enum class MapMethod : std::uint8_t {
  kPcoa,
  kCailliez,
  kSammon,
  kKruskal,
  kCca,
  kDiffusion,
  kLaplacian,
  kTsne,
  kLandmarks,
  kBourgain,
};

/// In the order of the enumerators.
const std::vector<std::string>& map_method_names();
const std::string& name_of(MapMethod method);

/// Whether the map in fewer dimensions is the first axes of that in more.
bool is_nested(MapMethod method);
inline constexpr std::size_t kMostTsneDimensions = 3;

struct Embedding {
  /// An axis in each row, a point in each column. There is always at least one axis.
  Matrix axes;
  /// For each axis, if it is an eigenvector.
  std::vector<double> eigenvalues;
  /// Of principal coordinates: the sum of all eigenvalues, negative ones included.
  double total_variance = kNA;
  /// What was minimised, if anything; see docs/maps.md.
  double stress = kNA;
  /// Cailliez's.
  double constant = kNA;
  std::vector<Index> landmarks;
  /// What a user must know, or nothing.
  std::string caveat;
};

struct MapRequest {
  MapMethod method = MapMethod::kPcoa;
  /// Bourgain's embedding sets its own, and eigenvectors may be fewer.
  std::size_t dimensions = 2;
  /// If there are none, they are chosen far apart.
  std::vector<Index> landmarks;
  double perplexity = 30;
  std::uint64_t seed = kDefaultSeed;
};

/// The map in `request.dimensions` dimensions and, if `every` is set and the method is not nested,
/// before it those in 1, 2 and so on.
std::vector<Embedding> embed(const Matrix& distances, const MapRequest& request, bool every,
                             const Context& context = default_context());

/// The distances on the first `dimensions` of the `axes`, among these points.
Matrix mapped_distances(const Matrix& axes, std::size_t dimensions, std::span<const Index> points);

/// These columns of the first `dimensions` of the `axes`.
Matrix axes_of(const Matrix& axes, std::size_t dimensions, std::span<const Index> points);

/// How well a map keeps the original distances (Venna & Kaski 2001), judged on each point's 10
/// nearest neighbours, or fewer among under 21 points.
struct MapQuality {
  static constexpr double kTrustworthy = 0.95;

  /// Falls from 1 as points that look close turn out to be far apart.
  double trustworthiness = 1;
  /// Falls from 1 as close points are drawn far apart.
  double continuity = 1;
  /// Pearson's r between original and mapped distances; NA if either are all equal.
  double correlation = kNA;
  /// The standard errors of the first two, if the points are a random sample.
  double trustworthiness_error = kNA;
  double continuity_error = kNA;

  bool is_trustworthy() const {
    return trustworthiness > kTrustworthy && continuity > kTrustworthy;
  }
};

/// The quality of the first `fewest` axes, of one more, and so on; `axes` has one in each row.
/// Distances that agree to seven digits are tied, and ties go by input order. O(axes * points^2). A
/// `step` above 1 gives an estimate from the neighbours of every such point.
std::vector<MapQuality> map_quality(const Matrix& distances, const Matrix& axes,
                                    const Context& context = default_context(),
                                    std::size_t fewest = 1, std::size_t step = 1);

/// The slope of log(share of pairs within r) against log r (Grassberger & Procaccia 1983).
struct CorrelationDimension {
  /// The range of r is that which takes in from 1% to 25% of the pairs.
  static constexpr double kLeastShare = 0.01;
  static constexpr double kMostShare = 0.25;

  /// NA if that range holds under three different distances.
  double slope = kNA;
  double from = kNA;
  double to = kNA;
};

/// The ratios of mapped to original distances, over the pairs that are apart.
struct Stretch {
  double least = kNA;
  double most = kNA;

  /// NA if the map puts two such points in one place.
  double distortion() const { return least > 0 ? most / least : kNA; }
};

/// The points outside a sample are placed on its map by landmarks. This is what that does to the
/// sampled points that are neither landmarks nor outliers, in five-fold cross-validation.
struct PlacingError {
  std::size_t held_out = 0;
  /// Those that get another label.
  std::size_t mislabelled = 0;
  /// How far they move on the first two axes, over how far they are from the middle, both as root
  /// mean squares; and its standard error. NA if the map is one place.
  double shift = kNA;
  double shift_error = kNA;
};

}  // namespace treeatlas
