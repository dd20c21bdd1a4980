#include "tree/rogue_scores.hpp"

#include <algorithm>
#include <cmath>

namespace treeatlas {

SplitScorer::SplitScorer(RogueScore score, Index leaves)
    : score_(score), leaves_(leaves), log_trees_(leaves + 2) {
  for (Index k = 2; k < log_trees_.size(); ++k)
    log_trees_[k] = log_trees_[k - 1] + std::log2(2.0 * k - 3);
  // A split holds at most about one bit for each leaf, so no sum of these units can overflow.
  const double most = score == RogueScore::kSpic ? 4.0 * leaves * leaves : leaves;
  units_in_one_ = std::min(0x1p40, 0x1p60 / most);
}

ScoreUnits SplitScorer::operator()(double share, std::int64_t side, std::int64_t other_side) const {
  if (side < 2 || other_side < 2 || !is_majority_share(share)) return 0;
  if (score_ == RogueScore::kRbic) return std::llround(share * units_in_one_);
  const auto log_trees = [&](std::int64_t k) { return log_trees_[static_cast<std::size_t>(k)]; };
  // This is minus log2 of the share of all trees that have the split.
  const double surprise =
      log_trees(side + other_side - 1) - (log_trees(side) + log_trees(other_side));
  double bits = share * (std::log2(share) + surprise);
  if (share < 1) bits += (1 - share) * std::log2((1 - share) / (1 - std::exp2(-surprise)));
  return std::llround(bits * units_in_one_);
}

double SplitScorer::value_of(ScoreUnits units) const {
  const double sum = static_cast<double>(units) / units_in_one_;
  return score_ == RogueScore::kSpic ? sum : sum / (leaves_ - 3);
}

ScoreUnits SplitScorer::least_gain() const {
  return 4 * ScoreUnits{leaves_} + std::llround(1e-8 * units_in_one_);
}

}  // namespace treeatlas
