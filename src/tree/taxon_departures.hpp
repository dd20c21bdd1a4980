#pragma once

// How far each taxon in one tree departs from its place in the others. A path's departure is the
// logarithm of its size, less the mean of that over the trees that have both its ends.

#include <cstddef>
#include <span>
#include <vector>

#include "tree/landmark_paths.hpp"

namespace treeatlas {

/// What the paths from the landmarks are usually like.
class UsualPaths {
 public:
  /// Each taxon's means rest on this many trees at least, or on all that have it.
  static constexpr std::size_t kEnoughTrees = 200;

  /// Lengths are ignored unless `with_lengths`.
  UsualPaths(const TreeSet& trees, bool with_lengths, const Context& context);

 private:
  friend class TaxonDepartures;

  /// For each taxon, the mean logarithm of its number of edges to this landmark, or of its distance
  /// in units of the tree's scale. NA if the two were never seen together.
  std::span<const float> edges(Index landmark) const { return of(edges_, landmark); }
  std::span<const float> lengths(Index landmark) const { return of(lengths_, landmark); }
  std::span<const float> of(const std::vector<float>& means, Index landmark) const {
    return std::span(means).subspan(landmark * taxa_, taxa_);
  }
  bool measures(const Tree& tree) const { return with_lengths_ && tree.has_branch_lengths(); }

  std::size_t taxa_;
  bool with_lengths_;
  std::vector<TaxonId> landmarks_;
  /// The logarithm of each number of edges.
  std::vector<float> logs_;
  std::vector<float> edges_;
  std::vector<float> lengths_;
};

/// The departures of one tree at a time. Its leaves are numbered as in `LandmarkPaths`.
class TaxonDepartures {
 public:
  /// With fewer landmarks in a tree, no taxon can move much further than lineage sorting takes it.
  static constexpr std::size_t kFewestToBeMisplaced = 6;
  /// A median needs three others.
  static constexpr std::size_t kFewestToBeOverlong = 4;

  explicit TaxonDepartures(const UsualPaths& usual);

  /// The tree has `kFewestToBeOverlong` leaves or more.
  void assign(const Tree& tree);
  const LandmarkPaths& paths() const { return paths_; }

  /// The standard deviation of the departures of a leaf's paths, in edges: a taxon that has moved
  /// is nearer to some taxa and further from others. A polytomy is taken to be resolved in whatever
  /// way departs least. NA with too few paths.
  double displacement(std::size_t leaf) const;
  /// The number of paths in that.
  double path_count(std::size_t leaf) const { return counts_[leaf]; }
  /// Takes one landmark out of every other leaf's displacement.
  void ignore_row(std::size_t row) { add_row(row, -1); }

  /// The median distance between two landmarks, or NA if lengths are not measured.
  double scale() const { return scale_; }
  /// For each leaf, the median departure of its paths' lengths, less the median of that over the
  /// leaves. NA with too few paths.
  std::vector<float> stretches() const;

 private:
  void add_row(std::size_t row, float sign);

  const UsualPaths* usual_;
  LandmarkPaths paths_;
  double scale_ = kNA;
  std::vector<float> counts_;
  std::vector<float> sums_;
  std::vector<float> squares_;
};

/// The value that has this `share` of the others below it, which reorders them. Of two or more it
/// is never the greatest, so that one stray value cannot be its own yardstick. NA if there is none.
float order_statistic(std::span<float> values, double share);

}  // namespace treeatlas
