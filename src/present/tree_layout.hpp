#pragma once

// Where the nodes of a drawn tree go, before anything is measured in pixels.

#include <cstddef>
#include <vector>

#include "present/tree_drawing.hpp"

namespace treeatlas {

struct NodePlace {
  /// From the root, in lengths or in the steps of a cladogram.
  double depth = 0;
  /// That of the furthest tip below.
  double reach = 0;
  /// From 0 at the top.
  double row = 0;
  /// Where the upright part of its branch starts: at its parent, or in a polytomy at the next
  /// sister on the way there, so that no line is drawn twice.
  double fork_row = 0;
  /// False inside a folded clade.
  bool is_shown = true;
  /// It is a tip or a folded clade, and has a row to itself.
  bool has_row = false;
  /// It is a sampled ancestor that has a lineage to lie on.
  bool is_on_lineage = false;
};

struct TreeLayout {
  /// The one that was asked for, if the tree has the lengths for it.
  TreeDrawing::Scale scale = TreeDrawing::Scale::kCladogram;
  std::vector<NodePlace> places;
  std::size_t rows = 0;

  bool has_time_axis() const { return scale >= TreeDrawing::Scale::kAges; }
};

TreeLayout lay_out(const TreeDrawing& drawing);

/// The key that tips are counted by: their own if it has categories, and else that of the branches.
inline const ColourKey& key_of_tips(const TreeDrawing& drawing) {
  return drawing.tips.names.empty() ? drawing.branches : drawing.tips;
}

/// For each node, how many tips at or below it have each category of that key.
std::vector<std::vector<double>> count_tips(const TreeDrawing& drawing);

}  // namespace treeatlas
