#include "treeatlas/points/scored_map.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "points/tiny_leaves.hpp"
#include "tree/clades.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

constexpr double kHeight = std::numbers::sqrt3 / 2;

bool is_among_roles(const std::string& name, std::initializer_list<std::string_view> roles) {
  return std::ranges::contains(roles, lower_case(name));
}

/// From 0 for a normal sample to 3 for a relapse. Any other name is 2.
int stage_of(const std::string& name) {
  if (is_among_roles(name, {"normal", "germline", "control", "blood"})) return 0;
  if (is_among_roles(name, {"primary", "diagnosis", "initial"}) || name == "P") return 1;
  return is_among_roles(name, {"relapse", "recurrence", "metastasis"}) ? 3 : 2;
}

View::Place on_triangle(const Clades& tree, std::span<const Index> order) {
  const double total = std::reduce(tree.lengths.begin(), tree.lengths.end());
  if (total == 0) return {kNA, kNA};
  const double top = tree.lengths[order[0]] / total;
  return {tree.lengths[order[2]] / total + top / 2, top * kHeight};
}

View::Place on_spokes(const Clades& tree, std::span<const Index> order, bool as_share) {
  constexpr std::array<View::Place, 3> kSpokes{{{0, 1}, {-kHeight, -0.5}, {kHeight, -0.5}}};
  if (tree.split_count() == 0 || tree.lengths.back() == 0) return {0, 0};
  const std::span<const Index> side = tree.leaves_of(tree.clades.front());
  const auto is_inside = [&](Index leaf) { return std::ranges::find(side, leaf) != side.end(); };
  std::size_t partner = 1;
  while (is_inside(order[partner]) != is_inside(order[0])) ++partner;
  const double length =
      tree.lengths.back() / (as_share ? std::reduce(tree.lengths.begin(), tree.lengths.end()) : 1);
  return {length * kSpokes[partner - 1][0], length * kSpokes[partner - 1][1]};
}

}  // namespace

bool are_tiny_with_lengths(const TreeSet& trees, std::size_t leaves) {
  return trees[0].leaf_count() == leaves && trees.all_have_same_taxa() &&
         std::ranges::all_of(trees.trees(), [](const Tree& tree) {
           return std::ranges::all_of(tree.nodes().first(tree.root()),
                                      [](const Node& node) { return node.length >= 0; });
         });
}

TinyLeaves tiny_leaves(const TreeSet& trees, bool rooted) {
  std::vector<std::string> names = pick(trees.taxa().names(), trees[0].taxa());
  if (rooted) names.emplace_back("root");
  const bool has_normal = std::ranges::contains(names, 0, stage_of);
  // Without a normal sample, the leaves may be no tumours, and P just a letter.
  const auto rank = [&](Index leaf) {
    const int stage = stage_of(names[leaf]);
    return std::pair(stage == 1 && !has_normal ? 2 : stage, lower_case(names[leaf]));
  };
  std::vector<Index> order = all_indices(names.size());
  std::ranges::stable_sort(order, {}, rank);
  return {pick(names, order), order, has_normal};
}

std::array<double, 2> place_in_view(const Tree& tree, const TinyLeaves& leaves,
                                    const MetricChoice& metric) {
  const Clades clades = clades_of(tree, {metric.options.rooted, true});
  return leaves.order.size() == 3
             ? on_triangle(clades, leaves.order)
             : on_spokes(clades, leaves.order, find_metric(metric.name).scales_trees);
}

std::string_view name_of(View::Kind kind) {
  constexpr std::array<std::string_view, 3> kNames{"triangle", "four-leaf", "map"};
  return kNames[static_cast<std::size_t>(kind)];
}

void add_places(Table& table, std::span<const View::Place> places) {
  table.add_each("x", places, [](View::Place place) { return place[0]; });
  table.add_each("y", places, [](View::Place place) { return place[1]; });
}

bool fit_triangle(const TreeSet& trees, bool rooted) {
  return !rooted && are_tiny_with_lengths(trees, 3);
}

View view_of(ScoredMap map, std::size_t extras) {
  View view{.extras = std::vector(extras, View::Place{kNA, kNA}), .map = std::move(map)};
  const Matrix& axes = view.map->in(2).axes;
  for (std::size_t i = 0; i < axes.cols(); ++i)
    view.trees.push_back({axes(0, i), axes.rows() > 1 ? axes(1, i) : 0});
  return view;
}

std::optional<View> draw_tiny(const TreeSet& trees, const MetricChoice& metric,
                              std::span<const Tree> extras, const Context& context) {
  const bool rooted = metric.options.rooted;
  const bool is_triangle = fit_triangle(trees, rooted);
  if (!is_triangle && !are_tiny_with_lengths(trees, rooted ? 3 : 4)) return std::nullopt;

  const TinyLeaves leaves = tiny_leaves(trees, rooted);
  const std::vector<std::string>& n = leaves.names;
  View view{.kind = is_triangle ? View::Kind::kTriangle : View::Kind::kFourLeaves, .labels = n};
  if (!is_triangle) {
    const auto topology = [&](int b, int c, int d) {
      return fmt::format("{}, {} | {}, {}", n[0], n[b], n[c], n[d]);
    };
    view.labels = {topology(1, 2, 3), topology(2, 1, 3), topology(3, 1, 2)};
  }
  const auto place = [&](const Tree& tree) { return place_in_view(tree, leaves, metric); };
  std::ranges::transform(trees.trees(), std::back_inserter(view.trees), place);
  std::ranges::transform(extras, std::back_inserter(view.extras), place);
  std::vector<std::string> unplaced;
  for (std::size_t i = 0; i < trees.size(); ++i) {
    if (std::isnan(view.trees[i][0])) unplaced.push_back(trees.info(i).name);
  }
  if (!unplaced.empty()) {
    context.warn(
        fmt::format("a tree with length 0 on every edge counts in the results but has no place on "
                    "the triangle: {}",
                    listed(unplaced, 8)));
  }
  return view;
}

}  // namespace treeatlas
