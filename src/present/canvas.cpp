#include "present/canvas.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "present/markup.hpp"

namespace treeatlas {
namespace {

/// As a share of the font's size, for Arial and for the wider DejaVu Sans that stands in for it.
double letter_width(unsigned char byte) {
  const auto is_among = [&](std::string_view letters) {
    return letters.contains(static_cast<char>(byte));
  };
  // A letter of UTF-8 counts at its first byte. Those of three bytes include the East Asian ones.
  if (byte >= 0x80) return byte >= 0xE0 ? 1.05 : (byte >= 0xC0 ? 0.8 : 0);
  if (is_among("ijlI.,:;'|/ ")) return 0.33;
  if (is_among("frt()[]-!")) return 0.41;
  if (is_among("mwMW%@")) return 1;
  if (is_among("+<=>#&~^")) return 0.84;
  return byte >= 'A' && byte <= 'Z' ? 0.76 : 0.64;
}

std::string path_of(const Canvas::Shape& shape) {
  std::string path;
  for (const auto& [x, y] : shape.points)
    path += fmt::format("{}{:.2f} {:.2f}", path.empty() ? 'M' : 'L', x, y);
  return path;
}

std::string svg_of_text(const Canvas::Shape& text) {
  constexpr std::array kAnchors{"", R"( text-anchor="middle")", R"( text-anchor="end")"};
  constexpr std::array kFaces{"", R"( font-weight="bold")", R"( font-style="italic")"};
  return fmt::format(
      "<text x=\"{:.2f}\" y=\"{:.2f}\" font-size=\"{:g}\" fill=\"{}\"{}{}>{}</text>\n",
      text.points[0].x, text.points[0].y, text.size, text.colour,
      kAnchors[std::to_underlying(text.anchor)], kFaces[std::to_underlying(text.face)],
      escape_markup(text.text));
}

std::string svg_of(const Canvas::Shape& shape) {
  using enum Canvas::Shape::Kind;
  if (shape.kind == kText) return svg_of_text(shape);
  std::string tag;
  if (shape.kind == kCircle) {
    tag = fmt::format(R"(<circle cx="{:.2f}" cy="{:.2f}" r="{:.3g}" fill="{}")", shape.points[0].x,
                      shape.points[0].y, shape.size, shape.colour);
  } else if (shape.kind == kPolygon) {
    tag = fmt::format(R"(<path d="{}Z" fill="{}")", path_of(shape), shape.colour);
  } else {
    tag = fmt::format(
        R"(<path d="{}" fill="none" stroke="{}" stroke-width="{:.3g}" {})", path_of(shape),
        shape.colour, shape.size,
        shape.kind == kDashes ? R"(stroke-dasharray="1.5 1.5")" : R"(stroke-linecap="square")");
  }
  if (!shape.outline.empty())
    tag += fmt::format(R"( stroke="{}" stroke-width="0.6")", shape.outline);
  if (shape.opacity < 1) tag += fmt::format(R"( fill-opacity="{:g}")", shape.opacity);
  if (shape.text.empty()) return tag + "/>\n";
  return fmt::format("{}><title>{}</title></{}>\n", tag, escape_markup(shape.text),
                     shape.kind == kCircle ? "circle" : "path");
}

}  // namespace

Canvas::Shape line_shape(std::vector<Canvas::Point> points, std::string colour, double width) {
  return {Canvas::Shape::Kind::kLine, std::move(points), width, std::move(colour)};
}

Canvas::Shape polygon_shape(std::vector<Canvas::Point> points, std::string colour) {
  return {Canvas::Shape::Kind::kPolygon, std::move(points), 0, std::move(colour)};
}

Canvas::Shape box_shape(const Box& box, std::string colour) {
  return polygon_shape(
      {{box.left, box.top}, {box.right, box.top}, {box.right, box.bottom}, {box.left, box.bottom}},
      std::move(colour));
}

Canvas::Shape circle_shape(Canvas::Point centre, double radius, std::string colour,
                           std::string outline) {
  return {Canvas::Shape::Kind::kCircle, {centre}, radius, std::move(colour), std::move(outline)};
}

Canvas::Shape slice_shape(Canvas::Point centre, double radius, double from, double to,
                          std::string colour) {
  constexpr double kCornersOfCircle = 40;
  if (to - from >= 1) return circle_shape(centre, radius, std::move(colour));
  const int sides = static_cast<int>(kCornersOfCircle * (to - from)) + 1;
  std::vector points{centre};
  for (int i = 0; i <= sides; ++i) {
    const double angle = 2 * std::numbers::pi * (from + (to - from) * i / sides);
    points.push_back({centre.x + radius * std::sin(angle), centre.y - radius * std::cos(angle)});
  }
  return polygon_shape(std::move(points), std::move(colour));
}

Canvas::Shape text_shape(Canvas::Point at, std::string words, double size, std::string colour,
                         Canvas::Shape::Anchor anchor) {
  constexpr double kHalfCapital = 0.35;
  return {.kind = Canvas::Shape::Kind::kText,
          .points = {{at.x, at.y + kHalfCapital * size}},
          .size = size,
          .colour = std::move(colour),
          .text = std::move(words),
          .anchor = anchor};
}

double text_width(std::string_view words, double size) {
  double width = 0;
  for (const char byte : words) width += letter_width(static_cast<unsigned char>(byte));
  return width * size;
}

std::string viridis(double share) {
  constexpr std::array<std::array<double, 3>, 5> kStops{
      {{68, 1, 84}, {59, 82, 139}, {33, 145, 140}, {94, 201, 98}, {253, 231, 37}}};
  const double at = std::clamp(share, 0.0, 0.9999) * 4;
  const auto stop = static_cast<std::size_t>(at);
  const auto channel = [&](std::size_t i) {
    return std::lround(std::lerp(kStops[stop][i], kStops[stop + 1][i], at - std::floor(at)));
  };
  return fmt::format("#{:02x}{:02x}{:02x}", channel(0), channel(1), channel(2));
}

std::string to_svg(const Canvas& picture, std::string_view title, std::string_view caption) {
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
      R"(font-family="Arial, Helvetica, sans-serif">)"
      "\n<title>{2}</title><desc>{3}</desc>\n"
      R"(<rect id="background" width="{0}" height="{1}" fill="#ffffff"/>)"
      "\n",
      picture.width, picture.height, escape_markup(title), escape_markup(caption));
  for (const auto& [name, shapes] : picture.layers) {
    svg += fmt::format("<g id=\"{}\">\n", name);
    for (const Canvas::Shape& shape : shapes) svg += svg_of(shape);
    svg += "</g>\n";
  }
  return svg + "</svg>\n";
}

}  // namespace treeatlas
