#include "present/tree_frame.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "present/tree_axis.hpp"

namespace treeatlas {
namespace {

/// 180 mm by 215 mm, which leaves room on a journal's page for the legend and the caption.
constexpr double kPageWidth = 680;
constexpr double kPageHeight = 810;
/// Long names widen the picture rather than leave the tree less than this.
constexpr double kLeastTreeWidth = 400;
constexpr double kAxisFont = 10;
constexpr double kAxisHeight = 22;

/// `side` is 1 for labels below the line, and -1 for labels above it.
void draw_time_axis(const std::vector<AxisTick>& ticks, const TreeFrame& frame, double y,
                    double side, CanvasShapes& shapes) {
  const AxisRange depths = frame.depths();
  shapes.push_back(
      line_shape({{frame.x(depths.low), y}, {frame.x(depths.high), y}}, kInkColour, 0.8));
  Box last;
  for (const auto& [value, text] : ticks) {
    const Canvas::Point at{frame.x_of_time(value), y + side * 12};
    shapes.push_back(line_shape({{at.x, y}, {at.x, y + side * 4}}, kInkColour, 0.8));
    const Box box = Box::around(at, text_width(text, kAxisFont) / 2, kAxisFont / 2);
    if (box.meets(last) || box.left < 0 || box.right > frame.width) continue;
    shapes.push_back(text_shape(at, text, kAxisFont, kInkColour, Canvas::Shape::Anchor::kMiddle));
    last = box;
  }
}

double draw_scale_bar(const std::string& title, const TreeFrame& frame, CanvasShapes& shapes) {
  const double length = frame.depths().step();
  const double y = frame.bottom + 14;
  const double right = frame.x(length);
  shapes.push_back(line_shape({{frame.x(0), y}, {right, y}}, kInkColour, 1));
  shapes.push_back(text_shape(
      {right + 5, y}, fmt::format("{:g}{}{}", length, title.empty() ? "" : " ", title), kAxisFont));
  return y + 10;
}

}  // namespace

TreeFrame::TreeFrame(const TreeDrawing& drawing, const TreeLayout& layout)
    : root_time_(drawing.root_time),
      direction_(layout.scale == TreeDrawing::Scale::kAges ? -1 : 1),
      depths_{0, layout.places.back().reach} {
  for (std::size_t i = 0; i < drawing.nodes.size() && layout.has_time_axis(); ++i) {
    if (!layout.places[i].is_shown) continue;
    for (const double time : drawing.nodes[i].interval) depths_.include(depth_of(time));
  }
  if (!(depths_.width() > 0)) depths_ = {0, 1};
  choose_sizes(drawing, layout);
  fit_across(drawing, layout);
}

AxisRange TreeFrame::times() const {
  // Rounding in the sum of the lengths must not lose the tick at the present.
  constexpr double kSlack = 1e-6;
  AxisRange times;
  for (const double depth : {depths_.low, depths_.high})
    times.include(root_time_ + direction_ * depth);
  times.pad(kSlack);
  return times;
}

void TreeFrame::choose_sizes(const TreeDrawing& drawing, const TreeLayout& layout) {
  const auto rows = static_cast<double>(layout.rows);
  const auto some_node = [&](const auto& has) { return std::ranges::any_of(drawing.nodes, has); };
  const bool has_pies = some_node([](const DrawnNode& node) { return !node.pie.empty(); });
  const bool has_spots = some_node([](const DrawnNode& node) { return !node.spots.empty(); });
  const bool has_numbers = some_node([](const DrawnNode& node) { return !node.support.empty(); });
  const bool has_names = drawing.names != TreeDrawing::Names::kNone;
  double least = has_names ? 10 : 0;
  if (has_numbers) least = 12;
  if (has_spots || (has_pies && has_names)) least = 18;
  if (has_pies && has_numbers && !drawing.has_pies_at_nodes) least = 24;
  row = std::clamp(kPageHeight / rows, least, std::max(least, 20.0));
  font = has_names ? std::min(11.0, std::floor(0.82 * row)) : 0;
  line = std::clamp(row / 5, 0.6, 1.1) * (drawing.branches.title.empty() ? 1 : 1.4);
  bar = std::clamp(0.36 * row, 1.5, 6.0);
  dot = std::clamp(0.33 * row, 1.3, 2.8);
  pie = std::clamp(0.34 * row, 3.0, 7.5);
  has_upper_axis = layout.has_time_axis() && rows * row > 2 * kPageHeight;
  top = kTreeMargin + (has_upper_axis ? kAxisHeight : 0) + (has_spots ? 6 : 0);
  bottom = top + rows * row;
}

void TreeFrame::fit_across(const TreeDrawing& drawing, const TreeLayout& layout) {
  constexpr double kWidestStep = 60;
  const bool is_cladogram = layout.scale == TreeDrawing::Scale::kCladogram;
  // A branch to a basal polytomy would make an unrooted tree look rooted.
  const auto root = static_cast<Index>(drawing.nodes.size() - 1);
  const bool has_root =
      layout.has_time_axis() || std::ranges::count(drawing.nodes, root, &DrawnNode::parent) == 2;
  root_stub = drawing.nodes.back().spots.empty() ? (has_root ? 6 : 0) : 30;
  // The supports near the root, and the first label of a time axis, reach out to the left.
  left_ = kTreeMargin + std::max(root_stub, 18.0);
  pixels_per_depth_ = (kPageWidth - left_ - 2 * kTreeMargin) / depths_.width();
  double least_step = 5;
  for (std::size_t i = 0; i < drawing.nodes.size(); ++i) {
    const DrawnNode& node = drawing.nodes[i];
    const NodePlace& place = layout.places[i];
    if (!place.is_shown) continue;
    least_step =
        std::max({least_step, node.pie.empty() ? 0 : 2 * pie + 6, node.spots.empty() ? 0.0 : 16.0,
                  node.support.empty() ? 0 : text_width(node.support, kSupportFont) + 4});
    if (!place.has_row || place.reach <= depths_.low) continue;
    const double room = kPageWidth - left_ - kTreeMargin - 8 - text_width(node.label, font);
    pixels_per_depth_ = std::min(pixels_per_depth_, room / (place.reach - depths_.low));
  }
  pixels_per_depth_ = std::max(pixels_per_depth_, kLeastTreeWidth / depths_.width());
  if (is_cladogram) {
    // A long ladder is squeezed all the same, since no page or screen could show it otherwise.
    least_step = std::min(least_step, 3 * kPageWidth / depths_.width());
    pixels_per_depth_ = std::max(std::min(pixels_per_depth_, kWidestStep), least_step);
  }
  width = std::max(kPageWidth, x(depths_.high) + 2 * kTreeMargin);
}

double draw_scale(const TreeDrawing& drawing, const TreeLayout& layout, const TreeFrame& frame,
                  CanvasShapes& grid, CanvasShapes& scale) {
  if (layout.scale == TreeDrawing::Scale::kCladogram) return frame.bottom + 10;
  if (!layout.has_time_axis()) return draw_scale_bar(drawing.scale_title, frame, scale);
  const std::vector<AxisTick> ticks = layout.scale == TreeDrawing::Scale::kDates
                                          ? calendar_ticks(frame.times())
                                          : number_ticks(frame.times());
  const double y = frame.bottom + 6;
  for (const AxisTick& tick : ticks) {
    const double x = frame.x_of_time(tick.value);
    grid.push_back(line_shape({{x, frame.top}, {x, y}}, kPaleColour, 0.6));
  }
  if (frame.has_upper_axis) draw_time_axis(ticks, frame, frame.top - 4, -1, scale);
  draw_time_axis(ticks, frame, y, 1, scale);
  if (drawing.scale_title.empty()) return y + kAxisHeight + 4;
  const AxisRange depths = frame.depths();
  scale.push_back(text_shape({frame.x((depths.low + depths.high) / 2), y + kAxisHeight + 6},
                             drawing.scale_title, kAxisFont + 1, kInkColour,
                             Canvas::Shape::Anchor::kMiddle));
  return y + 2 * kAxisHeight - 4;
}

}  // namespace treeatlas
