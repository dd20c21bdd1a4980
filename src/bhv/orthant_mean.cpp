#include "bhv/orthant_mean.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <ranges>
#include <unordered_map>
#include <utility>

namespace treeatlas::bhv {
namespace {

/// An edge that is a smaller share of its split's sum is absent.
constexpr double kGone = 1e-10;
/// A share of a sum, or of the sums' squares, that rounding could account for.
constexpr double kRounding = 1e-14;

}  // namespace

OrthantMean::OrthantMean(const Sample& sample, std::span<const double> weights,
                         std::span<const double> sums)
    : sample_(&sample), all_sums_(sums) {
  for (Index tree = 0; tree < weights.size(); ++tree) {
    if (weights[tree] > 0 && sample.trees()[tree].split_count() > 0)
      pullers_.push_back({tree, weights[tree]});
  }
}

void OrthantMean::set_splits(std::span<const SplitId> splits, const Point& from) {
  // Each split's id rides through the conversion as its length.
  Point numbered{std::vector<double>(sample_->leaf_count())};
  for (const SplitId split : splits) numbered.edges.push_back(sample_->edge(split, split));
  const Clades topology = numbered.to_clades();
  std::unordered_map<SplitId, double> lengths;
  for (const Point::Edge& edge : from.edges) lengths.emplace(edge.id, edge.length);
  splits_.clear();
  x_.clear();
  for (const double id : std::span(topology.lengths).subspan(topology.leaf_count()))
    x_.push_back(lengths[splits_.emplace_back(static_cast<SplitId>(id))]);
  sums_.clear();
  for (const SplitId split : splits_) sums_.push_back(all_sums_[split]);
  noise_ = kRounding * std::inner_product(sums_.begin(), sums_.end(), sums_.begin(), 0.0);
  scratch_.resize(splits_.size());
  for (Puller& puller : pullers_)
    finder_.find(topology, sample_->trees()[puller.tree], puller.conflicts);
}

/// Keeps each tree's edges that conflict with a present edge, or else with absent ones only.
void OrthantMean::choose_edges(Against against) {
  active_.clear();
  std::vector<Word> present;
  for (Puller& puller : pullers_) {
    const Conflicts& conflicts = puller.conflicts;
    present.assign(words_for(conflicts.first.size()), 0);
    for (std::size_t i = 0; i < conflicts.first.size(); ++i)
      present[i / kWordBits] |= x_[conflicts.first[i]] > 0 ? bit_of(i) : 0;
    const Clades& tree = sample_->trees()[puller.tree];
    puller.lengths.assign(conflicts.second.size(), 0);
    bool is_active = false;
    for (std::size_t i = 0; i < conflicts.second.size(); ++i) {
      Word any = 0;
      Word any_present = 0;
      for (std::size_t w = 0; w < present.size(); ++w) {
        any |= conflicts.of_second[i * present.size() + w];
        any_present |= conflicts.of_second[i * present.size() + w] & present[w];
      }
      if (any == 0 || (any_present != 0) != (against == Against::kPresent)) continue;
      puller.lengths[i] = puller.weight * tree.lengths[tree.leaf_count() + conflicts.second[i]];
      is_active = true;
    }
    if (is_active) active_.push_back(&puller);
  }
}

std::span<const Leg> OrthantMean::legs_from(std::span<const double> x, const Puller& puller) {
  const std::span<const Index> places = puller.conflicts.first;
  for (std::size_t i = 0; i < places.size(); ++i) scratch_[i] = x[places[i]];
  return solver_.solve(puller.conflicts, std::span(scratch_).first(places.size()), puller.lengths);
}

void OrthantMean::settle(const Context& context) {
  // Newton's method doubles the digits, so after so small a step the error is that of rounding.
  constexpr double kLastStep = 1e-7;
  constexpr double kNearlyGone = 1e-6;
  constexpr std::size_t kMostSteps = 200;
  choose_edges(Against::kPresent);
  objective_ = std::numeric_limits<double>::infinity();
  std::vector<double> safe(x_.size());
  std::vector<double> next(x_.size());
  double gone = kGone;
  bool is_settled = false;
  for (std::size_t step = 0; step < kMostSteps && !is_settled; ++step) {
    context.stop_if_asked();
    model_.start(x_, sums_);
    for (const Puller* puller : active_) {
      const std::span<const Leg> legs = legs_from(x_, *puller);
      model_.add(legs, puller->conflicts.first, solver_.leg_of_first());
    }
    if (model_.objective() <= objective_ + noise_) {
      objective_ = model_.objective();
      model_.safe_step(safe);
      model_.newton_step(next);
      is_settled = std::ranges::all_of(std::views::iota(0UZ, x_.size()), [&](std::size_t i) {
        return std::abs(next[i] - x_[i]) <= kLastStep * x_[i] + kRounding * sums_[i];
      });
    } else {
      // Steps fail again and again when edges hover near 0. Those are left for `grow` to judge.
      objective_ = std::numeric_limits<double>::infinity();
      next = safe;
      gone = std::min(10 * gone, kNearlyGone);
    }
    for (std::size_t i = 0; i < x_.size(); ++i) x_[i] = next[i] > gone * sums_[i] ? next[i] : 0;
  }
}

void OrthantMean::take_turn(Puller& puller) {
  const std::span<const Index> places = puller.conflicts.first;
  if (std::ranges::all_of(places, [&](Index place) { return left_[place] == 0; })) return;
  for (std::size_t i = 0; i < places.size(); ++i) left_[places[i]] += puller.pulls[i];
  const std::span<const Leg> legs = legs_from(left_, puller);
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Index leg = solver_.leg_of_first()[i];
    double& free = left_[places[i]];
    puller.pulls[i] =
        leg == kNone ? 0 : free * std::min(1.0, legs[leg].growing / legs[leg].shrinking);
    free -= puller.pulls[i];
  }
}

