#pragma once

// The colours and symbols of a drawn tree, and the legend that explains them.

#include <span>
#include <string>

#include "present/axis_range.hpp"
#include "present/canvas.hpp"
#include "present/tree_layout.hpp"

namespace treeatlas {

/// Turns the values that a key explains into colours.
class ColourScale {
 public:
  /// A scale of numbers spans the `value` of each of the `nodes`.
  explicit ColourScale(const ColourKey& key, std::span<const DrawnNode> nodes = {},
                       double DrawnNode::* value = nullptr);

  const ColourKey& key() const { return *key_; }
  /// Grey for NA.
  std::string colour(double value) const;
  /// The number that is a `share` of the way along the scale.
  double value_at(double share) const;
  bool is_logarithmic() const { return is_logarithmic_; }
  bool is_empty() const { return key_->names.empty() && range_.low > range_.high; }

 private:
  const ColourKey* key_;
  AxisRange range_;
  bool is_logarithmic_ = false;
};

/// The least frequency that gets a dot.
inline constexpr double kLeastSupportDotted = 0.5;

/// From the centre of the diamond of a sampled ancestor to its corners.
inline constexpr double kReachOfAncestor = 4.5;

Canvas::Shape support_dot_shape(Canvas::Point centre, double radius, double frequency);
Canvas::Shape ancestor_shape(Canvas::Point centre, std::string colour);
/// Blue, or grey where blue may mean something else.
Canvas::Shape interval_shape(const Box& box, const TreeDrawing& drawing);
Canvas::Shape spot_shape(Canvas::Point centre, double share, std::string colour);

/// Adds to `shapes` the lines of the legend, from the top of the `room` and within its sides, and
/// returns where they end. `unplaced` is the number of supports for which there was no room.
double draw_legend(const TreeDrawing& drawing, const TreeLayout& layout, std::size_t unplaced,
                   const Box& room, CanvasShapes& shapes);

}  // namespace treeatlas
