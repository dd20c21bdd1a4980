#include "present/markers.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "treeatlas/base/matrix.hpp"

namespace treeatlas {
namespace {

struct Marker {
  std::size_t group = 0;
  /// The first of the group's points that it stands for, and their number.
  std::size_t point = 0;
  double count = 1;
  double size = 0;
  /// It lies on or under another group's, and so must be opaque.
  bool is_ring = false;
};

void add_markers(Figure& figure, const std::vector<Series>& groups, std::vector<Marker> markers) {
  // With so many turns, a group has the top one for only a small part of its points.
  constexpr std::size_t kTurns = 16;
  std::ranges::stable_sort(markers, {}, [&](const Marker& own) {
    const std::size_t turn = own.point % kTurns;
    return std::tuple(-own.size, own.is_ring, turn, (own.group + turn) % groups.size());
  });
  // The legend keeps the order of the groups.
  for (const Series& group : groups) {
    if (!group.name.empty())
      figure.series.push_back({group.name, group.kind, group.colour, 1, {kNA}, {kNA}, {}, {8}});
  }
  const Marker* last = nullptr;
  for (const Marker& own : markers) {
    const Series& group = groups[own.group];
    if (last == nullptr || last->group != own.group || last->is_ring != own.is_ring)
      figure.series.push_back({"", group.kind, group.colour, own.is_ring ? 1 : group.opacity});
    Series& series = figure.series.back();
    series.add(group.x[own.point], group.y[own.point]);
    series.sizes.push_back(own.size);
    if (!group.labels.empty()) series.labels.push_back(group.labels[own.point]);
    if (!group.shades.empty()) series.shades.push_back(group.shades[own.point]);
    last = &own;
  }
}

using MarkersByPlace = std::map<std::pair<double, double>, std::vector<Marker>>;

MarkersByPlace markers_by_place(const std::vector<Series>& groups) {
  MarkersByPlace places;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    const Series& series = groups[group];
    for (std::size_t point = 0; point < series.x.size(); ++point) {
      if (std::isnan(series.x[point] + series.y[point])) continue;
      std::vector<Marker>& here = places[{series.x[point], series.y[point]}];
      if (here.empty() || here.back().group != group) here.push_back({group, point, 0});
      ++here.back().count;
    }
  }
  return places;
}

}  // namespace

void add_interleaved(Figure& figure, const std::vector<Series>& groups) {
  std::vector<Marker> markers;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (std::size_t point = 0; point < groups[group].x.size(); ++point)
      markers.push_back({group, point, 1, groups[group].sizes[point]});
  }
  add_markers(figure, groups, std::move(markers));
}

void add_by_frequency(Figure& figure, const std::vector<Series>& groups) {
  // Widths are in units of that of a lone tree's marker, unless the commonest needs the room.
  constexpr std::size_t kCrowd = 500;
  constexpr double kWidest = 6;
  constexpr double kNarrowest = 0.6;
  constexpr double kThinnestRing = 0.3;
  MarkersByPlace places = markers_by_place(groups);
  const double unit = places.size() > kCrowd ? 5 : 8;
  double most = 1;
  for (const auto& [place, here] : places) {
    double total = 0;
    for (const Marker& own : here) total += own.count;
    most = std::max(most, total);
  }
  const double scale = std::min(1.0, kWidest / std::sqrt(most));
  std::vector<Marker> markers;
  for (auto& [place, here] : places) {
    std::ranges::stable_sort(here, {}, &Marker::count);
    double total = 0;
    double width = kNarrowest - kThinnestRing;
    for (const Marker& own : here) {
      total += own.count;
      width = std::max(width + kThinnestRing, scale * std::sqrt(total));
      markers.push_back({own.group, own.point, own.count, unit * width, here.size() > 1});
    }
  }
  add_markers(figure, groups, std::move(markers));
}

}  // namespace treeatlas
