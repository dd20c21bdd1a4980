#include "present/tree_drawing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <span>
#include <utility>

#include "present/free_space.hpp"
#include "present/tree_frame.hpp"
#include "present/tree_legend.hpp"

namespace treeatlas {
namespace {

/// A title or a category that is longer than a line widens the picture.
double width_for_texts(const CanvasShapes& shapes) {
  double right = 0;
  for (const Canvas::Shape& shape : shapes) {
    if (shape.kind != Canvas::Shape::Kind::kText || shape.anchor != Canvas::Shape::Anchor::kStart)
      continue;
    right = std::max(right, shape.points[0].x + text_width(shape.text, shape.size));
  }
  return std::ceil(right);
}

/// Paints the layers in an order in which each finds room among those before it.
class TreePainter {
 public:
  explicit TreePainter(const TreeDrawing& drawing)
      : drawing_(&drawing),
        nodes_(drawing.nodes),
        layout_(lay_out(drawing)),
        frame_(drawing, layout_),
        space_(frame_.bottom),
        branch_scale_(drawing.branches, nodes_, &DrawnNode::branch_colour),
        tip_scale_(drawing.tips, nodes_, &DrawnNode::tip_colour) {
    for (Index node = 0; node < nodes_.size(); ++node) {
      if (layout_.places[node].is_shown) shown_.push_back(node);
    }
  }

  Canvas picture() && {
    for (const Index node : shown_) {
      paint_branch(node);
      paint_wedge(node);
      paint_interval(node);
      paint_pie(node);
      paint_spots(node);
      paint_marks(node);
    }
    for (const Index node : shown_) paint_name(node);
    // Supports that fit right beside their nodes go first, so that no other takes their place.
    std::vector<Index> waiting = shown_;
    std::erase_if(waiting, [&](Index node) {
      return nodes_[node].support.empty() || place_support_beside(node);
    });
    std::erase_if(waiting, [&](Index node) { return place_support_apart(node); });

    CanvasShapes grid;
    CanvasShapes scale;
    CanvasShapes legend;
    const double width = std::ceil(std::max(frame_.width, right_edge_ + kTreeMargin));
    const double below_scale = draw_scale(*drawing_, layout_, frame_, grid, scale);
    const double bottom = draw_legend(*drawing_, layout_, waiting.size(),
                                      {kTreeMargin, below_scale, width - kTreeMargin, 0}, legend);
    Canvas picture{std::max({width, width_for_texts(scale), width_for_texts(legend)}),
                   std::ceil(bottom + kTreeMargin)};
    for (const auto& [name, shapes] : std::initializer_list<std::pair<const char*, CanvasShapes*>>{
             {"grid", &grid},
             {"intervals", &intervals_},
             {"leaders", &leaders_},
             {"branches", &branches_},
             {"folded-clades", &wedges_},
             {"support-dots", &dots_},
             {"pies", &pies_},
             {"spots", &spots_},
             {"tip-marks", &tip_marks_},
             {"sampled-ancestors", &ancestors_},
             {"tip-labels", &names_},
             {"supports", &supports_},
             {layout_.has_time_axis() ? "time-axis" : "scale-bar", &scale},
             {"legend", &legend}}) {
      if (!shapes->empty()) picture.layers.push_back({name, std::move(*shapes)});
    }
    return picture;
  }

 private:
  using Point = Canvas::Point;

  Point point_of(Index node) const {
    return {frame_.x(layout_.places[node].depth), frame_.y(layout_.places[node].row)};
  }

  /// Where the level part of its branch begins.
  double branch_start(Index node) const {
    return nodes_[node].parent == kNone ? point_of(node).x - frame_.root_stub
                                        : point_of(nodes_[node].parent).x;
  }

  std::string branch_colour(Index node) const {
    return branch_scale_.is_empty() ? kInkColour : branch_scale_.colour(nodes_[node].branch_colour);
  }

  void take(const Box& box) {
    space_.take(box);
    right_edge_ = std::max(right_edge_, box.right);
  }

  void take_line(Point from, Point to) {
    constexpr double kClearance = 0.8;
    take({std::min(from.x, to.x) - kClearance, std::min(from.y, to.y) - kClearance,
          std::max(from.x, to.x) + kClearance, std::max(from.y, to.y) + kClearance});
  }

  void add_leader(Point from, Point to) {
    leaders_.push_back({Canvas::Shape::Kind::kDashes, {from, to}, 0.6, kGreyColour});
  }

  void paint_branch(Index node) {
    const Point end = point_of(node);
    const Point corner{branch_start(node), end.y};
    const Point start = nodes_[node].parent == kNone
                            ? corner
                            : Point{corner.x, frame_.y(layout_.places[node].fork_row)};
    take_line(start, corner);
    if (layout_.places[node].is_on_lineage) {
      if (frame_.font > 0) add_leader(start, end);
      return;
    }
    take_line(corner, end);
    if (start.x == end.x && start.y == end.y) return;
    branches_.push_back(line_shape({start, corner, end}, branch_colour(node), frame_.line));
    branches_.back().text = nodes_[node].hint;
  }

