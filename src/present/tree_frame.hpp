#pragma once

// The sizes of a drawn tree in pixels, and its time axis or scale bar.

#include "present/axis_range.hpp"
#include "present/canvas.hpp"
#include "present/tree_layout.hpp"

namespace treeatlas {

inline constexpr double kTreeMargin = 10;
inline constexpr double kSupportFont = 8;

/// A tree is as wide as a journal's page, unless it needs more, and as tall as its rows need.
class TreeFrame {
 public:
  TreeFrame(const TreeDrawing& drawing, const TreeLayout& layout);

  double x(double depth) const { return left_ + (depth - depths_.low) * pixels_per_depth_; }
  double y(double of_row) const { return top + (of_row + 0.5) * row; }
  double x_of_time(double time) const { return x(depth_of(time)); }
  /// The depths that the tree and its bars cover, and the same as ages or dates.
  AxisRange depths() const { return depths_; }
  AxisRange times() const;

  double width = 0;
  /// Where the rows begin and end, and the height of each.
  double top = kTreeMargin;
  double bottom = 0;
  double row = 0;
  /// Of the tips' names, or 0 if they have none.
  double font = 0;
  /// The thickness of a branch and of an interval's bar, and the radius of a dot and of a pie.
  double line = 1;
  double bar = 0;
  double dot = 0;
  double pie = 0;
  /// The length of the branch that leads to the root.
  double root_stub = 0;
  /// A tree that is taller than a page has its time axis at the top too.
  bool has_upper_axis = false;

 private:
  double depth_of(double time) const { return direction_ * (time - root_time_); }
  void choose_sizes(const TreeDrawing& drawing, const TreeLayout& layout);
  void fit_across(const TreeDrawing& drawing, const TreeLayout& layout);

  double root_time_ = 0;
  /// 1 if times rise towards the tips, and -1 if they fall.
  double direction_ = 1;
  AxisRange depths_;
  double left_ = 0;
  double pixels_per_depth_ = 1;
};

/// Adds the time axis with its grid, or the scale bar, and returns where they end below the tree.
double draw_scale(const TreeDrawing& drawing, const TreeLayout& layout, const TreeFrame& frame,
                  CanvasShapes& grid, CanvasShapes& scale);

}  // namespace treeatlas
