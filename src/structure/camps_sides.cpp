#include "structure/camps_sides.hpp"

#include <array>
#include <cmath>

namespace treeatlas::camp_search {

std::vector<Index> assign_sides(const Group& group, const Division& division) {
  constexpr double kPriorTrees = 0.5;
  constexpr double kRounding = 1e-9;
  const std::array<double, 2> totals = side_totals(division, group.counts);
  double without_departures = 0;
  std::vector<double> log_odds(group.trees.size());
  for (const Marker& marker : division.markers) {
    std::array<double, 2> departing{kPriorTrees, kPriorTrees};
    std::array<double, 2> speaking{totals[0] + 2 * kPriorTrees, totals[1] + 2 * kPriorTrees};
    for (const Index tree : group.departures_on_split[marker.split])
      departing[division.is_upper[tree]] += group.counts[tree];
    for (const Index tree : group.unknown_on_split[marker.split])
      speaking[division.is_upper[tree]] -= group.counts[tree];
    const double lower = departing[0] / speaking[0];
    const double upper = departing[1] / speaking[1];
    const double if_usual = std::log((1 - upper) / (1 - lower));
    const double if_departing = std::log(upper / lower);
    without_departures += if_usual;
    for (const Index tree : group.departures_on_split[marker.split])
      log_odds[tree] += if_departing - if_usual;
    for (const Index tree : group.unknown_on_split[marker.split]) log_odds[tree] -= if_usual;
  }
  const std::vector<int> lacked = tally_markers(group, division.markers).lacked;
  std::vector<Index> side_of(group.trees.size(), kNone);
  for (std::size_t tree = 0; tree < side_of.size(); ++tree) {
    const double evidence = without_departures + log_odds[tree];
    if (lacked[tree] > 0 && std::abs(evidence) > kRounding)
      side_of[tree] = evidence + std::log(totals[1] / totals[0]) > 0 ? 1 : 0;
  }
  return side_of;
}

}  // namespace treeatlas::camp_search