  /// A wedge is shared among the colours of its tips.
  void paint_wedge(Index node) {
    if (!nodes_[node].is_folded) return;
    const Point apex = point_of(node);
    const double right = std::max(frame_.x(layout_.places[node].reach), apex.x + 3);
    const Box box{apex.x, apex.y - 0.42 * frame_.row, right, apex.y + 0.42 * frame_.row};
    const auto add = [&](double from, double to, std::string colour) {
      wedges_.push_back(polygon_shape({apex,
                                       {right, std::lerp(box.top, box.bottom, from)},
                                       {right, std::lerp(box.top, box.bottom, to)}},
                                      std::move(colour)));
      wedges_.back().outline = wedges_.back().colour;
      wedges_.back().opacity = 0.75;
      wedges_.back().text = nodes_[node].hint;
    };
    if (tip_counts_.empty()) tip_counts_ = count_tips(*drawing_);
    const std::vector<double>& counts = tip_counts_[node];
    const double total = std::ranges::fold_left(counts, 0.0, std::plus());
    if (total == 0) add(0, 1, branch_scale_.colour(nodes_[node].branch_colour));
    double before = 0;
    for (std::size_t i = 0; i < counts.size(); before += counts[i++]) {
      if (counts[i] == 0) continue;
      add(before / total, (before + counts[i]) / total,
          ColourScale(key_of_tips(*drawing_)).colour(static_cast<double>(i)));
    }
    take(box);
  }

  void paint_interval(Index node) {
    const auto [low, high] = nodes_[node].interval;
    if (!layout_.has_time_axis() || !(low < high) || layout_.places[node].is_on_lineage) return;
    const auto [left, right] = std::minmax({frame_.x_of_time(low), frame_.x_of_time(high)});
    const double y = point_of(node).y;
    const Box bar{left, y - frame_.bar / 2, right, y + frame_.bar / 2};
    intervals_.push_back(interval_shape(bar, *drawing_));
    intervals_.back().text = nodes_[node].hint;
    bars_.take(bar);
    right_edge_ = std::max(right_edge_, right);
  }

  void paint_pie(Index node) {
    const std::vector<double>& shares = nodes_[node].pie;
    const double total = std::ranges::fold_left(shares, 0.0, std::plus());
    if (!(total > 0)) return;
    Point centre = point_of(node);
    // On a long branch a pie stays near the node, and so near its support.
    constexpr double kFurthestFromNode = 28;
    if (!drawing_->has_pies_at_nodes)
      centre.x =
          std::max(std::midpoint(branch_start(node), centre.x), centre.x - kFurthestFromNode);
    const ColourScale scale(drawing_->pies);
    double before = 0;
    for (std::size_t i = 0; i < shares.size(); before += shares[i++]) {
      if (shares[i] <= 0) continue;
      pies_.push_back(slice_shape(centre, frame_.pie, before / total, (before + shares[i]) / total,
                                  scale.colour(static_cast<double>(i))));
      pies_.back().text = nodes_[node].hint;
    }
    take(Box::around(centre, frame_.pie, frame_.pie));
  }

  /// Those of different categories are set apart, along the branch or down the node.
  void paint_spots(Index node) {
    for (const Spot& spot : nodes_[node].spots) {
      const double along =
          (spot.category + 1.0) / static_cast<double>(drawing_->spots.names.size() + 1);
      Point centre = point_of(node);
      if (spot.is_on_branch) {
        centre.x = std::lerp(branch_start(node), centre.x, along);
      } else {
        centre.y += (along - 0.5) * frame_.row;
      }
      spots_.push_back(
          spot_shape(centre, spot.share, ColourScale(drawing_->spots).colour(spot.category)));
      spots_.back().text = spot.hint;
      take(Box::around(centre, spots_.back().size, spots_.back().size));
    }
  }

  void paint_marks(Index node) {
    const DrawnNode& own = nodes_[node];
    const NodePlace& place = layout_.places[node];
    const bool has_colour = place.has_row && !std::isnan(own.tip_colour);
    if (own.is_sampled_ancestor) {
      const Point at = point_of(place.is_on_lineage ? own.parent : node);
      ancestors_.push_back(
          ancestor_shape(at, has_colour ? tip_scale_.colour(own.tip_colour) : kPaperColour));
      ancestors_.back().text = own.hint;
      take(Box::around(at, kReachOfAncestor, kReachOfAncestor));
    } else if (has_colour) {
      const Point at{frame_.x(place.reach), point_of(node).y};
      tip_marks_.push_back(circle_shape(at, frame_.dot + 0.5, tip_scale_.colour(own.tip_colour)));
      tip_marks_.back().text = own.hint;
      take(Box::around(at, frame_.dot + 0.5, frame_.dot + 0.5));
    }
    if (!(own.support_dot >= kLeastSupportDotted)) return;
    Point at = point_of(node);
    if (drawing_->has_pies_at_nodes && !own.pie.empty()) at.x -= frame_.pie + frame_.dot;
    dots_.push_back(support_dot_shape(at, frame_.dot, own.support_dot));
    dots_.back().text = own.hint;
    take(Box::around(at, frame_.dot, frame_.dot));
  }

