#include "structure/rogue_search.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <utility>

#include "tree/rogue_gains.hpp"

namespace treeatlas {
namespace {

/// Each drop of a tie that is tried costs as much as a step.
constexpr std::size_t kMostTiesTried = 4;

struct RogueCandidate {
  std::vector<Index> leaves;
  DropGain gain;
};

/// The trees without the taxa dropped so far. A copy can try a drop without harming the original.
class RogueSearchState {
 public:
  RogueSearchState(const TreeSet& trees, std::vector<TaxonId> taxa, bool rooted,
                   const SplitScorer& scorer, const Context& context)
      : trees_(&trees),
        scorer_(&scorer),
        context_(&context),
        rooted_(rooted),
        taxa_(std::move(taxa)),
        splits_(trees, taxa_, rooted, context) {}

  ConsensusWorth worth() const {
    ScoreUnits sum = 0;
    std::vector<double> supports;
    for (const ShrinkingSplits::Split& split : splits_.splits()) {
      if (split.size == 0 || !is_majority_share(split.share)) continue;
      sum += (*scorer_)(split.share, split.size, splits_.leaves_left() - split.size);
      supports.push_back(split.share);
    }
    std::ranges::sort(supports);
    const double total = std::accumulate(supports.begin(), supports.end(), 0.0);
    return {scorer_->value_of(sum), supports.size(),
            supports.empty() ? kNA : total / static_cast<double>(supports.size())};
  }

  Tree consensus() const { return splits_.majority_tree(); }

  /// The drops that raise the score most, by size and then by name. There may be none.
  std::vector<RogueCandidate> best_drops() {
    const std::vector<DropGain> gains = gains_of_dropping(splits_, *scorer_, either_);
    const ScoreUnits greatest = std::ranges::max_element(gains, {}, &DropGain::score)->score;
    const ScoreUnits rounding = scorer_->least_gain();
    std::vector<RogueCandidate> best;
    for (std::size_t i = 0; i < gains.size(); ++i) {
      if (gains[i].score > rounding && gains[i].score >= greatest - rounding)
        best.push_back({splits_.droppable()[i], gains[i]});
    }
    std::ranges::sort(best, [](const RogueCandidate& a, const RogueCandidate& b) {
      return a.leaves.size() != b.leaves.size() ? a.leaves.size() < b.leaves.size()
                                                : a.leaves < b.leaves;
    });
    return best;
  }

  /// A step with only the branches that a drop would mend. A tree breaks one if it has the rarer
  /// of the two splits that merge into it, and not the commoner.
  RogueStep breakage(const DropGain& gain) const {
    const std::span<const double> shares = splits_.tree_shares();
    const auto rank = [&](Index id) {
      return std::pair(splits_.splits()[id].share, splits_.splits()[id].print);
    };
    RogueStep step;
    std::vector<double> broken_in_tree(shares.size());
    for (auto [commoner, rarer] : gain.merges) {
      if (rank(commoner) < rank(rarer)) std::swap(commoner, rarer);
      std::vector<Index> breaking;
      std::ranges::set_difference(splits_.trees_with(rarer), splits_.trees_with(commoner),
                                  std::back_inserter(breaking));
      double rise = 0;
      for (const Index tree : breaking) {
        ++broken_in_tree[tree];
        rise += shares[tree];
      }
      if (rise > 0) step.branches.push_back({rank(commoner).first + rise, rise});
    }
    std::ranges::sort(step.branches);
    step.broken = std::inner_product(shares.begin(), shares.end(), broken_in_tree.begin(), 0.0);
    double variance = 0;
    for (std::size_t tree = 0; tree < shares.size(); ++tree) {
      const double departure = shares[tree] * (broken_in_tree[tree] - step.broken);
      variance += departure * departure;
    }
    step.broken_error = std::sqrt(variance);
    return step;
  }

  /// Returns their taxa.
  std::vector<TaxonId> drop(std::span<const Index> leaves) {
    std::vector<TaxonId> gone;
    for (const Index leaf : leaves) {
      gone.push_back(splits_.taxon(leaf));
      std::erase(taxa_, gone.back());
    }
    if (leaves.back() == splits_.anchor()) {
      // Splits are known by their side without the anchor, so a new anchor needs a new count.
      splits_ = ShrinkingSplits(*trees_, taxa_, rooted_, *context_);
      either_ = {};
    } else {
      for (const Index leaf : leaves) splits_.drop(leaf);
    }
    return gone;
  }

  /// Of drops that gain equally, the first after which the next drop gains most.
  const RogueCandidate& break_tie(const std::vector<RogueCandidate>& tied) const {
    std::size_t best = 0;
    ScoreUnits best_next = 0;
    for (std::size_t i = 0; tied.size() > 1 && i < std::min(tied.size(), kMostTiesTried); ++i) {
      RogueSearchState trial = *this;
      trial.drop(tied[i].leaves);
      const std::vector<RogueCandidate> next = trial.best_drops();
      if (next.empty() || next.front().gain.score <= best_next + scorer_->least_gain()) continue;
      best = i;
      best_next = next.front().gain.score;
    }
    return tied[best];
  }

 private:
  const TreeSet* trees_;
  const SplitScorer* scorer_;
  const Context* context_;
  bool rooted_;
  std::vector<TaxonId> taxa_;
  ShrinkingSplits splits_;
  EitherShares either_;
};

}  // namespace

std::vector<TaxonId> RogueSearch::dropped() const {
  std::vector<TaxonId> taxa;
  for (const RogueStep& step : steps) taxa.insert(taxa.end(), step.taxa.begin(), step.taxa.end());
  return taxa;
}

RogueSearch search_rogues(const TreeSet& trees, const RogueSearchOptions& options,
                          const Context& context) {
  std::vector<TaxonId> taxa = trees[0].taxa();
  const auto leaves = static_cast<Index>(taxa.size() + (options.rooted ? 1 : 0));
  if (leaves < 4) return {};
  std::ranges::sort(taxa, {},
                    [&](TaxonId taxon) -> const std::string& { return trees.taxa().name(taxon); });
  const SplitScorer scorer(options.score, leaves);
  RogueSearchState state(trees, std::move(taxa), options.rooted, scorer, context);
  RogueSearch search{.before = state.worth()};
  while (search.steps.size() < options.most_steps) {
    context.stop_if_asked();
    const std::vector<RogueCandidate> tied = state.best_drops();
    if (tied.empty()) break;
    const RogueCandidate& best = state.break_tie(tied);
    RogueStep step = state.breakage(best.gain);
    step.taxa = state.drop(best.leaves);
    step.after = state.worth();
    step.gain = step.after.score - search.after().score;
    search.steps.push_back(std::move(step));
  }
  if (options.wants_consensus) search.consensus = state.consensus();
  return search;
}

}  // namespace treeatlas
