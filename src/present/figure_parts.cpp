#include "present/figure_parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "present/markers.hpp"

namespace treeatlas {
namespace {

double reach_of(const View& view) {
  double reach = 0;
  for (const auto& [x, y] : view.trees) reach = std::fmax(reach, std::hypot(x, y));
  return reach > 0 ? reach : 1;
}

std::string on_quality(const MapQuality& quality) {
  return fmt::format("Trustworthiness {:.3f}, continuity {:.3f}{}.", quality.trustworthiness,
                     quality.continuity, quality.is_trustworthy() ? "" : ": this picture misleads");
}

}  // namespace

Series dashes(double from_x, double from_y, double to_x, double to_y) {
  return {.kind = Kind::kDashes, .colour = Series::kGrey, .x = {from_x, to_x}, .y = {from_y, to_y}};
}

void give_sizes(Series& series, std::size_t crowd) {
  constexpr std::size_t kCrowd = 500;
  series.sizes.assign(series.x.size(), crowd > kCrowd ? 4 : 8);
  series.opacity = crowd > kCrowd ? 0.5 : 0.8;
}

std::vector<Index> trees_to_show(const TreeSet& trees, std::vector<Index> wanted) {
  constexpr std::size_t kMostTrees = 5000;
  constexpr std::size_t kMostLeaves = 1'000'000;
  const std::size_t count = std::min(kMostTrees, kMostLeaves / most_leaves(trees));
  for (const Index tree : RandomStream(kDefaultSeed, 0).sample(trees.size(), count))
    wanted.push_back(tree);
  std::ranges::sort(wanted);
  wanted.erase(std::ranges::unique(wanted).begin(), wanted.end());
  return wanted;
}

void add_point(Series& series, const ScoredMap& map, Index point) {
  const Matrix& axes = map.in(2).axes;
  series.add(axes(0, point), axes.rows() > 1 ? axes(1, point) : 0);
}

Figure empty_map(const ScoredMap& map, std::string name, std::string title) {
  Series tree{.kind = Kind::kLine, .colour = Series::kGrey, .opacity = 0.4};
  for (Index point = 1; point < map.spanning_tree.size(); ++point) {
    if (map.spanning_tree[point] == kNone) continue;
    add_point(tree, map, point);
    add_point(tree, map, map.spanning_tree[point]);
    tree.add(kNA, kNA);
  }
  return {std::move(name),
          std::move(title),
          on_quality(map.score_in(2)),
          "Axis 1. " + on_quality(map.score_in(2)),
          "Axis 2",
          true,
          {std::move(tree)}};
}

void add_diagnostics(std::vector<Figure>& all, const ScoredMap& map) {
  if (map.shepard.empty()) return;
  Figure quality{"quality", "How far to trust a map",
                 "Trustworthiness falls when trees that look close are not. Continuity falls when "
                 "close trees are drawn "
                 "apart. Trust a map when both are above the dashed line.",
                 "Dimensions", "Score"};
  quality.series = {{"Trustworthiness", Kind::kLine, 1}, {"Continuity", Kind::kLine, 6}};
  for (const MapScore& score :
       std::span(map.scores).first(std::min(map.scores.size(), kMostDimensions))) {
    quality.series[0].add(static_cast<double>(score.dimensions), score.trustworthiness);
    quality.series[1].add(static_cast<double>(score.dimensions), score.continuity);
  }
  for (Series& series : quality.series) series.sizes.assign(series.x.size(), 7);
  quality.series.push_back(
      dashes(1, MapQuality::kTrustworthy, quality.series[0].x.back(), MapQuality::kTrustworthy));
  all.push_back(std::move(quality));

  Series pairs{.colour = 1};
  for (const auto& [original, mapped] : map.shepard) pairs.add(original, mapped);
  give_sizes(pairs, pairs.x.size());
  const std::size_t points = map.in(2).axes.cols();
  all.push_back(
      {"shepard",
       "Shepard plot",
       fmt::format("Each point is a pair of trees{}. A faithful map puts them on one rising line.",
                   pairs.x.size() < points * (points - 1) / 2
                       ? fmt::format(", in a sample of {}", pairs.x.size())
                       : ""),
       "True distance",
       "Distance on the 2-D map",
       false,
       {std::move(pairs)}});
}

Figure empty_view(const View& view) {
  constexpr double kHeight = std::numbers::sqrt3 / 2;
  if (view.map) return empty_map(*view.map, "map", "The trees");
  Figure figure{.name = "map", .title = "The trees", .one_scale = true};
  Series& outline =
      figure.series.emplace_back(Series{.kind = Kind::kLine, .colour = Series::kGrey});
  const bool is_triangle = view.kind == View::Kind::kTriangle;
  const double reach = reach_of(view);
  using Ends = std::array<View::Place, 3>;
  const Ends ends =
      is_triangle
          ? Ends{{{0.5, kHeight}, {0, 0}, {1, 0}}}
          : Ends{{{0, reach}, {-kHeight * reach, -reach / 2}, {kHeight * reach, -reach / 2}}};
  for (std::size_t i = 0; i < ends.size(); ++i) {
    outline.add(is_triangle ? ends[(i + 2) % 3][0] : 0, is_triangle ? ends[(i + 2) % 3][1] : 0);
    outline.add(ends[i][0], ends[i][1]);
    figure.notes.push_back({ends[i][0], ends[i][1], view.labels[i], i == 0});
  }
  figure.caption =
      is_triangle ? "Each tree is placed by the shares of its three edges in its length: it lies "
                    "near the corner of its longest edge. "
                    "With a normal sample on top, a point near the top is a tumour whose samples "
                    "share most of their mutations."
                  : fmt::format(
                        "Each spoke is a topology, and a tree lies out along it by the length of "
                        "its internal edge; a spoke is "
                        "{:.3g} long. Points are spread sideways only so that they can be seen.",
                        reach);
  return figure;
}

double lane_of(std::size_t tree, Index group, std::size_t group_count) {
  const double within = std::fmod(static_cast<double>(tree) * std::numbers::phi, 1);
  return (group + 0.8 * within + 0.1) / static_cast<double>(group_count) - 0.5;
}

double spread_of_spokes(const View& view) { return reach_of(view) / 8; }

View::Place moved_aside(View::Place place, double aside, double angle_at_hub) {
  const auto [x, y] = place;
  const double angle = x == 0 && y == 0 ? angle_at_hub : std::atan2(y, x);
  return {x - aside * std::sin(angle), y + aside * std::cos(angle)};
}

std::vector<View::Place> places_in(const View& view, std::span<const Index> groups,
                                   std::size_t group_count) {
  std::vector<View::Place> places = view.trees;
  if (view.kind != View::Kind::kFourLeaves) return places;
  const double spread = spread_of_spokes(view);
  for (std::size_t i = 0; i < places.size(); ++i) {
    places[i] =
        moved_aside(places[i], spread * lane_of(i, groups[i], group_count), static_cast<double>(i));
  }
  return places;
}

Figure group_map(const View& view, const Cohort& cohort, std::span<const Index> shown) {
  Figure figure = empty_view(view);
  const std::vector<View::Place> places = places_in(view, cohort.groups, cohort.group_names.size());
  std::vector<Series> groups;
  for (Index group = 0; group < cohort.group_names.size(); ++group) {
    Series series{cohort.group_names[group], Kind::kPoints, static_cast<int>(group + 1)};
    for (const Index tree : shown) {
      if (cohort.groups[tree] != group) continue;
      series.add(places[tree][0], places[tree][1]);
      series.labels.push_back(cohort.trees.info(tree).name);
    }
    give_sizes(series, shown.size());
    groups.push_back(std::move(series));
  }
  add_by_frequency(figure, groups);
  if (shown.size() < places.size())
    figure.caption += fmt::format(" It shows {} of the {} trees.", shown.size(), places.size());
  return figure;
}

}  // namespace treeatlas
