#pragma once

// What the page of explore, converge or compare is made from.

#include <optional>
#include <string>
#include <vector>

#include "treeatlas/points/scored_map.hpp"
#include "treeatlas/present/figures.hpp"
#include "treeatlas/structure/contrast.hpp"

namespace treeatlas {

struct AtlasMap {
  std::string metric;
  const ScoredMap* map = nullptr;
  /// The points that it has, if not all.
  std::vector<Index> points;
};

struct Atlas {
  /// Those that are shown, each of which has a point.
  TreeSet trees;
  /// Their rows of `covariates`.
  std::vector<Index> positions;
  Labels point_of_tree;
  bool rooted = false;
  /// What the trees are coloured by at first, and its groups.
  std::string grouping;
  TreeGroups groups;
  /// None, or a name and a tree for each group.
  std::vector<std::pair<std::string, Tree>> centres;
  /// The last group is of outliers.
  bool has_outliers = false;

  Table covariates;
  std::vector<AtlasMap> maps;
  /// In place of maps: the triangle or the spokes, and each tree's place on it.
  std::optional<Figure> backdrop;
  std::vector<std::array<double, 2>> places;
  /// Said of the map, or nothing.
  std::string remark;
  const CladeContrast* clades = nullptr;
  std::vector<NamedTable> tables;
  std::vector<Figure> figures;
};

Atlas atlas_of(const Exploration& result);
Atlas atlas_of(const Convergence& result);
Atlas atlas_of(const Comparison& result);

/// As JSON, deflated and in base 64; web/types.d.ts has its form.
std::string packed(const Atlas& atlas);
std::string packed(const std::vector<Figure>& figures);

}  // namespace treeatlas
