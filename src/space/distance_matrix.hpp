#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "treeatlas/space/distances.hpp"

namespace treeatlas {

/// The place of a pair among (0,1), (0,2)... (1,2)..., the order of R's `dist` and SciPy's `pdist`.
inline std::size_t condensed_offset(std::size_t size, std::size_t low, std::size_t high) {
  return low * (2 * size - low - 3) / 2 + high - 1;
}

/// Stored distances, in that order.
class DistanceMatrix final : public Distances {
 public:
  /// The values start undefined. Throws `InputError` if they cannot fit in memory.
  explicit DistanceMatrix(std::size_t size);

  std::size_t size() const override { return size_; }
  void fill(const Tile& tile) const override;

  std::span<const double> condensed() const { return {values_.get(), size_ * (size_ - 1) / 2}; }
  std::span<double> condensed() { return {values_.get(), size_ * (size_ - 1) / 2}; }

 private:
  std::size_t offset(std::size_t low, std::size_t high) const {
    return condensed_offset(size_, low, high);
  }

  std::size_t size_;
  std::unique_ptr<double[]> values_;
};

/// A view in which point i stands for point `source_of[i]` of other distances. It selects
/// points, or hands each repeated topology the distances of its first occurrence.
class Reindexed final : public Distances {
 public:
  Reindexed(std::shared_ptr<const Distances> source, std::vector<Index> source_of);

  std::size_t size() const override { return source_of_.size(); }
  void fill(const Tile& tile) const override;
  std::size_t tile_side() const override { return source_->tile_side(); }

 private:
  std::shared_ptr<const Distances> source_;
  std::vector<Index> source_of_;
};

}  // namespace treeatlas
