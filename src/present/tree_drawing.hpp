#pragma once

// The drawing of a tree, for SVG files, pages and notebooks. A command says what is known of each
// node, and `draw_tree` finds room for it, so that no text overlaps another. See docs/figures.md.

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "treeatlas/present/figures.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas {

/// What some colours mean. It is in the legend if it has a title.
struct ColourKey {
  std::string title;
  /// The categories. If there are none, the values are numbers, and are shaded along a scale.
  std::vector<std::string> names;
  /// One for each name, as "#0072b2". If there are none, they come from `category_colour`.
  std::vector<std::string> colours;
};

/// A translucent disc, on a branch or at a node.
struct Spot {
  /// Its place among the names of `TreeDrawing::spots`.
  Index category = 0;
  /// Its area, from 0 to 1.
  double share = 0;
  bool is_on_branch = true;
  std::string hint;
};

/// A node with the branch above it. Whatever is left empty or NA is not drawn.
struct DrawnNode {
  /// `kNone` at the root.
  Index parent = kNone;
  double length = kNA;
  /// The name of a tip or of a folded clade.
  std::string label;
  /// A short text beside the branch, such as "0.87" or "98/45".
  std::string support;
  /// A frequency, shown as a dot on the node: black from 0.95, grey from 0.75, and white from 0.5.
  double support_dot = kNA;
  /// The ends of a bar through the node, as values of the time axis.
  std::array<double, 2> interval{kNA, kNA};
  /// Shares, in the order of the names of `TreeDrawing::pies`. They are scaled to fill the pie.
  std::vector<double> pie;
  /// Each is a place among the names of its key, or a number if the key has no names.
  double branch_colour = kNA;
  double tip_colour = kNA;
  std::vector<Spot> spots;
  /// A tip that is drawn as a diamond. If its branch has no length, the diamond lies on the lineage
  /// of its sister. Otherwise the tree does not say whose ancestor it is, and it keeps its branch.
  bool is_sampled_ancestor = false;
  /// The clade is one wedge, and takes one row.
  bool is_folded = false;
  /// What a page or a browser shows when the branch is pointed at.
  std::string hint;
};

struct TreeDrawing {
  enum class Scale : std::uint8_t {
    /// The tips are in line, and lengths are ignored. A tree that lacks any is drawn so too.
    kCladogram,
    /// With a scale bar.
    kLengths,
    /// With an axis of ages, which fall from the root, or of calendar years, which rise from it.
    kAges,
    kDates,
  };
  enum class Names : std::uint8_t {
    kAsGiven,
    /// In italics, with spaces for underscores.
    kSpecies,
    /// The rows are then squeezed to fit a page.
    kNone,
  };

  /// Children come before their parents, and the root is last. Smaller clades are drawn on top.
  std::vector<DrawnNode> nodes;
  Scale scale = Scale::kCladogram;
  /// The root's age or date, on a time axis.
  double root_time = 0;
  /// Under the time axis, or beside the scale bar.
  std::string scale_title;
  Names names = Names::kAsGiven;

  ColourKey branches;
  ColourKey tips;
  ColourKey pies;
  ColourKey spots;
  /// A pie describes a branch and is at its middle, unless this is set.
  bool has_pies_at_nodes = false;
  /// For the legend: what the supports and the bars are, and any further lines.
  std::string support_title;
  std::string interval_title;
  std::vector<std::string> remarks;
};

/// The nodes of the tree in the same order, with their lengths and the names of the tips.
std::vector<DrawnNode> drawn_nodes(const Tree& tree, const Taxa& taxa);

/// Folds clades until there are at most `rows` rows, or only the root's children. Clades that mix
/// colours stay open first, and then the largest. A folded clade without a label is given one.
void fold_to_rows(TreeDrawing& drawing, std::size_t rows);

/// For `Figure::picture`. Its time is close to linear in the number of nodes.
Canvas draw_tree(const TreeDrawing& drawing);

/// The colours of `kPalette`, and then others up to `kMostCategories`.
std::string category_colour(std::size_t category);
inline constexpr std::size_t kMostCategories = 20;

}  // namespace treeatlas
