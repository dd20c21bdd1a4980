#include "present/tree_legend.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <utility>

#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// Numbers that span a greater ratio than this, as rates often do, are shaded by their logarithms.
constexpr double kWidestLinearRatio = 20;
/// The yellow end of viridis is too pale for a thin line on white.
constexpr double kPalestShade = 0.9;

struct DotGrade {
  double least;
  const char* colour;
};
constexpr std::array<DotGrade, 3> kDotGrades{
    {{0.95, kInkColour}, {0.75, "#a9b1b9"}, {kLeastSupportDotted, kPaperColour}}};

/// Writes entries from left to right, and starts a new line when one is full.
class LegendWriter {
 public:
  using Symbol = std::function<Canvas::Shape(Canvas::Point centre)>;

  LegendWriter(const Box& room, CanvasShapes& shapes)
      : room_(room), at_{room.left, room.top + kLineHeight / 2}, shapes_(&shapes) {}

  void end_line() {
    if (at_.x > room_.left) at_ = {room_.left, at_.y + kLineHeight};
  }

  double bottom() {
    end_line();
    return at_.y - kLineHeight / 2;
  }

  void title(const std::string& words) {
    constexpr double kWideningOfBold = 1.13;
    end_line();
    const Canvas::Point start = claim(kWideningOfBold * text_width(words, kFont) + 4);
    shapes_->push_back(text_shape(start, words, kFont));
    shapes_->back().face = Canvas::Shape::Face::kBold;
  }

  void entry(const Symbol& symbol, const std::string& words) {
    constexpr double kSymbol = 17;
    const auto [x, y] = claim(kSymbol + text_width(words, kFont) + 6);
    shapes_->push_back(symbol({x + 7, y}));
    shapes_->push_back(text_shape({x + kSymbol, y}, words, kFont));
  }

  /// A sentence, on as many lines as it needs.
  void remark(std::string_view words) {
    std::string line;
    const auto write_line = [&] {
      end_line();
      shapes_->push_back(text_shape(claim(1), std::exchange(line, {}), kFont, kSoftInkColour));
    };
    for (const std::string_view word : split(words, " ")) {
      if (!line.empty() &&
          text_width(fmt::format("{} {}", line, word), kFont) > room_.right - room_.left)
        write_line();
      line.append(line.empty() ? "" : " ").append(word);
    }
    write_line();
  }

  void colours(const ColourScale& scale,
               const std::function<Canvas::Shape(Canvas::Point, std::string)>& symbol) {
    const ColourKey& key = scale.key();
    if (key.title.empty() || scale.is_empty()) return;
    title(key.title + (scale.is_logarithmic() ? " (log scale)" : ""));
    if (key.names.empty()) shades(scale);
    for (std::size_t i = 0; i < key.names.size(); ++i) {
      entry([&](Canvas::Point at) { return symbol(at, scale.colour(static_cast<double>(i))); },
            key.names[i]);
    }
  }

 private:
  static constexpr double kFont = 10;
  static constexpr double kLineHeight = 15;

  Canvas::Point claim(double width) {
    if (at_.x + width > room_.right) end_line();
    return {std::exchange(at_.x, at_.x + width), at_.y};
  }

  void shades(const ColourScale& scale) {
    constexpr int kSteps = 24;
    constexpr double kStep = 5;
    const std::string low = fmt::format("{:.3g}", scale.value_at(0));
    const std::string high = fmt::format("{:.3g}", scale.value_at(1));
    const double before = text_width(low, kFont) + 4;
    const auto [start, y] = claim(before + kSteps * kStep + 4 + text_width(high, kFont));
    const double left = start + before;
    const double right = left + kSteps * kStep;
    shapes_->push_back(
        text_shape({left - 4, y}, low, kFont, kInkColour, Canvas::Shape::Anchor::kEnd));
    // Each step lies over the rest of the one before, so that no seam shows between them.
    for (int i = 0; i < kSteps; ++i) {
      shapes_->push_back(box_shape({left + i * kStep, y - 4, right, y + 4},
                                   scale.colour(scale.value_at(i / (kSteps - 1.0)))));
    }
    shapes_->push_back(text_shape({right + 4, y}, high, kFont));
  }

  Box room_;
  Canvas::Point at_;
  CanvasShapes* shapes_;
};

void explain_colours(const TreeDrawing& drawing, LegendWriter& legend) {
  using Point = Canvas::Point;
  const auto disc = [](Point at, std::string colour) {
    return circle_shape(at, 4, std::move(colour));
  };
  legend.colours(ColourScale(drawing.branches, drawing.nodes, &DrawnNode::branch_colour),
                 [](Point at, std::string colour) {
                   return box_shape(Box::around(at, 6, 1.5), std::move(colour));
                 });
  legend.colours(ColourScale(drawing.tips, drawing.nodes, &DrawnNode::tip_colour), disc);
  legend.colours(ColourScale(drawing.pies), disc);
  legend.colours(ColourScale(drawing.spots), [](Point at, std::string colour) {
    return spot_shape(at, 0.1, std::move(colour));
  });
}

}  // namespace

