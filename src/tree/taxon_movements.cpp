// How much each taxon's numbers of edges to the others vary, among trees and between their groups.

#include <algorithm>
#include <cmath>

#include "tree/clades.hpp"
#include "tree/leaf_paths.hpp"
#include "tree/partial_splits.hpp"
#include "treeatlas/tree/support.hpp"

namespace treeatlas {
namespace {

/// The commonest taxa of a set, each with a row. The root, if it counts, has the last.
class TaxonRows {
 public:
  TaxonRows(const TreeSet& trees, bool rooted)
      : taxa_(commonest_taxa(trees)),
        rooted_(rooted),
        row_of_(trees.taxa().size(), kNone),
        leaf_of_(row_of_),
        builder_({.rooted = rooted}) {
    for (Index row = 0; row < taxa_.size(); ++row) row_of_[taxa_[row]] = row;
  }

  const std::vector<TaxonId>& taxa() const { return taxa_; }
  std::size_t size() const { return taxa_.size() + (rooted_ ? 1 : 0); }

  /// Cuts a tree down to these taxa, and says whether it keeps two.
  bool restrict(const Tree& tree) {
    rows_.clear();
    for (const TaxonId taxon : tree.taxa()) {
      if (row_of_[taxon] == kNone) continue;
      leaf_of_[taxon] = static_cast<Index>(rows_.size());
      rows_.push_back(row_of_[taxon]);
    }
    if (rows_.size() < 2) return false;
    builder_.build(tree, leaf_of_, static_cast<Index>(rows_.size()), clades_);
    if (rooted_) rows_.push_back(static_cast<Index>(taxa_.size()));
    return true;
  }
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

  void add(const TaxonRows& restricted, double weight) {
    const std::span<const Index> rows = restricted.rows();
    LeafPaths<double> paths;
    paths.assign(restricted.clades(), 1, [](Index) { return 1; });
    std::vector<double> edges(weights.rows());
    for (Index leaf = 0; leaf < rows.size(); ++leaf) {
      paths.write_path_lengths(leaf, edges.data());
      for (Index other = 0; other < leaf; ++other) {
        weights(rows[leaf], rows[other]) += weight;
        sums(rows[leaf], rows[other]) += weight * edges[other];
        squares(rows[leaf], rows[other]) += weight * edges[other] * edges[other];
      }
    }
  }

  Matrix weights;
  Matrix sums;
  Matrix squares;
};

/// Of every `step`th tree, which stands for those that follow it.
PathSums path_sums(const TreeSet& trees, std::span<const Index> group, std::size_t step,
                   TaxonRows& rows) {
  PathSums paths(rows.size());
  for (std::size_t i = 0; i < group.size(); i += step) {
    const auto copies = static_cast<double>(std::min(step, group.size() - i));
    if (rows.restrict(trees[group[i]])) paths.add(rows, copies * trees.info(group[i]).weight);
  }
  return paths;
}

}  // namespace

std::vector<TaxonMovement> taxon_movements(const TreeSet& trees,
                                           std::span<const std::vector<Index>> groups, bool rooted,
                                           std::size_t step, const Context& context) {
  TaxonRows rows(trees, rooted);
  PathSums all(rows.size());
  Matrix between(rows.size(), rows.size());
  for (const std::vector<Index>& group : groups) {
    context.stop_if_asked();
    const PathSums own = path_sums(trees, group, step, rows);
    for (std::size_t i = 0; i < between.values().size(); ++i) {
      if (own.weights.values()[i] == 0) continue;
      all.weights.values()[i] += own.weights.values()[i];
      all.sums.values()[i] += own.sums.values()[i];
      all.squares.values()[i] += own.squares.values()[i];
      between.values()[i] += std::pow(own.sums.values()[i], 2) / own.weights.values()[i];
    }
  }
  std::vector<TaxonMovement> movements;
  for (std::size_t row = 0; row < rows.taxa().size(); ++row) {
    TaxonMovement sum{rows.taxa()[row], 0, 0};
    double others = 0;
    for (std::size_t other = 0; other < rows.size(); ++other) {
      const auto [j, i] = std::minmax(row, other);
      if (all.weights(i, j) == 0) continue;
      const auto spread = [&, scale =
                                  all.weights(i, j) / std::pow(all.sums(i, j), 2)](double squares) {
        constexpr double kRounding = 1e-12;
        return squares * scale - 1 > kRounding ? std::sqrt(squares * scale - 1) : 0;
      };
      sum.shift += spread(between(i, j));
      sum.instability += spread(all.squares(i, j));
      ++others;
    }
    movements.push_back(
        {sum.taxon, groups.size() > 1 ? sum.shift / others : kNA, sum.instability / others});
  }
  return movements;
}

}  // namespace treeatlas
