#pragma once

#include <optional>
#include <vector>

#include "tree/branch_fit.hpp"
#include "tree/reference_branches.hpp"

namespace treeatlas {

/// Numbers the leaves of one tree after another in the reference's order, as `BranchFitter` needs.
/// Those that the reference lacks are left out. Several tips of one taxon follow each other.
class ReferenceNumbering {
 public:
  /// The trees have so many `taxa`.
  ReferenceNumbering(const ReferenceBranches& reference, std::size_t taxa);

  void assign(const Tree& tree);
  Index size() const { return before_.back(); }
  /// For each leaf, 1 over the number of its taxon's tips. Empty if no taxon has several.
  std::span<const double> weights() const { return weights_; }
  /// Of the tree that was assigned or, if no taxon has several tips, of the reference cut down to
  /// it. There must be a leaf.
  void build_clades(const Tree& tree, Clades& out);

  /// The runs for a branch's four groups, and which of AB|CD, AC|BD and BC|AD is each of their
  /// arrangements.
  struct Around {
    FourRuns runs;
    std::array<Index, 3> arrangements{};

    std::array<double, 3> in_usual_order(const std::array<double, 3>& values) const {
      std::array<double, 3> ordered{};
      for (Index k = 0; k < 3; ++k) ordered[arrangements[k]] = values[k];
      return ordered;
    }
  };
  /// None if the tree lacks a group.
  std::optional<Around> around(const std::array<LeafRun, 4>& groups) const;
  /// The runs for a side alone, which are enough for all but the quartets.
  FourRuns beside(LeafRun below) const;

 private:
  const ReferenceBranches* reference_;
  /// For each taxon: its place in the reference, and the number of its first tip.
  std::vector<Index> place_of_;
  std::vector<Index> leaf_of_;
  /// For each place and for the end, the tree's leaves before it.
  std::vector<Index> before_;
  std::vector<double> weights_;
  CladeBuilder builder_{{}};
};

}  // namespace treeatlas
