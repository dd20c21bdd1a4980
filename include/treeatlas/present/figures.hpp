#pragma once

// Each figure is described once. The page draws a plot with plotly.js, and `to_svg` with no
// browser. A tree comes already laid out, as a `Canvas`, so it looks the same everywhere.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace treeatlas {

/// Okabe and Ito's colours, which colour-blind readers can tell apart. Past the last they repeat,
/// with other symbols.
inline constexpr std::array<std::string_view, 6> kPalette{"#0072b2", "#e69f00", "#009e73",
                                                          "#cc79a7", "#56b4e9", "#d55e00"};

struct Series {
  enum class Kind : std::uint8_t { kPoints, kStars, kCrosses, kLine, kDashes, kArea };
  static constexpr int kInk = 0;
  static constexpr int kGrey = -1;

  /// In the legend, unless it is empty.
  std::string name;
  Kind kind = Kind::kPoints;
  /// From 1 in the palette, or one of those above.
  int colour = kInk;
  double opacity = 1;
  /// NA breaks a line.
  std::vector<double> x;
  std::vector<double> y;
  /// These are empty or for each point: what it is, its width, and a shade from 0 to 1.
  std::vector<std::string> labels;
  std::vector<double> sizes;
  std::vector<double> shades;

  void add(double at_x, double at_y) {
    x.push_back(at_x);
    y.push_back(at_y);
  }
};

/// A finished drawing. Its measures are in pixels, from the top left corner.
struct Canvas {
  struct Point {
    double x = 0;
    double y = 0;
  };

  struct Shape {
    enum class Kind : std::uint8_t { kLine, kDashes, kPolygon, kCircle, kText };
    enum class Anchor : std::uint8_t { kStart, kMiddle, kEnd };
    enum class Face : std::uint8_t { kPlain, kBold, kItalic };

    Kind kind = Kind::kLine;
    /// The corners, or the centre of a circle, or the anchor on the baseline of a text.
    std::vector<Point> points;
    /// The width of a line, the radius of a circle, or the size of a font.
    double size = 1;
    /// These are written as "#0072b2". Only polygons and circles may have an outline.
    std::string colour;
    std::string outline;
    double opacity = 1;
    /// The words of a text. Any other shape shows them when it is pointed at.
    std::string text;
    Anchor anchor = Anchor::kStart;
    Face face = Face::kPlain;
  };

  /// Shapes of one purpose, such as "branches", which an editor selects together.
  struct Layer {
    std::string name;
    std::vector<Shape> shapes;
  };

  double width = 0;
  double height = 0;
  /// From the bottom up.
  std::vector<Layer> layers;
};

struct Figure {
  struct Note {
    double x = 0;
    double y = 0;
    std::string text;
    bool above = false;
  };

  /// For its file. The name of a map starts with "map".
  std::string name;
  std::string title;
  std::string caption;
  /// With neither, there are no axes.
  std::string x_title;
  std::string y_title;
  bool one_scale = false;
  std::vector<Series> series;
  std::vector<Note> notes;
  /// A tree has this in place of axes, series and notes.
  std::optional<Canvas> picture;
};

std::string to_svg(const Figure& figure);

}  // namespace treeatlas
