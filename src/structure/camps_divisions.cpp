#include "structure/camps_divisions.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace treeatlas::camp_search {
namespace {

/// A division that has a gap settles in two or three rounds. Others may drift for long.
constexpr int kMostRounds = 6;
constexpr std::size_t kMostStarts = 16;
/// The splits are screened until that has cost as much as so many passes over the group.
constexpr std::size_t kScreeningPasses = 24;
/// A frequency among fewer trees marks nothing.
constexpr double kFewestSpeaking = 2.5;

/// The summed counts of the upper side, kept up to date as trees move.
class UpperSide {
 public:
  explicit UpperSide(const Group& group)
      : group_(&group), departing_(group.splits.size()), unknown_(group.splits.size()) {}

  void move(Index tree, bool up) {
    const double count = up ? group_->counts[tree] : -group_->counts[tree];
    total_ += count;
    for (const Index split : group_->departures_of_tree[tree]) departing_[split] += count;
    for (const Index split : group_->unknown_of_tree[tree]) unknown_[split] += count;
  }

  std::vector<Marker> markers() const {
    constexpr double kRounding = 1e-9;
    // No chi-square exceeds the number of trees, so few trees need a lower bar.
    const double least_square = std::min(kMarkerChiSquare, group_->total / 2);
    std::vector<Marker> found;
    for (Index split = 0; split < departing_.size(); ++split) {
      const double upper = total_ - unknown_[split];
      const double lower = group_->speaking[split] - upper;
      const double excess =
          departing_[split] * lower - (group_->departing[split] - departing_[split]) * upper;
      if (std::abs(excess) < (kMarkerDifference - kRounding) * upper * lower ||
          std::min(upper, lower) < kFewestSpeaking)
        continue;
      const double share = group_->departing[split] / group_->speaking[split];
      const double square =
          excess * excess / (share * (1 - share) * (upper + lower) * upper * lower);
      if (square < least_square - kRounding) continue;
      found.push_back(
          {split, (group_->is_common[split] ? -excess : excess) / (upper * lower), square});
    }
    return found;
  }

  /// How far other markers go with the split that made this side, beyond what they need to count.
  double promise(Index start) const {
    double sum = 0;
    for (const Marker& marker : markers()) {
      if (marker.split != start) sum += std::max(1.0, marker.chi_square - kMarkerChiSquare / 2);
    }
    return sum;
  }

 private:
  const Group* group_;
  double total_ = 0;
  std::vector<double> departing_;
  std::vector<double> unknown_;
};

void score_by_markers(const Group& group, Division& division) {
  int without_departures = 0;
  for (const Marker& marker : division.markers) {
    if (group.is_common[marker.split]) without_departures += marker.difference > 0 ? 2 : -2;
  }
  std::vector<int>& scores = division.doubled_scores;
  scores.assign(group.trees.size(), without_departures);
  for (const Marker& marker : division.markers) {
    const int half = (marker.difference > 0) == group.is_common[marker.split] ? -1 : 1;
    for (const Index tree : group.departures_on_split[marker.split]) scores[tree] += 2 * half;
    for (const Index tree : group.unknown_on_split[marker.split]) scores[tree] += half;
  }
}

/// Where a side has two middle scores, its median is the one further from the other side.
void find_side_medians(const Group& group, Division& division) {
  const auto [least, most] = std::ranges::minmax(division.doubled_scores);
  for (const bool upper : {false, true}) {
    std::vector<double> inwards(static_cast<std::size_t>(most - least) + 1);
    double total = 0;
    for (std::size_t tree = 0; tree < group.trees.size(); ++tree) {
      const int score = division.doubled_scores[tree];
      const double count = (division.is_upper[tree] != 0) == upper ? group.counts[tree] : 0;
      inwards[static_cast<std::size_t>(upper ? most - score : score - least)] += count;
      total += count;
    }
    std::size_t steps = 0;
    for (double passed = inwards[0]; 2 * passed < total;) passed += inwards[++steps];
    (upper ? division.upper_median : division.lower_median) =
        upper ? most - static_cast<int>(steps) : least + static_cast<int>(steps);
  }
}

/// Alternately the splits that divide the trees most evenly, which suit large camps, and those
/// whose departing trees depart most on other splits too, which suit small ones.
std::vector<Index> screening_order(const Group& group) {
  const double mean = static_cast<double>(group.departures_of_tree.item_count()) /
                      static_cast<double>(group.trees.size());
  std::vector<double> oddness(group.splits.size());
  for (Index split = 0; split < oddness.size(); ++split) {
    const std::span<const Index> trees = group.departures_on_split[split];
    std::size_t departures = 0;
    for (const Index tree : trees) departures += group.departures_of_tree[tree].size();
    const auto count = static_cast<double>(trees.size());
    oddness[split] = (static_cast<double>(departures) - mean * count) / std::sqrt(count);
  }
  std::vector<Index> even = all_indices(oddness.size());
  std::vector<Index> odd = even;
  std::ranges::stable_sort(even, std::greater(), [&](Index s) { return group.departing[s]; });
  std::ranges::stable_sort(odd, std::greater(), [&](Index s) { return oddness[s]; });
  std::vector<Index> order;
  std::vector<bool> is_listed(oddness.size());
  for (std::size_t rank = 0; rank < oddness.size(); ++rank) {
    for (const Index split : {even[rank], odd[rank]}) {
      if (!is_listed[split]) order.push_back(split);
      is_listed[split] = true;
    }
  }
  return order;
}

/// The splits that can be screened within the budget, best first.
std::vector<Index> promising_splits(const Group& group, const Context& context) {
  constexpr std::size_t kTooLittleToMatter = 500'000;
  constexpr std::size_t kSplitsPerTask = 16;
  const std::size_t pass =
      group.departures_of_tree.item_count() + group.unknown_of_tree.item_count();
  std::vector<Index> splits;
  std::size_t cost = 0;
  for (const Index split : screening_order(group)) {
    if (cost > std::max(kTooLittleToMatter, kScreeningPasses * pass)) break;
    splits.push_back(split);
    cost +=
        group.splits.size() + group.departures_on_split[split].size() * pass / group.trees.size();
  }
  std::vector<double> promises(group.splits.size());
  parallel_blocks(context, splits.size(), kSplitsPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      UpperSide upper(group);
      for (const Index tree : group.departures_on_split[splits[i]]) upper.move(tree, true);
      promises[splits[i]] = upper.promise(splits[i]);
    }
  });
  std::ranges::stable_sort(splits, std::greater(), [&](Index split) { return promises[split]; });
  return splits;
}

}  // namespace

