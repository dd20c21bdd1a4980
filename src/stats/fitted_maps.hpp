#pragma once

// Maps that are improved step by step from a `start`, which has their shape. The distances are not
// all 0.

#include <cstdint>

#include "numeric/simd.hpp"
#include "treeatlas/stats/maps.hpp"

namespace treeatlas {

/// Sammon (1969).
Embedding sammon_map(const Matrix& distances, const Matrix& start, const Context& context);
/// Kruskal's (1964) non-metric scaling. Equal distances get equal fitted values.
Embedding kruskal_map(const Matrix& distances, const Matrix& start, const Context& context);
/// Curvilinear components (Demartines & Herault 1997).
Embedding cca_map(const Matrix& distances, const Matrix& start, std::uint64_t seed,
                  const Context& context);
/// van der Maaten (2014), in up to three dimensions.
Embedding tsne_map(const Matrix& distances, const Matrix& start, double perplexity,
                   const Context& context);

/// The root mean square of the distances between the points of centred `axes`.
double typical_distance(const Matrix& axes);

/// A value for each point and each earlier one, in rows that the layout kernels can read.
template <typename T>
class Triangle {
 public:
  explicit Triangle(std::size_t points) : values_(start_of(points)) {}

  T* row(std::size_t point) { return values_.data() + start_of(point); }
  const T* row(std::size_t point) const { return values_.data() + start_of(point); }

 private:
  /// Row i has room for i values, rounded up past a whole vector of floats.
  static std::size_t start_of(std::size_t point) {
    const std::size_t vectors = point / kLanes<float>;
    return kLanes<float> * (vectors + 1) * (vectors * kLanes<float> / 2 + point % kLanes<float>);
  }

  AlignedVector<T> values_;
};

}  // namespace treeatlas
