#pragma once

// The support for splits: as a tree's labels state it, and as it is counted in groups of trees.
// `groups` lists the trees of each.

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// The support in a label that holds nothing else: "95", "0.95", or the last of "88.1/97".
std::optional<double> support_in_label(std::string_view label);

struct SupportThreshold {
  /// From 0 to 1.
  double share = 0;
  /// It was written as a bare 1, which could mean 1% to someone whose trees are in percent.
  bool is_bare_one = false;

  /// "70", "70%" or "0.7". Throws `InputError` for anything else.
  static SupportThreshold parse(std::string_view text);
};

struct CollapseOptions {
  SupportThreshold threshold;
  /// Which of a label's several supports to use, from 1. With 0, all the labels decide.
  std::size_t field = 0;
  /// Whether lengths are times. A collapsed edge's length then goes to the edges below it, so that
  /// every other node keeps its date. Otherwise it is dropped.
  bool dated = false;
};

/// The trees without the edges whose support is below the threshold. Each tree's supports may be
/// percentages or proportions. The trees need their notes.
TreeSet collapse_weak_edges(const TreeSet& trees, const CollapseOptions& options,
                            const Context& context = default_context());
TreeStream collapse_weak_edges(const TreeStream& trees, const CollapseOptions& options,
                               const Context& context = default_context());

struct SplitTally {
  /// The clade, or the smaller side of the split, in increasing order.
  std::vector<TaxonId> side;
  /// For each group: the share of the weight of its informative trees, or NA if it has none.
  std::vector<double> frequencies;
  /// The trees that keep two taxa on each side.
  std::vector<std::size_t> informative;
};

/// The splits whose frequency reaches `least` in some group. If the trees' taxa differ, only
/// candidates are tried: those of a summary of each group, and of its most complete trees.
std::vector<SplitTally> tally_splits(const TreeSet& trees,
                                     std::span<const std::vector<Index>> groups, bool rooted,
                                     double least, const Context& context = default_context());

/// How a taxon's numbers of edges to the others vary: standard deviations over means, averaged.
struct TaxonMovement {
  TaxonId taxon = 0;
  /// Between the groups' means.
  double shift = kNA;
  /// Among all the trees.
  double instability = kNA;
};

/// For the `kMostTaxaInPartialConsensus` commonest taxa. Each group is represented by every
/// `step`th tree. O(trees * taxa^2).
std::vector<TaxonMovement> taxon_movements(const TreeSet& trees,
                                           std::span<const std::vector<Index>> groups, bool rooted,
                                           std::size_t step,
                                           const Context& context = default_context());

}  // namespace treeatlas
