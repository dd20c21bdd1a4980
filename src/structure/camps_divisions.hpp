#pragma once

#include <array>
#include <boost/dynamic_bitset.hpp>
#include <cstdint>
#include <span>
#include <vector>

#include "structure/camps_group.hpp"

namespace treeatlas::camp_search {

/// A split marks a side if its frequency there is higher by this much, which a split of one
/// history still is under heavy lineage sorting.
inline constexpr double kMarkerDifference = 0.3;
/// On a small side many splits differ that much by chance, and would blur the scores. So the
/// chi-square of a marker must reach this too, which chance gives to one split in 600.
inline constexpr double kMarkerChiSquare = 10;

struct Marker {
  Index split = 0;
  /// Its frequency on the upper side less that on the lower.
  double difference = 0;
  double chi_square = 0;
};

/// A group's trees in two sides, and the splits that tell those apart.
struct Division {
  /// For each tree, 1 on the upper side and 0 on the lower.
  std::vector<std::uint8_t> is_upper;
  /// In order of split.
  std::vector<Marker> markers;
  /// For each tree, twice its score, which is the number of the upper side's markers that it has
  /// less the number of the lower side's. A marker that it cannot speak to counts as half had.
  std::vector<int> doubled_scores;
  /// The sides' medians of those.
  int lower_median = 0;
  int upper_median = 0;
};

/// The summed `counts` of the lower side and of the upper.
std::array<double, 2> side_totals(const Division& division, std::span<const double> counts);

using LeafSet = boost::dynamic_bitset<>;

/// The few splits that mark one side most strongly, each as the leaves on one side of it.
std::vector<LeafSet> strongest_markers(const TreeSplits& table, const Group& group,
                                       std::vector<Marker> markers, bool upper);

/// For each tree, how many of the `markers` it is known to have, and how many to lack.
struct MarkerTally {
  std::vector<int> had;
  std::vector<int> lacked;

  /// Of both sides' markers a typical tree has about half, and an erratic one a tenth at most.
  bool is_erratic(std::size_t tree) const { return 10 * had[tree] <= had[tree] + lacked[tree]; }
};

MarkerTally tally_markers(const Group& group, std::span<const Marker> markers);

/// Starts with the trees that depart on one split as the upper side. Then finds the markers, parts
/// the trees midway between the sides' median scores, and repeats until no tree moves. There are
/// no markers if that leaves a side empty.
Division divide_from(const Group& group, Index split);

/// The different divisions that the most promising splits lead to.
std::vector<Division> find_divisions(const Group& group, const Context& context);

}  // namespace treeatlas::camp_search
