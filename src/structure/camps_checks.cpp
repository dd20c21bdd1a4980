#include "structure/camps_checks.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "structure/camps_mover.hpp"

namespace treeatlas::camp_search {
namespace {

// docs/methods.md has the error rates that these thresholds give together.

/// One uncertain node gives each side one split of its own. A side with none is merely less
/// resolved or more erratic than the other.
constexpr double kFewestOwnSplits = 2;
/// One exchange of neighbours moves a score by 2.
constexpr double kLeastSeparation = 4;
/// Among thousands of trees even a slight dip is beyond chance, so the gap must also be deep.
constexpr double kShallowestGap = 0.5;
/// It is low because the gap is the best of several windows in the best of several divisions.
constexpr double kGapP = 0.001;
/// A camp of a few trees cannot reach that. Its gap need only be suggestive, if those same trees
/// have the same rare splits far more often than independent splits would allow.
constexpr double kGapPWithCoincidence = 0.1;
constexpr double kCoincidenceP = 1e-4;
/// Among many splits, some set parts a few trees cleanly from the rest by chance. So a camp needs
/// some coincidence, however clear its gap, unless it has this many independent trees and there
/// are no more than this many varying splits for each.
constexpr double kFewestWithoutCoincidence = 25;
constexpr double kSplitsPerTreeWithoutCoincidence = 4;
constexpr double kCoincidencePOfClearGap = 0.05;
/// A chain that crosses a gap without leaving one tree in it has jumped, and has not drifted. A
/// camp of this size beyond such a gap is an island (Maddison 1991), however the trees are ordered.
constexpr double kFewestInIsland = 10;
constexpr double kLeastShareOfIsland = 0.05;
/// Lineage sorting keeps a part within an edge of its usual place, on average.
constexpr double kMostWandering = 1;
/// Where everything is uncertain, a wanderer must also be twice as unstable as the average.
constexpr double kTimesFairShare = 2;

/// Within a camp, a division is a detail if it is slight beside the first, or if the other camps
/// are divided by it too. Each such detail would double the number of camps.
constexpr double kShareOfFirstSeparation = 0.25;
constexpr double kMostCrossing = 0.5;

/// These two record a check, and say whether it passed.
bool check_at_least(Judgement& judgement, std::string_view name, double statistic, double limit) {
  judgement.checks.push_back({name, statistic, limit, true, statistic >= limit});
  return judgement.checks.back().passed;
}

bool check_at_most(Judgement& judgement, std::string_view name, double statistic, double limit) {
  judgement.checks.push_back({name, statistic, limit, false, statistic <= limit});
  return judgement.checks.back().passed;
}

/// Whether no tree scores in the middle half between the sides. Erratic trees do, but are not on
/// the way from one side to the other.
bool is_gap_empty(const Group& group, const Division& division, std::span<const double> counts) {
  const MarkerTally tally = tally_markers(group, division.markers);
  const int span = division.upper_median - division.lower_median;
  for (std::size_t tree = 0; tree < counts.size(); ++tree) {
    const int along = division.doubled_scores[tree] - division.lower_median;
    if (counts[tree] > 0 && !tally.is_erratic(tree) && 4 * along >= span && 4 * along <= 3 * span)
      return false;
  }
  return true;
}

bool check_gap_against_chance(Judgement& judgement, const Group& group, const Division& division,
                              double total) {
  std::vector<double> counts = decisive_counts(group, division);
  const double smaller = std::ranges::min(side_totals(division, counts));
  const bool is_island = smaller >= std::max(kFewestInIsland, kLeastShareOfIsland * total) &&
                         is_gap_empty(group, division, counts);
  const double per_observation = is_island ? 1 : trees_per_observation(group, division);
  for (double& count : counts) count /= per_observation;
  const double p = find_gap(division, counts).p;
  const bool is_clear = p <= kGapP;
  if (!check_at_most(judgement, "gap_p", p, is_clear ? kGapP : kGapPWithCoincidence)) return false;
  const double ample =
      std::max(kFewestWithoutCoincidence,
               static_cast<double>(group.splits.size()) / kSplitsPerTreeWithoutCoincidence);
  if (is_clear && smaller / per_observation >= ample) return true;
  return check_at_most(judgement, "coincidence_p", coincidence_p(group, division, per_observation),
                       is_clear ? kCoincidencePOfClearGap : kCoincidenceP);
}

/// How common a side's markers are in the other camps, relative to this group; for the side where
/// that is less. It is near 1 if the division is an independent conflict that cuts across camps.
double crossing_of(const WholeSet& whole, const Group& group, const Division& division) {
  std::vector<Index> side_marked(whole.table.splits.size(), kNone);
  for (const Marker& marker : division.markers)
    side_marked[group.splits[marker.split]] = marker.difference > 0 ? 1 : 0;
  std::vector<bool> is_inside(whole.counts.size());
  for (const Index tree : group.trees) is_inside[tree] = true;
  std::array<double, 2> inside{};
  std::array<double, 2> outside{};
  for (std::size_t tree = 0; tree < is_inside.size(); ++tree) {
    std::array<double, 2>& had = is_inside[tree] ? inside : outside;
    for (const Index split : whole.table.held[tree]) {
      if (side_marked[split] != kNone) had[side_marked[split]] += whole.counts[tree];
    }
  }
  return std::min(outside[0] / inside[0], outside[1] / inside[1]) * group.total /
         (whole.total - group.total);
}

}  // namespace

double smallest_camp(double total) {
  // Anything smaller is a few outliers that happen to be alike.
  constexpr double kFewestInCamp = 3;
  constexpr double kLeastShareOfCamp = 0.02;
  return std::max(kFewestInCamp, kLeastShareOfCamp * total);
}

Judgement screen_division(const WholeSet& whole, const Group& group, const Division& division) {
  std::array<double, 2> own{};
  for (const Marker& marker : division.markers) ++own[marker.difference > 0 ? 1 : 0];
  Judgement judgement;
  judgement.separation = (division.upper_median - division.lower_median) / 2.0;
  if (!check_at_least(judgement, "own_splits", std::ranges::min(own), kFewestOwnSplits) ||
      !check_at_least(judgement, "separation", judgement.separation,
                      std::max(kLeastSeparation, kShareOfFirstSeparation * whole.first_separation)))
    return judgement;
  const std::vector<double> counts = decisive_counts(group, division);
  if (!check_at_least(judgement, "smaller_camp", std::ranges::min(side_totals(division, counts)),
                      smallest_camp(whole.total)))
    return judgement;
  judgement.gap = find_gap(division, counts);
  check_at_most(judgement, "gap_depth", judgement.gap.depth, kShallowestGap);
  return judgement;
}

void finish_judging(Judgement& judgement, const WholeSet& whole, const Group& group,
                    const Division& division) {
  if (!judgement.has_passed()) return;
  if (whole.first_separation > 0 &&
      !check_at_most(judgement, "crossing", crossing_of(whole, group, division), kMostCrossing))
    return;
  if (!check_gap_against_chance(judgement, group, division, whole.total)) return;
  MovingPart mover = find_moving_part(whole.table, group, division);
  if (!mover.leaves.empty() &&
      !check_at_most(judgement, "wandering", mover.wandering,
                     std::max(kMostWandering, kTimesFairShare * mover.fair_share)))
    judgement.wanderer = std::move(mover.leaves);
}

}  // namespace treeatlas::camp_search
