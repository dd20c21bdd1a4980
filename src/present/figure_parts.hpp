#pragma once

// What the figures of several commands share.

#include <span>
#include <string>

#include "treeatlas/load/cohort.hpp"
#include "treeatlas/points/scored_map.hpp"
#include "treeatlas/present/figures.hpp"

namespace treeatlas {

using Kind = Series::Kind;

Series dashes(double from_x, double from_y, double to_x, double to_y);
/// Points of one size, which is smaller if there are many.
void give_sizes(Series& series, std::size_t crowd);

/// The trees that a page shows of a large sample: the `wanted` ones, and as many random others as
/// keep it light. In increasing order.
std::vector<Index> trees_to_show(const TreeSet& trees, std::vector<Index> wanted);

/// The first two axes, with the spanning tree and no points yet.
Figure empty_map(const ScoredMap& map, std::string name, std::string title);
void add_point(Series& series, const ScoredMap& map, Index point);

/// Quality by dimension, and the Shepard plot.
void add_diagnostics(std::vector<Figure>& all, const ScoredMap& map);

/// The triangle, the spokes or the map, with no trees yet.
Figure empty_view(const View& view);
/// From -0.5 to 0.5. Each group has an equal part of that, over which its trees are evenly spread.
double lane_of(std::size_t tree, Index group, std::size_t group_count);
/// The width of all the lanes beside a spoke.
double spread_of_spokes(const View& view);
/// At a right angle to its spoke. A place at the hub is on none, so it needs an angle.
View::Place moved_aside(View::Place place, double aside, double angle_at_hub);
/// Where each tree is drawn. On the spokes, each group has a lane of its own to the side.
std::vector<View::Place> places_in(const View& view, std::span<const Index> groups,
                                   std::size_t group_count);

/// The view with the `shown` trees on it, in a colour for each group.
Figure group_map(const View& view, const Cohort& cohort, std::span<const Index> shown);

}  // namespace treeatlas