std::string category_colour(std::size_t category) {
  constexpr std::array<std::string_view, kMostCategories - kPalette.size()> kFurther{
      "#332288", "#999933", "#882255", "#44aa99", "#8c510a", "#aa4499", "#117733",
      "#ee6677", "#c9b800", "#9a86e0", "#003f5c", "#7fc241", "#b2182b", "#d9a679"};
  if (category >= kMostCategories) return kGreyColour;
  return std::string(category < kPalette.size() ? kPalette[category]
                                                : kFurther[category - kPalette.size()]);
}

ColourScale::ColourScale(const ColourKey& key, std::span<const DrawnNode> nodes,
                         double DrawnNode::* value)
    : key_(&key) {
  if (!key.names.empty()) return;
  for (const DrawnNode& node : nodes) range_.include(node.*value);
  is_logarithmic_ = !is_empty() && range_.low > 0 && range_.high > kWidestLinearRatio * range_.low;
  if (is_logarithmic_) range_ = {std::log(range_.low), std::log(range_.high)};
}

std::string ColourScale::colour(double value) const {
  if (std::isnan(value)) return kGreyColour;
  if (!key_->names.empty()) {
    const auto category = static_cast<std::size_t>(value);
    return key_->colours.empty() ? category_colour(category) : key_->colours[category];
  }
  const double above = (is_logarithmic_ ? std::log(value) : value) - range_.low;
  return viridis(kPalestShade * (range_.width() > 0 ? above / range_.width() : 0.5));
}

double ColourScale::value_at(double share) const {
  const double value = std::lerp(range_.low, range_.high, share);
  return is_logarithmic_ ? std::exp(value) : value;
}

Canvas::Shape support_dot_shape(Canvas::Point centre, double radius, double frequency) {
  const auto is_reached = [&](const DotGrade& grade) { return frequency >= grade.least; };
  return circle_shape(centre, radius, std::ranges::find_if(kDotGrades, is_reached)->colour,
                      kInkColour);
}

Canvas::Shape ancestor_shape(Canvas::Point centre, std::string colour) {
  constexpr double kReach = kReachOfAncestor;
  const auto [x, y] = centre;
  Canvas::Shape diamond = polygon_shape(
      {{x - kReach, y}, {x, y - kReach}, {x + kReach, y}, {x, y + kReach}}, std::move(colour));
  diamond.outline = kInkColour;
  return diamond;
}

Canvas::Shape interval_shape(const Box& box, const TreeDrawing& drawing) {
  Canvas::Shape bar = box_shape(box, drawing.branches.title.empty() ? "#5b8db8" : kGreyColour);
  bar.opacity = 0.35;
  return bar;
}

Canvas::Shape spot_shape(Canvas::Point centre, double share, std::string colour) {
  constexpr double kRadiusOfAll = 15;
  Canvas::Shape spot = circle_shape(centre, kRadiusOfAll * std::sqrt(share), std::move(colour));
  spot.opacity = 0.7;
  return spot;
}

double draw_legend(const TreeDrawing& drawing, const TreeLayout& layout, std::size_t unplaced,
                   const Box& room, CanvasShapes& shapes) {
  using Point = Canvas::Point;
  const auto shows = [&](const std::function<bool(const DrawnNode&)>& has) {
    return std::ranges::any_of(all_indices(drawing.nodes.size()), [&](Index node) {
      return layout.places[node].is_shown && has(drawing.nodes[node]);
    });
  };
  LegendWriter legend(room, shapes);
  explain_colours(drawing, legend);
  const bool has_dots = shows([](const DrawnNode& node) { return !std::isnan(node.support_dot); });
  if (has_dots) {
    legend.title(drawing.support_title);
    for (const DotGrade& grade : kDotGrades) {
      legend.entry([&](Point at) { return support_dot_shape(at, 3, grade.least); },
                   fmt::format("{:.2f} or more", grade.least));
    }
  }
  legend.end_line();
  if (layout.has_time_axis() &&
      shows([](const DrawnNode& node) { return node.interval[0] < node.interval[1]; }))
    legend.entry([&](Point at) { return interval_shape(Box::around(at, 7, 2.5), drawing); },
                 drawing.interval_title);
  if (shows(&DrawnNode::is_sampled_ancestor))
    legend.entry([](Point at) { return ancestor_shape(at, kPaperColour); }, "Sampled ancestor");
  if (!drawing.support_title.empty() &&
      shows([](const DrawnNode& node) { return !node.support.empty(); })) {
    legend.remark(fmt::format(
        "Numbers: {}{}", drawing.support_title,
        unplaced > 0 ? fmt::format("; there is no room for {} of them", unplaced) : ""));
  }
  for (const std::string& remark : drawing.remarks) legend.remark(remark);
  return legend.bottom();
}

}  // namespace treeatlas