/// How fast the objective falls as the absent edges grow towards what is left of their sums.
double OrthantMean::gain_from_left() {
  double gain = std::inner_product(sums_.begin(), sums_.end(), left_.begin(), 0.0);
  for (const Puller* puller : active_) {
    if (gain <= 0) break;
    for (const Leg& leg : legs_from(left_, *puller)) gain -= leg.shrinking * leg.growing;
  }
  return gain;
}

/// Gives the absent edges rough lengths, unless the trees can pull all of their sums away.
bool OrthantMean::start_absent_edges(const Context& context) {
  // The pulls converge slowly when edges nearly gain or barely do. `settle` decides those sooner.
  constexpr std::size_t kMostPasses = 8;
  constexpr double kDoubtfulShare = 0.1;
  // Edges with nothing left may follow the others, so they start too, much shorter.
  constexpr double kFollowing = 0.01;
  left_.resize(x_.size());
  for (std::size_t i = 0; i < x_.size(); ++i) left_[i] = x_[i] > 0 ? 0 : sums_[i];
  choose_edges(Against::kAbsent);
  for (Puller* puller : active_) puller->pulls.assign(puller->conflicts.first.size(), 0);
  double gain = 0;
  double most_left = 0;
  for (std::size_t pass = 1; pass <= kMostPasses && gain <= 0; ++pass) {
    context.stop_if_asked();
    for (Puller* puller : active_) take_turn(*puller);
    most_left = 0;
    for (std::size_t i = 0; i < x_.size(); ++i)
      most_left = std::max(most_left, left_[i] / sums_[i]);
    if (most_left <= kGone) return false;
    if (std::has_single_bit(pass)) gain = gain_from_left();
  }
  const double share =
      gain > 0 ? gain / std::inner_product(left_.begin(), left_.end(), left_.begin(), 0.0)
               : kDoubtfulShare;
  for (std::size_t i = 0; i < x_.size(); ++i) {
    if (x_[i] == 0) x_[i] = share * std::max(left_[i], kFollowing * most_left * sums_[i]);
  }
  return true;
}

void OrthantMean::grow(const Context& context) {
  constexpr std::size_t kMostRounds = 100;
  for (std::size_t round = 0; round < kMostRounds; ++round) {
    const double before = objective_;
    std::vector<double> settled = x_;
    if (!start_absent_edges(context)) return;
    settle(context);
    if (objective_ < before - noise_) continue;
    objective_ = before;
    x_ = std::move(settled);
    return;
  }
}

Point OrthantMean::point() const {
  Point point;
  for (std::size_t i = 0; i < splits_.size(); ++i) {
    if (x_[i] > 0) point.edges.push_back(sample_->edge(splits_[i], x_[i]));
  }
  return point;
}

}  // namespace treeatlas::bhv
