#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "tree/clades.hpp"
#include "tree/fingerprint.hpp"
#include "treeatlas/base/matrix.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

template <typename T>
using CladeMap = boost::unordered_flat_map<Fingerprint, T, Fingerprint::Hash>;

/// A tree's clades, with a fingerprint for each of their nodes.
struct PrintedTree {
  Clades clades;
  std::vector<Fingerprint> prints;
  double weight = 1;
  Index run = 0;

  std::span<const Fingerprint> splits() const {
    return std::span(prints).subspan(clades.leaf_count(), clades.split_count());
  }
};

/// A stream of trees on the same taxa, seen as their clades or, if not `rooted`, their splits.
class CladeStream {
 public:
  /// `first` starts with one of the `trees`.
  CladeStream(TreeStream trees, const TreeSet& first, bool rooted, Context context);

  const TreeStream& trees() const { return trees_; }
  const Context& context() const { return context_; }
  bool rooted() const { return rooted_; }
  /// Of each leaf of `Clades`; the root's, if it is one, is `kNone`.
  std::span<const TaxonId> taxa() const { return taxa_; }
  /// These follow the order of the taxa's names, and so not the way that the trees are written.
  Fingerprint print_of(TaxonId taxon) const { return leaf_prints_[leaf_of_[taxon]]; }
  Fingerprint print_of_all() const { return all_; }

  PrintedTree printed(const Tree& tree) const;
  /// Calls `visit` with the next few trees, until all have come.
  void for_each(const std::function<void(std::span<const PrintedTree>)>& visit) const;
  /// How many trees to work on at once: enough to repay starting the threads.
  std::size_t trees_per_round() const;
  /// A row for each of the `clades`, with the weight of the trees of each run that have it. Run r
  /// has the column `column_of_run[r]`, or is left out if that is `kNone`.
  Matrix weights_by_run(std::span<const Fingerprint> clades, std::span<const Index> column_of_run,
                        std::size_t columns) const;

 private:
  void print(const Tree& tree, CladeBuilder& builder, PrintedTree& out) const;

  TreeStream trees_;
  Context context_;
  bool rooted_;
  std::vector<TaxonId> taxa_;
  std::vector<Index> leaf_of_;
  std::vector<Fingerprint> leaf_prints_;
  Fingerprint all_;
};

/// The logarithm of a product of clade frequencies. It is in fixed point, so that equal products
/// tie in whatever order they are formed.
using Credibility = std::int64_t;
Credibility credibility_of(double frequency);
double log_of(Credibility credibility);

/// So many take about 130 MB.
inline constexpr std::size_t kMostClades = 3'000'000;

struct CladeCounts {
  struct Count {
    double weight = 0;
    Index leaves = 0;
    /// From 0, in no particular order.
    Index id = 0;
  };

  /// Without the trivial ones.
  CladeMap<Count> clades;
  double total = 0;
  std::size_t distinct = 0;
  /// If there were too many clades to keep, those left out have this weight or less.
  double floor = 0;
  /// If asked for: the first tree of the highest credibility, alone. All its clades are kept.
  std::optional<TreeSet> best;
  Credibility best_credibility = 0;
};

struct CountOptions {
  bool find_best = false;
  std::size_t most_clades = kMostClades;
};

/// Every count and the best tree are exact. With over `most_clades` distinct clades, they are
/// counted a range of fingerprints to a pass, and only the commonest are kept.
CladeCounts count_clades(const CladeStream& stream, const CountOptions& options = {});

}  // namespace treeatlas
