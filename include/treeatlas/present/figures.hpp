#pragma once

// Each figure is described once. The page draws it with plotly.js, and `to_svg` with no browser.

#include <array>
#include <cstddef>
#include <cstdint>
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
  /// If not 0, this is a tree with so many rows. Each has room for a line of text, and the notes
  /// are its labels, which start just right of their points.
  std::size_t rows = 0;
};

std::string to_svg(const Figure& figure);

}  // namespace treeatlas
