#pragma once

#include <algorithm>
#include <cmath>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "numeric/row_scans.hpp"
#include "stats/hierarchical.hpp"

namespace treeatlas {

/// The distances among clusters, each of which is named by a point. Writing a merged cluster's
/// column would miss the cache at every step, so a row fetches its distances to newer clusters from
/// their rows, and only when it is read.
class ClusterRows {
 public:
  /// With `in_place`, which holds the same distances, no row is copied.
  ClusterRows(const Matrix& distances, Matrix* in_place, Linkage linkage)
      : source_(&distances),
        in_place_(in_place),
        linkage_(linkage),
        rows_(distances.rows()),
        sizes_(distances.rows(), 1),
        weights_(distances.rows(), linkage == Linkage::kWard ? 1 : 0) {}

  /// For average linkage, before any merge, if the points stand for clusters.
  void set_sizes(std::vector<double> sizes) { sizes_ = std::move(sizes); }

  /// Ward's method works on squares.
  double from_distance(double distance) const {
    return linkage_ == Linkage::kWard ? distance * distance : distance;
  }
  double to_distance(double value) const {
    return linkage_ == Linkage::kWard ? std::sqrt(value) : value;
  }

  /// It is true of the other live clusters, and finite elsewhere.
  std::span<double> row(Index cluster) {
    Row& row = rows_[cluster];
    if (row.values.empty()) row.values = first_values(cluster);
    for (const Union& newer : std::views::reverse(unions_)) {
      if (newer.merges <= row.merges) break;
      row.values[newer.cluster] = newer.values[cluster];
    }
    row.merges = merges_;
    return row.values;
  }

  void merge(Index gone, Index kept) {
    const std::span<const double> from = row(gone);
    const std::span<double> to = row(kept);
    if (linkage_ == Linkage::kComplete) {
      for (std::size_t i = 0; i < to.size(); ++i) to[i] = std::max(from[i], to[i]);
    } else if (linkage_ == Linkage::kSingle) {
      for (std::size_t i = 0; i < to.size(); ++i) to[i] = std::min(from[i], to[i]);
    } else {
      merge_rows({sizes_[gone], sizes_[kept], from[kept]}, from.data(), to, weights_.data());
    }
    std::erase_if(unions_,
                  [&](const Union& each) { return each.cluster == gone || each.cluster == kept; });
    rows_[kept].merges = ++merges_;
    unions_.push_back({to.data(), kept, merges_});
    sizes_[kept] += sizes_[gone];
    weights_[kept] += std::exchange(weights_[gone], 0);
    if (in_place_ == nullptr) spare_.push_back(rows_[gone].values);
  }

 private:
  struct Row {
    std::span<double> values;
    /// How many it has caught up on.
    Index merges = 0;
  };
  struct Union {
    const double* values;
    Index cluster;
    /// How many there had been once it was made.
    Index merges;
  };

  /// Copies share a few large blocks, in whose huge pages it is quicker to read across rows.
  std::span<double> room_for_row() {
    constexpr std::size_t kMostBlocks = 4;
    const std::size_t size = rows_.size();
    if (!spare_.empty()) {
      const std::span<double> room = spare_.back();
      spare_.pop_back();
      return room;
    }
    if (blocks_.empty() || blocks_.back().size() + size > blocks_.back().capacity()) {
      blocks_.emplace_back().reserve((size / kMostBlocks + 1) * size);
      prefer_huge_pages(blocks_.back().data(), blocks_.back().capacity() * sizeof(double));
    }
    blocks_.back().resize(blocks_.back().size() + size);
    return std::span(blocks_.back()).last(size);
  }

  std::span<double> first_values(Index cluster) {
    const std::span<const double> source = source_->row(cluster);
    const std::span<double> values =
        in_place_ == nullptr ? room_for_row() : in_place_->row(cluster);
    if (linkage_ == Linkage::kWard) {
      std::ranges::transform(source, values.begin(), [](double value) { return value * value; });
    } else if (in_place_ == nullptr) {
      std::ranges::copy(source, values.begin());
    }
    return values;
  }

  const Matrix* source_;
  Matrix* in_place_;
  Linkage linkage_;
  std::vector<Row> rows_;
  std::vector<double> sizes_;
  /// The same under Ward's method, where other clusters' sizes count, and otherwise 0.
  std::vector<double> weights_;
  /// The live clusters of several points, oldest first.
  std::vector<Union> unions_;
  Index merges_ = 0;
  std::vector<std::vector<double>> blocks_;
  std::vector<std::span<double>> spare_;
};

}  // namespace treeatlas
