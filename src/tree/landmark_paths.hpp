#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tree/clades.hpp"
#include "tree/leaf_paths.hpp"

namespace treeatlas {

/// Each taxon is placed by its distances to at most so many others, which keeps the time linear.
inline constexpr std::size_t kMostLandmarkTaxa = 64;

/// The taxa to measure from: all of them if they are few, and otherwise a draw that favours those
/// in most trees. It depends on their names, and not on their order.
std::vector<TaxonId> choose_landmark_taxa(const TreeSet& trees);

/// The paths in one unrooted tree from each of its landmarks to all its leaves. A row belongs to a
/// landmark, and has a value for each leaf. The landmarks are the last leaves, in the rows' order.
class LandmarkPaths {
 public:
  LandmarkPaths(std::span<const TaxonId> landmarks, std::size_t taxa);

  /// Takes time in proportion to the leaves times the landmarks. The tree has three leaves or more.
  void assign(const Tree& tree, bool with_lengths);

  std::span<const TaxonId> taxa() const { return taxa_; }
  std::size_t rows() const { return landmark_of_row_.size(); }
  /// Its position among all the landmarks.
  Index landmark(std::size_t row) const { return landmark_of_row_[row]; }
  std::size_t leaf_of_row(std::size_t row) const { return taxa_.size() - rows() + row; }

  /// The number of edges on each path, and the most that resolving the polytomies could make it.
  std::span<const std::int32_t> edges(std::size_t row) const { return row_of(edges_, row); }
  std::span<const std::int32_t> most_edges(std::size_t row) const {
    return row_of(is_binary_ ? edges_ : most_edges_, row);
  }
  /// A negative length counts as 0.
  std::span<const double> lengths(std::size_t row) const { return row_of(lengths_, row); }

 private:
  template <typename T>
  std::span<const T> row_of(const std::vector<T>& values, std::size_t row) const {
    return std::span(values).subspan(row * taxa_.size(), taxa_.size());
  }
  template <typename T>
  void fill_rows(LeafPaths<T>& paths, std::vector<T>& values) const;
  void number_leaves(const Tree& tree);
  void find_most_edges();

  std::span<const TaxonId> landmarks_;
  std::vector<bool> is_landmark_;
  std::vector<Index> leaf_of_;
  std::vector<TaxonId> taxa_;
  std::vector<Index> landmark_of_row_;
  Clades clades_;
  bool is_binary_ = true;
  LeafPaths<std::int32_t> counted_;
  LeafPaths<double> measured_;
  std::vector<std::int32_t> edges_;
  std::vector<std::int32_t> most_edges_;
  std::vector<double> lengths_;
};

}  // namespace treeatlas
