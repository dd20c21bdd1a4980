// Smith (2020): a split is a clustering of the leaves in two, and a pair of splits scores their
// mutual information, in bits.

#include <vector>

#include "metrics/matching_distance.hpp"

namespace treeatlas {
namespace {

/// Entropies are kept multiplied by the number of leaves, n H = n log n - sum c log c.
class MutualInformation {
 public:
  /// What a pair adds to the distance is its variation of information, which is a metric: by the
  /// triangle inequality, parting two equal splits never gains.
  static constexpr bool kPairsEqualSplits = true;

  explicit MutualInformation(Index most_leaves) {
    const FixedLogs logs(most_leaves);
    log_unit_ = logs.unit();
    for (Index count = 0; count <= most_leaves; ++count) x_log_x_.push_back(count * logs[count]);
  }

  void set_leaves(Index n) {
    n_ = n;
    entropy_.resize(n + 1);
    for (Index x = 0; x <= n; ++x) entropy_[x] = x_log_x_[n] - x_log_x_[x] - x_log_x_[n - x];
  }

  double unit() const { return log_unit_ / static_cast<double>(n_); }
  Units total(Index x) const { return entropy_[x]; }
  Units score(Index x, Index y, Index p) const {
    const Units joint =
        x_log_x_[n_] - x_log_x_[p] - x_log_x_[x - p] - x_log_x_[y - p] - x_log_x_[n_ - x - y + p];
    return entropy_[x] + entropy_[y] - joint;
  }

 private:
  std::size_t n_ = 0;
  double log_unit_;
  std::vector<Units> x_log_x_;
  std::vector<Units> entropy_;
};

}  // namespace

std::unique_ptr<Distances> prepare_cid(const TreeSet& trees, const MetricOptions& options,
                                       const Context& context) {
  return prepare_matching<MutualInformation>(trees, options, context);
}

std::vector<MatchedSplits> match_cid(const TreeSet& trees, const MetricOptions& options) {
  return spell_out_matching<MutualInformation>(trees, options);
}

}  // namespace treeatlas
