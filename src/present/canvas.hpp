#pragma once

// The shapes that a `Canvas` is made of, and how much room they take.

#include <string>
#include <string_view>
#include <vector>

#include "treeatlas/present/figures.hpp"

namespace treeatlas {

using CanvasShapes = std::vector<Canvas::Shape>;

inline constexpr const char* kInkColour = "#1d2329";
inline constexpr const char* kSoftInkColour = "#56606a";
inline constexpr const char* kGreyColour = "#8a949e";
inline constexpr const char* kPaleColour = "#e6eaed";
inline constexpr const char* kPaperColour = "#ffffff";

/// An upright rectangle.
struct Box {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;

  static Box around(Canvas::Point centre, double across, double down) {
    return {centre.x - across, centre.y - down, centre.x + across, centre.y + down};
  }
  bool meets(const Box& other) const {
    return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
  }
};

Canvas::Shape line_shape(std::vector<Canvas::Point> points, std::string colour, double width);
Canvas::Shape polygon_shape(std::vector<Canvas::Point> points, std::string colour);
Canvas::Shape box_shape(const Box& box, std::string colour);
Canvas::Shape circle_shape(Canvas::Point centre, double radius, std::string colour,
                           std::string outline = {});
/// The part of a pie between two shares of a turn, clockwise from the top.
Canvas::Shape slice_shape(Canvas::Point centre, double radius, double from, double to,
                          std::string colour);
/// The middle of its digits and capitals is at the height of `at`.
Canvas::Shape text_shape(Canvas::Point at, std::string words, double size,
                         std::string colour = kInkColour,
                         Canvas::Shape::Anchor anchor = Canvas::Shape::Anchor::kStart);

/// An estimate that errs on the wide side, since the reader's machine chooses the font.
double text_width(std::string_view words, double size);

/// The colour at a `share` from 0 to 1 of the viridis scale.
std::string viridis(double share);

/// Plain shapes and text in named groups, with no style sheet, clipping or transform.
std::string to_svg(const Canvas& picture, std::string_view title, std::string_view caption);

}  // namespace treeatlas
