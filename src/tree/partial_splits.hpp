#pragma once

// Trees on different taxa have no splits in common to count. The candidates come instead from
// neighbour joining on the mean numbers of edges between taxa (as in ASTRID; Vachaspati & Warnow
// 2015), and each is then put to the trees that can speak to it.

#include <cstddef>
#include <span>
#include <vector>

#include "tree/branch_votes.hpp"
#include "tree/clades.hpp"
#include "tree/leaf_paths.hpp"

namespace treeatlas {

/// The commonest taxa of a set, each with a row. The root, if it counts, has the last.
class TaxonRows {
 public:
  TaxonRows(const TreeSet& trees, bool rooted);

  const std::vector<TaxonId>& taxa() const { return taxa_; }
  Index row_of(TaxonId taxon) const { return row_of_[taxon]; }
  bool rooted() const { return rooted_; }
  std::size_t size() const { return taxa_.size() + (rooted_ ? 1 : 0); }

  /// Cuts a tree down to these taxa, and says whether it keeps two.
  bool restrict(const Tree& tree);
  /// Of the last tree restricted: its clades, and each leaf's row.
  const Clades& clades() const { return clades_; }
  std::span<const Index> rows() const { return rows_; }

 private:
  std::vector<TaxonId> taxa_;
  bool rooted_;
  std::vector<Index> row_of_;
  std::vector<Index> leaf_of_;
  CladeBuilder builder_;
  Clades clades_;
  std::vector<Index> rows_;
};

/// Weighted sums of the number of edges between every two rows, below the diagonal.
struct PathSums {
  explicit PathSums(std::size_t size)
      : weights(size, size), sums(size, size), squares(size, size) {}

  void add(const TaxonRows& restricted, double weight);
  /// The neighbour-joining tree of the mean numbers of edges. Its taxa are the rows, and if
  /// `rooted` it hangs from the last of them.
  Tree joined(bool rooted, const Context& context) const;

  Matrix weights;
  Matrix sums;
  Matrix squares;
};

struct Votes {
  double agreeing = 0;
  /// The weight, and the number, of the trees that voted.
  double informative = 0;
  std::size_t trees = 0;

  void add(const BranchVote& vote, double weight) {
    if (vote.choice == BranchVote::Choice::kBranch) agreeing += weight;
    informative += weight;
    ++trees;
  }
};

}  // namespace treeatlas