  /// A name starts right of whatever is in its row.
  void paint_name(Index node) {
    constexpr double kLongestGapWithoutLeader = 14;
    std::string name = nodes_[node].label;
    if (!layout_.places[node].has_row || frame_.font == 0 || name.empty()) return;
    const bool is_species =
        drawing_->names == TreeDrawing::Names::kSpecies && !nodes_[node].is_folded;
    if (is_species) std::ranges::replace(name, '_', ' ');
    const Point tip{frame_.x(layout_.places[node].reach), point_of(node).y};
    const double half = frame_.font / 2;
    const Box row{tip.x, tip.y - half, HUGE_VAL, tip.y + half};
    const double left =
        3 +
        std::max({tip.x, space_.right_edge_within(row),
                  bars_.right_edge_within({tip.x, tip.y - half / 2, HUGE_VAL, tip.y + half / 2})});
    if (left - tip.x > kLongestGapWithoutLeader &&
        !(nodes_[node].interval[0] < nodes_[node].interval[1] &&
          !layout_.places[node].is_on_lineage))
      add_leader(tip, {left - 2, tip.y});
    names_.push_back(text_shape({left, tip.y}, name, frame_.font));
    if (is_species) names_.back().face = Canvas::Shape::Face::kItalic;
    take({left, row.top, left + text_width(name, frame_.font), row.bottom});
  }

  /// Writes the node's support with its end, or else its start, at a point, if there is room.
  bool try_support(Index node, Point at, bool ends_there, bool may_cover_bars) {
    using enum Canvas::Shape::Anchor;
    const std::string& text = nodes_[node].support;
    const double width = text_width(text, kSupportFont);
    const double left = ends_there ? at.x - width : at.x;
    const Box box{left, at.y - kSupportHalfHeight, left + width, at.y + kSupportHalfHeight};
    if (box.left < 1 || box.top < frame_.top - frame_.row / 2 || box.bottom > frame_.bottom ||
        !space_.is_free(box) || (!may_cover_bars && !bars_.is_free(box)))
      return false;
    supports_.push_back(
        text_shape(at, text, kSupportFont, kSupportColour, ends_there ? kEnd : kStart));
    take(box);
    return true;
  }

  /// Above or below the end of its branch, or inside the fork.
  bool place_support_beside(Index node) {
    const auto [x, y] = point_of(node);
    const bool has_bar =
        layout_.has_time_axis() && nodes_[node].interval[0] < nodes_[node].interval[1];
    const double pie = nodes_[node].pie.empty() ? 0 : frame_.pie;
    const double lift = kSupportHalfHeight + 0.1 + (has_bar ? frame_.bar / 2 : 1.2);
    const double over_pie = kSupportHalfHeight + 0.6 + pie;
    const double gap = 2 + (drawing_->has_pies_at_nodes ? pie : 0);
    for (const bool may_cover_bars : {false, true}) {
      for (const double up : {lift, -lift, std::max(lift, over_pie), -std::max(lift, over_pie)}) {
        for (const double further : {0.0, kReachOfAncestor}) {
          if (try_support(node, {x - gap - further, y - up}, true, may_cover_bars)) return true;
        }
      }
      for (const double up : {0.0, lift, -lift}) {
        if (!layout_.places[node].has_row &&
            try_support(node, {x + gap + 0.5, y - up}, false, may_cover_bars))
          return true;
      }
    }
    return false;
  }

  /// At the nearest free place to the left, with a line to its node.
  bool place_support_apart(Index node) {
    constexpr int kFurthestSteps = 25;
    constexpr double kStep = 3;
    const Point own = point_of(node);
    for (int steps = 2; steps <= kFurthestSteps; ++steps) {
      for (const double slope : {0.6, -0.6, 0.3, -0.3, 1.0, -1.0, 1.3, -1.3}) {
        const Point at{own.x - kStep * steps * std::cos(slope),
                       own.y - kStep * steps * std::sin(slope)};
        if (!try_support(node, at, true, true)) continue;
        leaders_.push_back(line_shape({{at.x + 1, at.y}, own}, kGreyColour, 0.4));
        return true;
      }
    }
    return false;
  }

  static constexpr double kSupportHalfHeight = 0.48 * kSupportFont;
  static constexpr const char* kSupportColour = "#39424b";

  const TreeDrawing* drawing_;
  std::span<const DrawnNode> nodes_;
  TreeLayout layout_;
  TreeFrame frame_;
  /// What text must keep clear of, and the bars, which it may cover if it has to.
  FreeSpace space_;
  FreeSpace bars_{frame_.bottom};
  double right_edge_ = 0;
  ColourScale branch_scale_;
  ColourScale tip_scale_;
  std::vector<Index> shown_;
  /// Empty until a wedge needs them.
  std::vector<std::vector<double>> tip_counts_;
  CanvasShapes intervals_, leaders_, branches_, wedges_, dots_, pies_, spots_, tip_marks_,
      ancestors_, names_, supports_;
};

}  // namespace

Canvas draw_tree(const TreeDrawing& drawing) { return TreePainter(drawing).picture(); }

}  // namespace treeatlas
