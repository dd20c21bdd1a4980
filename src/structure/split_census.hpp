#pragma once

// The common splits of trees that all have the same taxa. As in `Clades`, the last leaf is the
// anchor, and a split is known by its side without the anchor.

#include <span>
#include <vector>

#include "tree/fingerprint.hpp"
#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// A split is common if at least this share of the trees has it. A tree has under n splits, so at
/// most 10n are common.
inline constexpr double kCommonFrequency = 0.1;

/// Sums of weights are rounded, and a frequency this near a threshold counts as equal to it.
inline constexpr double kFrequencyRounding = 1e-9;

inline bool is_majority(double frequency) { return frequency > 0.5 + kFrequencyRounding; }

/// Numbers some taxa as leaves. In rooted trees the root is one more leaf, the last.
struct LeafNumbering {
  /// Leaf i is `leaf_taxa[i]`, which is one of `all_taxa` taxa.
  LeafNumbering(std::vector<TaxonId> leaf_taxa, std::size_t all_taxa, bool is_rooted);

  Index size() const { return static_cast<Index>(prints.size()); }
  Index anchor() const { return size() - 1; }

  std::vector<TaxonId> taxa;
  /// `kNone` for a taxon that has no leaf.
  std::vector<Index> leaf_of;
  bool rooted;
  std::vector<Fingerprint> prints;
};

struct CommonSplit {
  /// In no particular order.
  std::span<const Index> leaves;
  Fingerprint print;
  double frequency = 0;
};

struct SplitCensus {
  /// By size and then by fingerprint.
  std::vector<CommonSplit> splits;
  /// The sum of `split_variation` over all splits, rare ones included.
  double variation = 0;
  /// The arrays that the splits' leaves point into.
  std::vector<std::vector<Index>> leaf_orders;
};

/// f (1 - f) times the entropy of the two sides' sizes, so that deep splits count more.
double split_variation(double frequency, std::size_t side, std::size_t leaves);

/// The splits that have at least the frequency `least`. Every tree with a weight has every leaf.
SplitCensus take_split_census(const TreeSet& trees, const LeafNumbering& leaves, double least,
                              const Context& context);

/// Lists the non-trivial splits of trees that have every leaf, reusing its buffers.
class SplitLister {
 public:
  struct Side {
    Fingerprint print;
    Index size = 0;
    bool has_anchor = false;
  };

  explicit SplitLister(const LeafNumbering& leaves);

  /// Valid until the next call.
  std::span<const Side> splits_of(const Tree& tree);

 private:
  const LeafNumbering* leaves_;
  Fingerprint all_;
  std::vector<Side> below_;
  std::vector<Side> splits_;
};

}  // namespace treeatlas
