// Bogdanowicz & Giaro (2012): a pair of splits costs the fewest leaves that must change sides to
// make one the other. An unpaired split, which takes a polytomy, costs its smaller side.

#include <algorithm>

#include "metrics/matching_distance.hpp"

namespace treeatlas {
namespace {

/// The score is half of what pairing saves over leaving both unpaired.
class LeavesSaved {
 public:
  /// The cost is a metric: parting equal splits never gains.
  static constexpr bool kPairsEqualSplits = true;

  explicit LeavesSaved(Index /*most_leaves*/) {}

  void set_leaves(Index n) { n_ = n; }
  static double unit() { return 0.5 / kHalfLeaf; }
  Units total(Index x) const { return 2 * smaller_side(x); }
  Units score(Index x, Index y, Index p) const {
    return smaller_side(x) + smaller_side(y) - smaller_side(x + y - 2 * p);
  }
  double scale() const { return n_ * (n_ - 3.0) / 2; }

 private:
  /// In units, which are so fine that the solver's bids can differ by much less than a leaf.
  static constexpr Units kHalfLeaf = Units{1} << 28U;

  Units smaller_side(Index x) const { return kHalfLeaf * std::min(x, n_ - x); }

  Index n_ = 0;
};

}  // namespace

std::unique_ptr<Distances> prepare_ms(const TreeSet& trees, const MetricOptions& options,
                                      const Context& context) {
  return prepare_matching<LeavesSaved>(trees, options, context);
}

std::vector<MatchedSplits> match_ms(const TreeSet& trees, const MetricOptions& options) {
  return spell_out_matching<LeavesSaved>(trees, options);
}

}  // namespace treeatlas
