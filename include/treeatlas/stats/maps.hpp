#pragma once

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

}  // namespace treeatlas
