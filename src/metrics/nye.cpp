// Nye, Lio & Gilks (2006): a pair of splits scores the Jaccard index of their less similar sides,
// with the sides lined up in the better way.

#include <algorithm>

#include "metrics/matching_distance.hpp"

namespace treeatlas {
namespace {

class JaccardScore {
 public:
  /// One less the score is a metric, as the Jaccard distance is: parting equal splits never gains.
  static constexpr bool kPairsEqualSplits = true;

  explicit JaccardScore(Index /*most_leaves*/) {}

  void set_leaves(Index n) { n_ = n; }
  static double unit() { return 1 / kOne; }
  static Units total(Index x) { return x == 0 ? 0 : static_cast<Units>(kOne); }
  Units score(Index x, Index y, Index p) const {
    if (x == 0 || y == 0) return 0;
    return static_cast<Units>(kOne * std::max(lined_up(p, n_ - x - y + p), lined_up(x - p, y - p)));
  }

 private:
  static constexpr double kOne = 0x1p52;

  /// The lower index, if the sides that are lined up share `a` and `b` leaves.
  double lined_up(Index a, Index b) const {
    return static_cast<double>(std::min(a, b)) / (n_ - std::max(a, b));
  }

  Index n_ = 0;
};

}  // namespace

std::unique_ptr<Distances> prepare_nye(const TreeSet& trees, const MetricOptions& options,
                                       const Context& context) {
  return prepare_matching<JaccardScore>(trees, options, context);
}

std::vector<MatchedSplits> match_nye(const TreeSet& trees, const MetricOptions& options) {
  return spell_out_matching<JaccardScore>(trees, options);
}

}  // namespace treeatlas
