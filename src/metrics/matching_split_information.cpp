// Smith (2020): a pair of splits scores the phylogenetic information in the most informative split,
// of some of the leaves, that both agree with.

#include <algorithm>

#include "metrics/matching_distance.hpp"
#include "metrics/split_information.hpp"

namespace treeatlas {
namespace {

class AgreedInformation : public SplitInformation {
 public:
  static constexpr bool kPairsEqualSplits = false;

  using SplitInformation::SplitInformation;

  Units score(Index x, Index y, Index p) const {
    return std::max(of_split(p, leaves() - x - y + p), of_split(x - p, y - p));
  }
};

}  // namespace

std::unique_ptr<Distances> prepare_msid(const TreeSet& trees, const MetricOptions& options,
                                        const Context& context) {
  return prepare_matching<AgreedInformation>(trees, options, context);
}

std::vector<MatchedSplits> match_msid(const TreeSet& trees, const MetricOptions& options) {
  return spell_out_matching<AgreedInformation>(trees, options);
}

}  // namespace treeatlas