std::array<double, 2> side_totals(const Division& division, std::span<const double> counts) {
  std::array<double, 2> totals{};
  for (std::size_t tree = 0; tree < counts.size(); ++tree)
    totals[division.is_upper[tree]] += counts[tree];
  return totals;
}

std::vector<LeafSet> strongest_markers(const TreeSplits& table, const Group& group,
                                       std::vector<Marker> markers, bool upper) {
  constexpr std::size_t kMostMarkers = 24;
  std::erase_if(markers, [&](const Marker& m) { return (m.difference > 0) != upper; });
  std::ranges::stable_sort(markers, std::greater(),
                           [](const Marker& m) { return std::abs(m.difference); });
  markers.resize(std::min(markers.size(), kMostMarkers));
  std::vector<LeafSet> sides;
  for (const Marker& marker : markers) {
    LeafSet& side = sides.emplace_back(table.leaf_count());
    for (const Index leaf : table.side(group.splits[marker.split])) side.set(leaf);
  }
  return sides;
}

MarkerTally tally_markers(const Group& group, std::span<const Marker> markers) {
  const auto common = static_cast<int>(
      std::ranges::count_if(markers, [&](const Marker& m) { return group.is_common[m.split]; }));
  MarkerTally tally{std::vector(group.trees.size(), common),
                    std::vector(group.trees.size(), static_cast<int>(markers.size()) - common)};
  for (const Marker& marker : markers) {
    std::vector<int>& usual = group.is_common[marker.split] ? tally.had : tally.lacked;
    std::vector<int>& unusual = group.is_common[marker.split] ? tally.lacked : tally.had;
    for (const Index tree : group.unknown_on_split[marker.split]) --usual[tree];
    for (const Index tree : group.departures_on_split[marker.split]) {
      --usual[tree];
      ++unusual[tree];
    }
  }
  return tally;
}

Division divide_from(const Group& group, Index split) {
  Division division;
  division.is_upper.resize(group.trees.size());
  UpperSide upper(group);
  for (const Index tree : group.departures_on_split[split]) {
    division.is_upper[tree] = 1;
    upper.move(tree, true);
  }
  bool has_moved = true;
  for (int round = 1; has_moved; ++round) {
    division.markers = upper.markers();
    score_by_markers(group, division);
    find_side_medians(group, division);
    if (division.markers.empty() || round == kMostRounds) break;
    has_moved = false;
    for (Index tree = 0; tree < group.trees.size(); ++tree) {
      // A tree just midway is taken from the upper side, which started as the smaller.
      const bool is_upper =
          2 * division.doubled_scores[tree] > division.lower_median + division.upper_median;
      if (is_upper == (division.is_upper[tree] != 0)) continue;
      division.is_upper[tree] = is_upper ? 1 : 0;
      upper.move(tree, is_upper);
      has_moved = true;
    }
  }
  return division;
}

std::vector<Division> find_divisions(const Group& group, const Context& context) {
  // One large conflict would supply every start. A split that has marked a division this closely
  // would only lead there again, and is passed over.
  constexpr double kCloseShare = 0.6;
  std::vector<Division> divisions;
  std::vector<bool> is_spent(group.splits.size());
  std::size_t starts = 0;
  for (const Index split : promising_splits(group, context)) {
    if (is_spent[split]) continue;
    if (++starts > kMostStarts) break;
    context.stop_if_asked();
    Division division = divide_from(group, split);
    for (const Marker& marker : division.markers) {
      if (marker.chi_square > kCloseShare * group.speaking[marker.split])
        is_spent[marker.split] = true;
    }
    const auto is_same = [&](const Division& other) { return other.is_upper == division.is_upper; };
    if (!division.markers.empty() && std::ranges::none_of(divisions, is_same))
      divisions.push_back(std::move(division));
  }
  return divisions;
}

}  // namespace treeatlas::camp_search
