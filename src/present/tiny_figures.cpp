#include "present/tiny_figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "points/tiny_leaves.hpp"
#include "present/tiny_parts.hpp"
#include "tree/clades.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// One past the last group is for the trees in none.
std::size_t colour_group_of(const ColouredTrees& coloured, std::size_t tree) {
  return std::min<std::size_t>(coloured.groups[tree], coloured.names.size());
}

/// The points of one group, before they have places.
Series series_of_group(const ColouredTrees& coloured, std::size_t group) {
  if (group == coloured.names.size()) return {.name = "in no group", .colour = Series::kGrey};
  return {.name = coloured.names.size() > 1 ? coloured.names[group] : "",
          .colour = static_cast<int>(group + 1)};
}

void shade_if_in_order(Series& series, const ColouredTrees& coloured, std::size_t group) {
  const std::size_t count = coloured.names.size();
  if (!coloured.are_in_order || count <= kPalette.size() || group == count) return;
  series.colour = 1;
  series.shades.assign(series.x.size(),
                       static_cast<double>(group) / static_cast<double>(count - 1));
}

void add_centres(Figure& figure, const ColouredTrees& coloured, const TinyPlacer& place) {
  for (std::size_t group = 0; group < coloured.centres.size(); ++group) {
    const auto [x, y] = place(coloured.centres[group], 0, 0.5);
    if (std::isnan(x)) continue;
    Series star{"", Kind::kStars, static_cast<int>(group + 1), 1, {x}, {y}};
    star.labels = {"centre of " + coloured.names[group]};
    star.sizes = {15};
    shade_if_in_order(star, coloured, group);
    figure.series.push_back(std::move(star));
  }
}

/// The triangle or the spokes.
std::optional<Figure> view_figure(const ColouredTrees& coloured) {
  const Context silent;
  const std::optional<View> view = draw_tiny(coloured.trees, coloured.metric, {}, silent);
  if (!view) return std::nullopt;
  const bool is_triangle = view->kind == View::Kind::kTriangle;
  Figure figure = empty_view(*view);
  figure.name = is_triangle ? "triangle" : "spokes";
  figure.title = is_triangle ? "The shares of the three edges" : "The three topologies";
  // The names of topologies are long, so the spokes need room to their sides.
  const double side = 1.25 * figure.notes.back().x;
  if (!is_triangle) figure.series.push_back({.opacity = 0, .x = {-side, side}, .y = {0, 0}});
  const TinyLeaves leaves = tiny_leaves(coloured.trees, coloured.metric.options.rooted);
  const double spread = is_triangle ? 0 : spread_of_spokes(*view);
  add_coloured_trees(figure, coloured, [&](const Tree& tree, double lane, double turn) {
    return moved_aside(place_in_view(tree, leaves, coloured.metric), spread * lane,
                       2 * std::numbers::pi * turn);
  });
  return figure;
}

using TetrahedronCorners = std::array<View::Place, 4>;

/// A tetrahedron that stands on a face, seen from a little above, after it has been turned by so
/// many degrees and moved to the side. The first corner is on top.
TetrahedronCorners corners_of_tetrahedron(double degrees, double shift) {
  constexpr double kTilt = 0.35;
  constexpr double kRadius = 2 * std::numbers::sqrt2 / 3;
  TetrahedronCorners corners{{{shift, std::cos(kTilt)}}};
  for (std::size_t i = 1; i < corners.size(); ++i) {
    const double angle = (degrees + 120 * static_cast<double>(i - 1)) * std::numbers::pi / 180;
    corners[i] = {shift + kRadius * std::sin(angle),
                  -std::cos(kTilt) / 3 - kRadius * std::cos(angle) * std::sin(kTilt)};
  }
  return corners;
}

/// The edge that is hidden, opposite the corner in front, is dashed.
void add_wire_frame(Figure& figure, const TetrahedronCorners& corners, const TinyLeaves& leaves) {
  const auto lowest = std::ranges::min_element(corners, {}, [](View::Place at) { return at[1]; });
  const auto front = static_cast<std::size_t>(lowest - corners.begin());
  for (std::size_t i = 0; i < corners.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      Series& edge = figure.series.emplace_back(
          dashes(corners[i][0], corners[i][1], corners[j][0], corners[j][1]));
      if (j == 0 || i == front || j == front) edge.kind = Kind::kLine;
    }
    figure.notes.push_back({corners[i][0], corners[i][1], leaves.names[i], i == 0});
  }
}

