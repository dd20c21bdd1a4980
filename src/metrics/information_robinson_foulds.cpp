// Smith (2020): the phylogenetic information in the splits that only one tree has. Only equal
// splits score, so the matching needs no solver.

#include "metrics/matched_splits.hpp"
#include "metrics/metrics.hpp"
#include "metrics/split_information.hpp"
#include "metrics/split_vector_distance.hpp"

namespace treeatlas {

std::unique_ptr<Distances> prepare_irf(const TreeSet& trees, const MetricOptions& options,
                                       const Context& context) {
  const auto values = [information = std::make_shared<const SplitInformation>(most_leaves(trees))](
                          const Clades& tree, std::vector<double>& out) {
    out.assign(tree.leaf_count(), 0);
    for (const Clade& split : tree.splits()) {
      out.push_back(information->bits(split.size(), tree.leaf_count() - split.size()));
    }
  };
  return prepare_split_vectors(trees, options, {.values = values}, context);
}

std::vector<MatchedSplits> match_irf(const TreeSet& trees, const MetricOptions& options) {
  const SplitInformation information(most_leaves(trees));
  return spell_out(trees, options, [&](const Clades& a, const Clades& b) {
    return match_equal_splits(a, b,
                              [&](Index x) { return information.bits(x, a.leaf_count() - x); });
  });
}

}  // namespace treeatlas
