#pragma once

// An atlas is a page that has a map with the trees beside it; see docs/report.md.

#include <optional>
#include <string>
#include <vector>

#include "present/page.hpp"
#include "treeatlas/points/scored_map.hpp"
#include "treeatlas/structure/contrast.hpp"

namespace treeatlas {

struct AtlasMap {
  std::string metric;
  const ScoredMap* map = nullptr;
  /// The points that it has, if not all.
  std::vector<Index> points;
  /// What its first axes show, if that is known; each may be empty.
  std::vector<std::string> axis_meanings;
};

/// What one command adds to its atlas.
struct AtlasAddition {
  /// Goes between the verdict and the map.
  std::string_view body;
  /// Must call `showAtlas` of web/atlas.js.
  std::string script = "showAtlas();";
  /// What that script finds in the atlas as `addition`.
  std::string json = "null";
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
  AtlasAddition addition;
};

/// For the remark of an atlas that shows only some of `all` the trees, because they were sampled.
std::string on_trees_shown(const Atlas& atlas, const TreeSet& all);

/// As JSON, deflated and in base 64; web/types.d.ts has its form.
std::string packed(const Atlas& atlas, const Context& context);
/// `methods` is a paragraph for a paper's methods section.
std::string to_html(Page page, const Atlas& atlas, std::string_view methods,
                    const Context& context);

}  // namespace treeatlas