/// NA if the edges to the leaves are all 0.
View::Place place_in_tetrahedron(const Tree& tree, const TinyLeaves& leaves,
                                 const TetrahedronCorners& corners) {
  View::Place sum{};
  double total = 0;
  const Clades clades = clades_of(tree, {false, true});
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const double length = clades.lengths[leaves.order[i]];
    sum = {sum[0] + length * corners[i][0], sum[1] + length * corners[i][1]};
    total += length;
  }
  return total > 0 ? View::Place{sum[0] / total, sum[1] / total} : View::Place{kNA, kNA};
}

constexpr std::size_t kRatioBins = 10;

/// The least round width at which the bins hold nine tenths of the finite ratios. Hypermutated
/// tumours would squeeze the rest into one bar, so the bins need not reach far past the median.
double width_of_ratio_bins(std::vector<double> ratios) {
  constexpr double kMostMedians = 4;
  std::erase_if(ratios, [](double ratio) { return !std::isfinite(ratio); });
  std::ranges::sort(ratios);
  const double reach = ratios.empty()
                           ? 0
                           : std::min(ratios[ratios.size() * 9 / 10],
                                      std::max(1.0, kMostMedians * ratios[ratios.size() / 2]));
  for (double power = 0.01;; power *= 10) {
    for (const double width : {power, 2 * power, 5 * power}) {
      if (width * kRatioBins > reach) return width;
    }
  }
}

/// Each group's bars stand side by side within the bins.
Series bars_of_group(const ColouredTrees& coloured, std::span<const double> ratios, double width,
                     std::size_t group, std::size_t group_count) {
  std::array<double, kRatioBins + 1> counts{};
  for (std::size_t tree = 0; tree < ratios.size(); ++tree) {
    if (colour_group_of(coloured, tree) != group || std::isnan(ratios[tree])) continue;
    // A ratio such as 3/10 is not to fall below its bin by rounding.
    ++counts[static_cast<std::size_t>(std::min<double>(kRatioBins, ratios[tree] / width + 1e-9))];
  }
  Series bars = series_of_group(coloured, group);
  bars.kind = Kind::kArea;
  bars.opacity = 0.85;
  const double step = 0.86 / static_cast<double>(group_count);
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    const double left = static_cast<double>(bin) + 0.07 + step * static_cast<double>(group);
    bars.add(width * left, 0);
    bars.add(width * left, counts[bin]);
    bars.add(width * (left + step), counts[bin]);
    bars.add(width * (left + step), 0);
  }
  return bars;
}

Figure ratio_histogram(const ColouredTrees& coloured, const TinyLeaves& leaves, std::size_t leaf) {
  std::vector<double> ratios;
  for (const Tree& tree : coloured.trees.trees()) {
    const Clades clades = clades_of(tree, {false, true});
    const double own = clades.lengths[leaves.order[leaf]];
    const double shared = clades.lengths[leaves.order[0]];
    ratios.push_back(shared > 0 ? own / shared : (own > 0 ? HUGE_VAL : kNA));
  }
  const double width = width_of_ratio_bins(ratios);
  const std::string& name = leaves.names[leaf];
  Figure figure{
      leaf == 1 ? "private_left" : "private_right",
      leaves.starts_with_normal
          ? fmt::format("Mutations private to {}, over the shared ones", name)
          : fmt::format("The edge to {}, over that to {}", name, leaves.names[0]),
      fmt::format("{}Near 0, {} has almost nothing that {} lacks. A tree with both edges 0 is left "
                  "out.",
                  leaves.starts_with_normal
                      ? ""
                      : fmt::format("If {} is a normal sample, this is private mutations over "
                                    "shared ones. ",
                                    leaves.names[0]),
                  name, leaves.names[3 - leaf]),
      fmt::format("Ratio; the last bin is {:g} or more", width * kRatioBins), "Trees"};
  const std::size_t count =
      coloured.names.size() + (std::ranges::contains(coloured.groups, kNone) ? 1 : 0);
  for (std::size_t group = 0; group < count; ++group)
    figure.series.push_back(bars_of_group(coloured, ratios, width, group, count));
  return figure;
}

}  // namespace

