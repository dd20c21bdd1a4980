#pragma once

// How near a tree comes to a branch that it lacks: the transfer index, and the quartets around it.
//
// The tree's leaves are numbered in the reference's order, so that the four groups around a branch
// are runs of numbers. A clade whose least and greatest leaves are in one run lies within one
// group, and counts only by its size. Only the clades that mix groups are visited, from the
// smallest that surely holds three whole groups. Those are few if the trees are alike, whatever
// their size and depth.

#include <array>
#include <span>
#include <vector>

#include "tree/clades.hpp"

namespace treeatlas {

/// Runs 0, 1 and 2 are the leaves from one cut up to the next. Run 3 is all the others, among them
/// the anchor. Arrangement k has run k with run 3, against the other two.
struct FourRuns {
  std::array<Index, 4> cuts{};
  /// The arrangement that the branch stands for.
  Index own = 0;
};

struct BranchFit {
  /// The fewest leaves that must change sides for the tree to have the branch (Lemoine et al.
  /// 2018).
  double transfer = 0;
  /// For each arrangement: the share of the quartets, with a leaf from each run, that have it.
  std::array<double, 3> quartets{};
  /// For each arrangement: whether some split of the tree contradicts it.
  std::array<bool, 3> is_contradicted{};
};

/// Fits one tree after another, reusing its buffers.
class BranchFitter {
 public:
  /// Takes linear time. The `tree` must outlive the calls that follow. If its leaves have
  /// `weights`, a quartet weighs the product of its four, and only the quartets mean anything.
  void assign(const Clades& tree, std::span<const double> weights = {});

  /// Each side of the branch has two leaves or more. No run is empty if it is `with_quartets`.
  BranchFit fit(const FourRuns& runs, bool with_quartets);
  /// The clades that contradict the branch of the last fit.
  std::span<const Index> conflicts() const { return conflicts_; }

 private:
  /// The weight of the leaves in each of the four runs.
  using Counts = std::array<double, 4>;

  struct Span {
    Index low = 0;
    Index high = 0;
    Index size = 1;
    Index parent = kNone;
    double weight = 1;

    bool has_no_gap() const { return high - low + 1 == size; }
  };

  Index node_holding(const FourRuns& runs) const;
  void mark_paths(Index first, Index end, Index top);
  void find_mixed_nodes(const FourRuns& runs);
  void add_quartets_at(Index node, const Counts& totals, std::array<double, 3>& quartets) const;
  std::span<const Index> children_of(Index node) const {
    return tree_->children_of(tree_->clades[node - tree_->leaf_count()]);
  }

  const Clades* tree_ = nullptr;
  /// For each node.
  std::vector<Span> spans_;
  std::vector<Counts> counts_;
  std::vector<Index> marks_;
  Index mark_ = 0;
  /// For each leaf, the smallest clade without a gap that holds it and the next leaf.
  std::vector<Index> joins_;
  std::vector<Index> reach_;
  /// For each leaf and for the end, the weight of the leaves before it.
  std::vector<double> before_;
  /// Parents come before their children.
  std::vector<Index> mixed_;
  std::vector<Index> conflicts_;
};

}  // namespace treeatlas
