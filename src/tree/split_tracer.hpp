#pragma once

#include <span>
#include <vector>

#include "base/bit_traces.hpp"
#include "tree/clade_counts.hpp"

namespace treeatlas {

/// Follows some splits along a chain of trees that all have the same taxa, in time linear in the
/// trees' nodes.
class SplitTracer {
 public:
  /// Each of the `splits` is the sum of the `leaf_prints`, which go by taxon, of one of its sides,
  /// or of its clade if `rooted`. Taxa that the trees lack have no print.
  SplitTracer(std::vector<Fingerprint> leaf_prints, std::span<const Fingerprint> splits,
              bool rooted);

  /// The same for splits that are given by their taxa. `example` is one of the trees.
  static SplitTracer of_sides(const Tree& example, std::span<const std::vector<TaxonId>> sides,
                              bool rooted);

  /// Adds a step to the `traces` for each of the `chosen` trees.
  void extend(BitTraces& traces, const TreeSet& trees, std::span<const Index> chosen,
              const Context& context) const;

 private:
  std::vector<Fingerprint> leaf_prints_;
  CladeMap<Index> split_of_;
  std::size_t count_;
};

}  // namespace treeatlas
