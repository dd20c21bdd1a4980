#include "structure/camps_sides.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

namespace treeatlas::camp_search {
namespace {

/// For each tree, the log odds that its markers give for the upper side, as if independent.
std::vector<double> marker_log_odds(const Group& group, const Division& division) {
  constexpr double kPriorTrees = 0.5;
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
  for (double& odds : log_odds) odds += without_departures;
  return log_odds;
}

/// An erratic tree has hardly any marker exactly, but still comes nearer to those of its own side.
/// This pairs each strong marker with the most similar one of the other side, and sees which of
/// the two the tree could be given by moving fewer leaves (the transfer distance).
class NearMarkers {
 public:
  NearMarkers(const TreeSet& trees, const TreeSplits& table, const Group& group,
              const Division& division)
      : leaf_of_(trees.taxa().size(), kNone),
        rooted_(table.rooted),
        markers_(strongest_markers(table, group, division.markers, false)) {
    for (Index leaf = 0; leaf < table.taxa.size(); ++leaf) leaf_of_[table.taxa[leaf]] = leaf;
    const std::size_t lower = markers_.size();
    std::ranges::move(strongest_markers(table, group, division.markers, true),
                      std::back_inserter(markers_));
    votes_.resize(markers_.size());
    const std::vector<Index> all = all_indices(markers_.size());
    for (const Index marker : all) {
      const bool is_lower = marker < lower;
      const auto rivals = is_lower ? std::span(all).subspan(lower) : std::span(all).first(lower);
      const Index partner = std::ranges::min(rivals, {}, [&](Index rival) {
        const LeafSet moved = markers_[marker] ^ markers_[rival];
        return std::min(moved.count(), moved.size() - moved.count());
      });
      ++votes_[is_lower ? marker : partner];
      --votes_[is_lower ? partner : marker];
    }
  }

  /// Over the pairs, the mean number of leaves by which the tree is nearer to the upper side.
  double lean(const Tree& tree) const {
    double sum = 0;
    for (std::size_t i = 0; i < markers_.size(); ++i)
      sum += votes_[i] * transfer_distance(tree, markers_[i]);
    return sum / static_cast<double>(markers_.size());
  }

 private:
  int transfer_distance(const Tree& tree, const LeafSet& side) const {
    // For each node, its leaves outside the side less those inside.
    const std::span<const Node> nodes = tree.nodes();
    std::vector<int> excess(nodes.size());
    std::array<int, 2> sizes{};
    if (rooted_) ++sizes[side[side.size() - 1] ? 1 : 0];
    for (Index i = 0; i < tree.root(); ++i) {
      if (nodes[i].is_leaf() && leaf_of_[nodes[i].taxon] != kNone) {
        const bool is_inside = side[leaf_of_[nodes[i].taxon]];
        ++sizes[is_inside ? 1 : 0];
        excess[i] = is_inside ? -1 : 1;
      }
      excess[nodes[i].parent] += excess[i];
    }
    // An unrooted tree's top node is no edge, but gives only the trivial bound.
    const auto [least, most] = std::ranges::minmax(excess);
    return std::min(sizes[1] + least, sizes[0] - most);
  }

  std::vector<Index> leaf_of_;
  bool rooted_;
  /// The lower side's and then the upper's.
  std::vector<LeafSet> markers_;
  /// The number of pairs that each is in, negated for the upper side's.
  std::vector<int> votes_;
};

}  // namespace

std::vector<Index> assign_sides(const TreeSet& trees, const TreeSplits& table, const Group& group,
                                const Division& division) {
  constexpr double kRounding = 1e-9;
  const std::array<double, 2> totals = side_totals(division, group.counts);
  const std::vector<double> log_odds = marker_log_odds(group, division);
  const MarkerTally tally = tally_markers(group, division.markers);
  const NearMarkers near(trees, table, group, division);
  std::vector<Index> side_of(group.trees.size(), kNone);
  for (std::size_t tree = 0; tree < side_of.size(); ++tree) {
    if (tally.lacked[tree] == 0 || std::abs(log_odds[tree]) < kRounding) continue;
    double lean = tally.is_erratic(tree) ? near.lean(trees[group.trees[tree]]) : 0;
    if (lean == 0) lean = log_odds[tree] + std::log(totals[1] / totals[0]);
    side_of[tree] = lean > 0 ? 1 : 0;
  }
  return side_of;
}

}  // namespace treeatlas::camp_search