void add_coloured_trees(Figure& figure, const ColouredTrees& coloured, const TinyPlacer& place,
                        bool first) {
  const std::size_t count = coloured.names.size();
  const std::vector<Index> shown = trees_to_show(coloured.trees, {});
  std::vector<Series> groups;
  for (std::size_t group = 0; group <= count; ++group)
    groups.push_back(series_of_group(coloured, group));
  for (const Index tree : shown) {
    const std::size_t group = colour_group_of(coloured, tree);
    const auto [x, y] =
        place(coloured.trees[tree], lane_of(tree, static_cast<Index>(group % count), count),
              std::fmod(tree * std::numbers::sqrt2, 1));
    if (std::isnan(x)) continue;
    groups[group].add(x, y);
    groups[group].labels.push_back(coloured.trees.info(tree).name);
  }
  for (std::size_t group = 0; group <= count; ++group) {
    Series& series = groups[group];
    if (series.x.empty()) continue;
    if (!first) series.name.clear();
    give_sizes(series, shown.size());
    shade_if_in_order(series, coloured, group);
    figure.series.push_back(std::move(series));
  }
  add_centres(figure, coloured, place);
  if (!first) return;
  if (!coloured.centres.empty()) figure.caption += " Stars are the groups' centres.";
  if (shown.size() < coloured.trees.size()) {
    figure.caption +=
        fmt::format(" It shows {} of the {} trees.", shown.size(), coloured.trees.size());
  }
}

std::optional<Figure> shape_figure(const ColouredTrees& coloured) {
  const TreeSet& trees = coloured.trees;
  const bool rooted = coloured.metric.options.rooted;
  const std::size_t leaves = trees[0].leaf_count();
  if (leaves + (rooted ? 1 : 0) < 5) return view_figure(coloured);
  if (leaves > 5 || !trees.all_have_same_taxa()) return std::nullopt;
  if (leaves == 4 || !rooted) return petersen_figure(coloured);
  ColouredTrees unrooted = coloured;
  unrooted.metric.options.rooted = false;
  Figure figure = petersen_figure(unrooted);
  figure.title += ", without their roots";
  return figure;
}

std::optional<Figure> tetrahedron_figure(const ColouredTrees& coloured) {
  if (coloured.metric.options.rooted || !are_tiny_with_lengths(coloured.trees, 4))
    return std::nullopt;
  const TinyLeaves leaves = tiny_leaves(coloured.trees, false);
  Figure figure{.name = "tetrahedron",
                .title = "The shares of the four edges to the leaves, from two sides",
                .caption =
                    "A tree lies near the corner of the leaf with its longest edge; the inner edge "
                    "is left out. One view cannot show depth, so the second is turned by a right "
                    "angle. A tree with all four edges 0 has no place.",
                .one_scale = true};
  for (const bool first : {true, false}) {
    const TetrahedronCorners corners = corners_of_tetrahedron(first ? -105 : -15, first ? 0 : 2.15);
    add_wire_frame(figure, corners, leaves);
    add_coloured_trees(
        figure, coloured,
        [&](const Tree& tree, double, double) {
          return place_in_tetrahedron(tree, leaves, corners);
        },
        first);
  }
  return figure;
}

std::vector<Figure> private_mutation_figures(const ColouredTrees& coloured) {
  if (!fit_triangle(coloured.trees, coloured.metric.options.rooted)) return {};
  const TinyLeaves leaves = tiny_leaves(coloured.trees, false);
  return {ratio_histogram(coloured, leaves, 1), ratio_histogram(coloured, leaves, 2)};
}

void add_tiny_figures(std::vector<Figure>& all, const ColouredTrees& coloured, bool has_view) {
  if (find_metric(coloured.metric.name).unlabelled) return;
  if (auto shapes = has_view ? std::nullopt : shape_figure(coloured))
    all.push_back(*std::move(shapes));
  if (auto tetrahedron = tetrahedron_figure(coloured)) all.push_back(*std::move(tetrahedron));
  std::ranges::move(private_mutation_figures(coloured), std::back_inserter(all));
}

}  // namespace treeatlas
