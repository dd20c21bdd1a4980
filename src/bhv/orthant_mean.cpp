#include "bhv/orthant_mean.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace treeatlas::bhv {

OrthantMean::OrthantMean(const Sample& sample, std::span<const double> weights,
                         std::span<const double> sums)
    : sample_(&sample), sums_(sums) {
  for (Index tree = 0; tree < weights.size(); ++tree) {
    const Clades& clades = sample.trees()[tree];
    if (weights[tree] == 0 || clades.split_count() == 0) continue;
    Puller& puller = pullers_.emplace_back(
        Puller{tree, {clades.lengths.begin() + clades.leaf_count(), clades.lengths.end()}});
    for (double& length : puller.all_lengths) length *= weights[tree];
  }
}

OrthantMean OrthantMean::at_polytomies_of(const Point& point) const {
  OrthantMean probe(*sample_, {}, sums_);
  const Clades fixed = point.to_clades();
  Conflicts conflicts;
  for (const Puller& puller : pullers_) {
    probe.finder_.find(fixed, sample_->trees()[puller.tree], conflicts);
    const std::size_t words = words_for(conflicts.first.size());
    std::vector<double> lengths(puller.all_lengths.size());
    bool pulls = false;
    for (std::size_t i = 0; i < conflicts.second.size(); ++i) {
      const auto row = std::span(conflicts.of_second).subspan(i * words, words);
      if (std::ranges::any_of(row, [](Word word) { return word != 0; })) continue;
      lengths[conflicts.second[i]] = puller.all_lengths[conflicts.second[i]];
      pulls = true;
    }
    if (pulls) probe.pullers_.push_back({puller.tree, std::move(lengths)});
  }
  return probe;
}

void OrthantMean::set_splits(std::span<const SplitId> splits) {
  // Each split's id rides through the conversion as its length.
  Point numbered{std::vector<double>(sample_->leaf_count())};
  for (const SplitId split : splits) numbered.edges.push_back(sample_->edge(split, split));
  const Clades topology = numbered.to_clades();
  std::unordered_map<SplitId, Index> place_of;
  std::vector<SplitId> old_splits = std::exchange(splits_, {});
  left_.clear();
  for (const double id : std::span(topology.lengths).subspan(topology.leaf_count())) {
    place_of.emplace(static_cast<SplitId>(id), splits_.size());
    splits_.push_back(static_cast<SplitId>(id));
    left_.push_back(sums_[splits_.back()]);
  }
  std::vector<Index> moved_to;
  for (const SplitId split : old_splits)
    moved_to.push_back(place_of.contains(split) ? place_of[split] : kNone);

  Conflicts conflicts;
  for (Puller& puller : pullers_) {
    scratch_.assign(splits_.size(), 0);
    for (std::size_t i = 0; i < puller.pulls.size(); ++i) {
      if (const Index place = moved_to[puller.conflicts.first[i]]; place != kNone)
        scratch_[place] = puller.pulls[i];
    }
    finder_.find(topology, sample_->trees()[puller.tree], conflicts);
    puller.conflicts = active_conflicts(conflicts, puller.all_lengths);
    puller.pulls.clear();
    for (const Index place : puller.conflicts.first) {
      puller.pulls.push_back(scratch_[place]);
      left_[place] = std::max(0.0, left_[place] - puller.pulls.back());
    }
    puller.lengths = pick(puller.all_lengths, puller.conflicts.second);
  }
}

double OrthantMean::take_turn(Puller& puller) {
  const std::span<const Index> places = puller.conflicts.first;
  if (std::ranges::all_of(places, [&](Index place) { return left_[place] == 0; })) return 0;
  const std::span<double> free(scratch_.data(), places.size());
  for (std::size_t i = 0; i < places.size(); ++i) free[i] = left_[places[i]] + puller.pulls[i];
  const std::span<const Leg> legs = solver_.solve(puller.conflicts, free, puller.lengths);
  double change = 0;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Index leg = solver_.leg_of_first()[i];
    const double pull =
        leg == kNone ? 0 : free[i] * std::min(1.0, legs[leg].growing / legs[leg].shrinking);
    change = std::max(change, std::abs(pull - puller.pulls[i]) / sums_[splits_[places[i]]]);
    puller.pulls[i] = pull;
    left_[places[i]] = free[i] - pull;
  }
  return change;
}

void OrthantMean::converge(double tolerance, std::size_t most_passes, const Context& context) {
  for (std::size_t pass = 0; pass < most_passes; ++pass) {
    context.stop_if_asked();
    double change = 0;
    for (Puller& puller : pullers_) change = std::max(change, take_turn(puller));

    if (change <= tolerance || remainder(tolerance).edges.empty()) return;
  }
}

bool OrthantMean::remainder_gains() {
  double gain = 0;
  for (std::size_t i = 0; i < splits_.size(); ++i) gain += sums_[splits_[i]] * left_[i];
  for (const Puller& puller : pullers_) {
    if (gain <= 0) break;
    for (const Leg& leg :
         solver_.solve(puller.conflicts, pick(left_, puller.conflicts.first), puller.lengths)) {
      gain -= leg.shrinking * leg.growing;
    }
  }
  return gain > 0;
}

Point OrthantMean::remainder(double share) const {
  Point point;
  for (std::size_t i = 0; i < splits_.size(); ++i) {
    if (left_[i] > share * sums_[splits_[i]])
      point.edges.push_back(sample_->edge(splits_[i], left_[i]));
  }
  return point;
}

}  // namespace treeatlas::bhv
