// Smith (2020): a pair of splits scores the phylogenetic information that they have in common,
// which is none if they conflict.

#include <algorithm>

#include "metrics/matching_distance.hpp"
#include "metrics/split_information.hpp"

namespace treeatlas {
namespace {

class SharedInformation : public SplitInformation {
 public:
  /// Two conflicting splits may each be nearly equal to a shared one, and gain more from it.
  static constexpr bool kPairsEqualSplits = false;

  using SplitInformation::SplitInformation;

  Units score(Index x, Index y, Index p) const {
    const auto [small, large] = std::minmax(x, y);
    if (small == 0 || (p != 0 && p != small)) return 0;
    // Compatible splits cut off two ends of the tree, and leave some leaves between them.
    const Index other_end = p == 0 ? large : leaves() - large;
    const Index between = leaves() - small - other_end;
    const Units joint = rooted_trees(leaves() - 1) - rooted_trees(small) - rooted_trees(other_end) -
                        rooted_trees(between + 1);
    return total(x) + total(y) - joint;
  }
};

}  // namespace

std::unique_ptr<Distances> prepare_pid(const TreeSet& trees, const MetricOptions& options,
                                       const Context& context) {
  return prepare_matching<SharedInformation>(trees, options, context);
}

std::vector<MatchedSplits> match_pid(const TreeSet& trees, const MetricOptions& options) {
  return spell_out_matching<SharedInformation>(trees, options);
}

}  // namespace treeatlas
