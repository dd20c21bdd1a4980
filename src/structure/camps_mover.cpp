#include "structure/camps_mover.hpp"

#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <map>

#include "tree/fingerprint.hpp"

namespace treeatlas::camp_search {
namespace {

/// Two incompatible splits cut the leaves into four parts, and agree once any of those is removed.
/// Returns the parts, of under half the leaves, that so reconcile most pairs of rival markers.
std::vector<LeafSet> reconciling_parts(std::span<const LeafSet> lower,
                                       std::span<const LeafSet> upper) {
  constexpr double kMostPairs = 0.75;
  std::map<LeafSet, int> reconciled;
  int rivals = 0;
  for (const LeafSet& a : lower) {
    for (const LeafSet& b : upper) {
      const std::array parts{a & b, a - b, b - a, ~(a | b)};
      if (std::ranges::any_of(parts, &LeafSet::none)) continue;
      ++rivals;
      for (const LeafSet& part : parts) ++reconciled[part];
    }
  }
  std::vector<LeafSet> found;
  for (const auto& [part, pairs] : reconciled) {
    if (pairs >= kMostPairs * rivals && 2 * part.count() < part.size()) found.push_back(part);
  }
  return found;
}

/// The pairs of the group's splits that differ only in the side that the part is on.
std::vector<std::array<Index, 2>> splits_across(const TreeSplits& table, const Group& group,
                                                const LeafSet& part) {
  Fingerprint all;
  Fingerprint moving;
  std::vector<Fingerprint> of_leaf;
  for (Index leaf = 0; leaf < part.size(); ++leaf) {
    all += of_leaf.emplace_back(Fingerprint::of_leaf(leaf));
    if (part[leaf]) moving += of_leaf[leaf];
  }
  std::vector<Fingerprint> sums(table.sides.size() + 1);
  for (std::size_t i = 0; i < table.sides.size(); ++i) {
    sums[i + 1] = sums[i];
    sums[i + 1] += of_leaf[table.sides[i]];
  }
  boost::unordered_flat_map<Fingerprint, Index, Fingerprint::Hash> split_with_side;
  std::vector<std::array<Index, 2>> pairs;
  for (Index split = 0; split < group.splits.size(); ++split) {
    const TreeSplits::Side place = table.splits[group.splits[split]];
    const Fingerprint side = sums[place.end] - sums[place.begin];
    for (const Fingerprint either : {side, all - side}) {
      const auto other = split_with_side.find(either - moving);
      if (other != split_with_side.end()) pairs.push_back({other->second, split});
    }
    split_with_side.emplace(side, split);
    split_with_side.emplace(all - side, split);
  }
  return pairs;
}

/// Each tree's share of the larger side, which is 0 for those of the other.
std::vector<double> shares_of_larger_side(const Group& group, const Division& division) {
  const std::array<double, 2> totals = side_totals(division, group.counts);
  const std::size_t larger = totals[1] > totals[0] ? 1 : 0;
  std::vector<double> shares(group.trees.size());
  for (std::size_t tree = 0; tree < shares.size(); ++tree) {
    if (division.is_upper[tree] == larger) shares[tree] = group.counts[tree] / totals[larger];
  }
  return shares;
}

/// Each of the `pairs` is one edge of the tree of the other leaves, and says which end the part is
/// at. The trees that have it at the less usual end, summed over the edges, give its mean distance.
double wandering_of(const Group& group, std::span<const double> shares,
                    std::span<const std::array<Index, 2>> pairs) {
  double astray = 0;
  std::array<std::vector<bool>, 2> has;
  for (const std::array<Index, 2>& pair : pairs) {
    for (const std::size_t end : {0U, 1U}) {
      const Index split = pair[end];
      has[end].assign(shares.size(), group.is_common[split]);
      for (const Index tree : group.departures_on_split[split]) has[end][tree].flip();
      for (const Index tree : group.unknown_on_split[split]) has[end][tree] = false;
    }
    std::array<double, 2> at_end{};
    for (std::size_t tree = 0; tree < shares.size(); ++tree) {
      if (has[0][tree] != has[1][tree]) at_end[has[1][tree] ? 1 : 0] += shares[tree];
    }
    astray += std::ranges::min(at_end);
  }
  return astray;
}

/// The trees' mean distance from their majority, in moves across one edge. Each changes two splits.
double disagreement_of(const Group& group, std::span<const double> shares) {
  double sum = 0;
  for (Index split = 0; split < group.splits.size(); ++split) {
    double departing = 0;
    double speaking = 1;
    for (const Index tree : group.departures_on_split[split]) departing += shares[tree];
    for (const Index tree : group.unknown_on_split[split]) speaking -= shares[tree];
    sum += std::min(departing, speaking - departing);
  }
  return sum / 2;
}

}  // namespace

MovingPart find_moving_part(const TreeSplits& table, const Group& group, const Division& division) {
  const std::vector<double> shares = shares_of_larger_side(group, division);
  MovingPart found;
  for (const LeafSet& part :
       reconciling_parts(strongest_markers(table, group, division.markers, false),
                         strongest_markers(table, group, division.markers, true))) {
    const double wandering = wandering_of(group, shares, splits_across(table, group, part));
    if (!found.leaves.empty() && wandering <= found.wandering) continue;
    const double leaves = static_cast<double>(part.count()) / static_cast<double>(part.size());
    found = {all_indices(part.size()), wandering, leaves * disagreement_of(group, shares)};
    std::erase_if(found.leaves, [&](Index leaf) { return !part[leaf]; });
  }
  return found;
}

}  // namespace treeatlas::camp_search
