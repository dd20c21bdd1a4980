#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "stats/hierarchical.hpp"

namespace treeatlas {

/// The distances among clusters, each of which is named by a point. Writing a merged cluster's
/// column would miss the cache at every step, so a row catches up on the merges only when it is
/// read.
class ClusterRows {
 public:
  /// With `in_place`, which holds the same distances, no row is copied.
  ClusterRows(const Matrix& distances, Matrix* in_place, Linkage linkage)
      : source_(&distances),
        in_place_(in_place),
        linkage_(linkage),
        rows_(distances.rows()),
        sizes_(distances.rows(), 1) {}

  /// Ward's method works on squares.
  double from_distance(double distance) const {
    return linkage_ == Linkage::kWard ? distance * distance : distance;
  }
  double to_distance(double value) const {
    return linkage_ == Linkage::kWard ? std::sqrt(value) : value;
  }

  /// It is true of the other live clusters.
  double* row(Index cluster) {
    Row& row = rows_[cluster];
    if (row.values == nullptr) start(row, cluster);
    with_update([&](const auto& update) {
      for (const Union& each : std::span(unions_).subspan(row.unions))
        row.values[each.kept] =
            update(each, row.values[each.gone], row.values[each.kept], sizes_[cluster]);
    });
    row.unions = unions_.size();
    return row.values;
  }

  /// Calls `visit(other, to_gone, to_kept, to_union)` for each of the `others`.
  template <typename Visit>
  void merge(Index gone, Index kept, std::span<const Index> others, const Visit& visit) {
    const double* const from = row(gone);
    double* const to = row(kept);
    const Union both{gone, kept, sizes_[gone], sizes_[kept], from[kept]};
    with_update([&](const auto& update) {
      for (const Index other : others) {
        const double before = to[other];
        to[other] = update(both, from[other], before, sizes_[other]);
        visit(other, from[other], before, to[other]);
      }
    });
    unions_.push_back(both);
    rows_[kept].unions = unions_.size();
    sizes_[kept] += sizes_[gone];
    if (in_place_ == nullptr) spare_.push_back(std::move(rows_[gone].copy));
  }

 private:
  struct Row {
    double* values = nullptr;
    std::vector<double> copy;
    /// How many it has caught up on.
    std::size_t unions = 0;
  };
  struct Union {
    Index gone;
    Index kept;
    /// Their sizes.
    double a;
    double b;
    double between;
  };

  void start(Row& row, Index cluster) {
    const std::span<const double> source = source_->row(cluster);
    if (!spare_.empty()) {
      row.copy = std::move(spare_.back());
      spare_.pop_back();
    }
    if (in_place_ == nullptr) row.copy.assign(source.begin(), source.end());
    const std::span<double> values = in_place_ == nullptr ? row.copy : in_place_->row(cluster);
    if (linkage_ == Linkage::kWard) {
      for (double& value : values) value *= value;
    }
    row.values = values.data();
  }

  /// Calls `body` with the update of Lance and Williams (1967), for a cluster of size `c`.
  template <typename Body>
  void with_update(const Body& body) const {
    switch (linkage_) {
      case Linkage::kAverage:
        return body([](const Union& u, double to_a, double to_b, double) {
          return (u.a * to_a + u.b * to_b) / (u.a + u.b);
        });
      case Linkage::kComplete:
        return body(
            [](const Union&, double to_a, double to_b, double) { return std::max(to_a, to_b); });
      case Linkage::kSingle:
        return body(
            [](const Union&, double to_a, double to_b, double) { return std::min(to_a, to_b); });
      case Linkage::kWard:
        return body([](const Union& u, double to_a, double to_b, double c) {
          return ((u.a + c) * to_a + (u.b + c) * to_b - c * u.between) / (u.a + u.b + c);
        });
    }
  }

  const Matrix* source_;
  Matrix* in_place_;
  Linkage linkage_;
  std::vector<Row> rows_;
  std::vector<double> sizes_;
  std::vector<Union> unions_;
  std::vector<std::vector<double>> spare_;
};

}  // namespace treeatlas
