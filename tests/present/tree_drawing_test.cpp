#include "present/tree_drawing.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "present/canvas.hpp"
#include "present/tree_axis.hpp"
#include "support/pictures.hpp"
#include "support/trees.hpp"

namespace treeatlas {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::UnorderedElementsAre;
using Scale = TreeDrawing::Scale;
using test::layer;
using test::texts_in;

TreeDrawing drawing_of(std::string_view newick, Scale scale) {
  const TreeSet trees = parse_trees(newick);
  return {.nodes = drawn_nodes(trees[0], trees.taxa()), .scale = scale};
}

/// From the top of its capitals to the bottom of its descenders.
Box box_of(const Canvas::Shape& text) {
  const double width = text_width(text.text, text.size);
  const auto [x, y] = text.points[0];
  const double left = x - width * static_cast<int>(text.anchor) / 2;
  return {left, y - 0.73 * text.size, left + width, y + 0.12 * text.size};
}

Canvas::Point place_of(const Canvas& picture, std::string_view in_layer, std::string_view text) {
  const std::vector<Canvas::Shape> shapes = layer(picture, in_layer);
  const auto found = std::ranges::find(shapes, text, &Canvas::Shape::text);
  EXPECT_NE(found, shapes.end()) << text;
  return found == shapes.end() ? Canvas::Point() : found->points.back();
}

/// A random tree with something of everything, and many branches too short for their labels.
TreeDrawing crowded_drawing(std::uint64_t seed) {
  const TreeSet trees = test::random_trees(1, 2 + 7 * seed, seed, {.polytomy = 0.1});
  TreeDrawing drawing{.nodes = drawn_nodes(trees[0], trees.taxa()),
                      .scale = static_cast<Scale>(seed % 4),
                      .root_time = 2000,
                      .tips = {"host", {"duck", std::string(5 * seed, 'm')}},
                      .pies = {"genes", {"for", "against"}},
                      .support_title = "Support",
                      .interval_title = "Interval"};
  for (std::size_t i = 0; i < drawing.nodes.size(); ++i) {
    DrawnNode& node = drawing.nodes[i];
    node.length = i % 3 == 0 ? node.length : node.length / 100;
    if (trees[0].nodes()[i].is_leaf()) {
      node.label += std::string(i % 5 * seed, 'W');
      node.tip_colour = static_cast<double>(i % 2);
      node.is_sampled_ancestor = i % 7 == 0;
    } else {
      node.support = seed % 2 == 0 ? "0.87" : "100/45";
      node.interval = {1999.5, 2000.5};
      if (seed % 3 == 0) node.pie = {1, 2};
    }
  }
  if (seed % 5 == 0) fold_to_rows(drawing, 20);
  return drawing;
}

TEST(TreeDrawing, NoTextMeetsAnotherOrLeavesThePicture) {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    const Canvas picture = draw_tree(crowded_drawing(seed));
    std::vector<Box> boxes;
    for (const Canvas::Layer& each : picture.layers) {
      for (const Canvas::Shape& shape : each.shapes) {
        if (shape.kind != Canvas::Shape::Kind::kText) continue;
        const Box box = box_of(shape);
        ASSERT_TRUE(box.left >= 0 && box.top >= 0 && box.right <= picture.width &&
                    box.bottom <= picture.height)
            << shape.text << " with seed " << seed;
        ASSERT_TRUE(std::ranges::none_of(boxes, [&](const Box& other) { return other.meets(box); }))
            << shape.text << " with seed " << seed;
        boxes.push_back(box);
      }
    }
    EXPECT_GE(boxes.size(), 2U);
  }
}

TEST(TreeDrawing, EverySupportIsWrittenOrCounted) {
  for (std::uint64_t seed = 1; seed < 24; ++seed) {
    if (seed % 5 == 0) continue;
    const TreeDrawing drawing = crowded_drawing(seed);
    const Canvas picture = draw_tree(drawing);
    const auto left_out =
        std::ranges::count_if(drawing.nodes,
                              [](const DrawnNode& node) { return !node.support.empty(); }) -
        std::ssize(layer(picture, "supports"));
    EXPECT_THAT(
        texts_in(picture, "legend"),
        Contains(left_out == 0
                     ? "Numbers: Support"
                     : fmt::format("Numbers: Support; there is no room for {} of them", left_out)));
  }
}

TEST(TreeDrawing, NodesAndBarsStandOverTheirAges) {
  TreeDrawing drawing = drawing_of("((a:10,b:20):20,c:30);", Scale::kAges);
  drawing.root_time = 100;
  drawing.nodes[0].hint = "a";
  drawing.nodes[2].hint = "ab";
  drawing.nodes[2].interval = {70, 90};
  const Canvas picture = draw_tree(drawing);
  const auto tick = [&](std::string_view age) { return place_of(picture, "time-axis", age).x; };
  EXPECT_LT(tick("100"), tick("60"));
  EXPECT_NEAR(place_of(picture, "branches", "a").x, tick("70"), 1e-9);
  EXPECT_NEAR(place_of(picture, "branches", "ab").x, tick("80"), 1e-9);
  const std::vector<Canvas::Point> bar = layer(picture, "intervals").at(0).points;
  EXPECT_NEAR(bar[0].x, tick("90"), 1e-9);
  EXPECT_NEAR(bar[1].x, tick("70"), 1e-9);
}

TEST(TreeDrawing, TheScaleBarIsAsLongAsItSays) {
  TreeDrawing drawing = drawing_of("((a:0.1,b:0.3):0.2,c:0.1);", Scale::kLengths);
  const Canvas picture = draw_tree(drawing);
  const std::vector<Canvas::Shape> scale = layer(picture, "scale-bar");
  const std::vector<Canvas::Point> branch = layer(picture, "branches").at(0).points;
  EXPECT_EQ(scale.at(1).text, "0.1");
  EXPECT_NEAR(scale[0].points[1].x - scale[0].points[0].x, branch[2].x - branch[1].x, 1e-9);
  drawing.nodes[0].length = kNA;
  EXPECT_THAT(layer(draw_tree(drawing), "scale-bar"), IsEmpty());
}

TEST(TreeDrawing, ASampledAncestorLiesOnAStraightLineage) {
  TreeDrawing drawing = drawing_of("((fossil:0,heir:2):1,other:3);", Scale::kAges);
  drawing.nodes[0].is_sampled_ancestor = true;
  drawing.nodes[1].hint = "heir";
  const Canvas picture = draw_tree(drawing);
  const std::vector<Canvas::Point> heir = layer(picture, "branches").at(0).points;
  const std::vector<Canvas::Point> diamond = layer(picture, "sampled-ancestors").at(0).points;
  EXPECT_EQ(heir[0].y, heir[2].y);
  EXPECT_EQ(diamond[0].y, heir[0].y);
  EXPECT_EQ(diamond[1].x, heir[0].x);
  EXPECT_THAT(texts_in(picture, "tip-labels"), Contains("fossil"));
  EXPECT_THAT(texts_in(picture, "legend"), Contains("Sampled ancestor"));
}

TEST(TreeDrawing, AnAncestorOfNoOneLineageKeepsItsAge) {
  TreeDrawing drawing = drawing_of("(fossil:2,a:4,b:4);", Scale::kAges);
  drawing.root_time = 4;
  drawing.nodes[0].is_sampled_ancestor = true;
  const Canvas picture = draw_tree(drawing);
  EXPECT_NEAR(layer(picture, "sampled-ancestors").at(0).points[1].x,
              place_of(picture, "time-axis", "2").x, 1e-9);
}

TEST(TreeDrawing, ASliceHasItsShareOfThePie) {
  TreeDrawing drawing = drawing_of("((a,b),c);", Scale::kCladogram);
  drawing.pies = {"genes", {"for", "none", "against"}, {"#000001", "#000002", "#000003"}};
  drawing.nodes[2].pie = {30, 0, 10};
  const auto area = [](const Canvas::Shape& slice) {
    double twice = 0;
    Canvas::Point last = slice.points.back();
    for (const Canvas::Point& point : slice.points) {
      twice += last.x * point.y - point.x * last.y;
      last = point;
    }
    return twice / 2;
  };
  const std::vector<Canvas::Shape> slices = layer(draw_tree(drawing), "pies");
  ASSERT_EQ(slices.size(), 2U);
  EXPECT_NEAR(area(slices[0]) / area(slices[1]), 3, 0.01);
  EXPECT_EQ(slices[1].colour, "#000003");
}

TEST(TreeDrawing, FoldingKeepsMixedCladesOpen) {
  TreeDrawing drawing = drawing_of("(((a,b),(c,d)),((e,f),g));", Scale::kCladogram);
  TreeDrawing plain = drawing;
  fold_to_rows(plain, 3);
  EXPECT_THAT(texts_in(draw_tree(plain), "tip-labels"),
              UnorderedElementsAre("a and 1 more", "c and 1 more", "g and 2 more"));
  drawing.tips = {"host", {"duck", "swan"}};
  for (DrawnNode& node : drawing.nodes) {
    if (!node.label.empty()) node.tip_colour = node.label == "g" ? 1 : 0;
  }
  fold_to_rows(drawing, 3);
  EXPECT_THAT(texts_in(draw_tree(drawing), "tip-labels"),
              UnorderedElementsAre("duck (4 taxa)", "duck (2 taxa)", "g"));
}

TEST(TreeDrawing, AWedgeIsSharedAmongTheColoursOfItsTips) {
  TreeDrawing drawing = drawing_of("(((a,b),(c,d)),e);", Scale::kCladogram);
  drawing.branches = {"host", {"duck", "swan"}};
  for (DrawnNode& node : drawing.nodes) node.branch_colour = node.label == "a" ? 1 : 0;
  fold_to_rows(drawing, 2);
  const Canvas picture = draw_tree(drawing);
  const std::vector<Canvas::Shape> parts = layer(picture, "folded-clades");
  ASSERT_EQ(parts.size(), 2U);
  EXPECT_NEAR(parts[0].points[2].y - parts[0].points[1].y,
              3 * (parts[1].points[2].y - parts[1].points[1].y), 1e-9);
  EXPECT_THAT(texts_in(picture, "tip-labels"), Contains("duck (3 of 4 taxa)"));
}

TEST(TreeDrawing, ADeepLadderIsDrawnWhole) {
  const TreeSet trees = parse_trees(test::ladders(3000));
  TreeDrawing drawing{.nodes = drawn_nodes(trees[0], trees.taxa())};
  EXPECT_EQ(layer(draw_tree(drawing), "tip-labels").size(), 3000U);
  drawing.names = TreeDrawing::Names::kNone;
  EXPECT_LT(draw_tree(drawing).height, 900);
}

TEST(TreeDrawing, NamesStayTextInTheSvg) {
  const std::string svg =
      to_svg(Figure{.picture = draw_tree(drawing_of("('<b>&',c);", Scale::kLengths))});
  EXPECT_THAT(svg, HasSubstr(">&#60;b&#62;&#38;</text>"));
  EXPECT_THAT(svg, Not(HasSubstr("nan")));
}

TEST(CalendarTicks, AreYearsMonthsOrDays) {
  const auto texts = [](double from, double to) {
    std::vector<std::string> found;
    for (const AxisTick& tick : calendar_ticks({from, to})) found.push_back(tick.text);
    return found;
  };
  EXPECT_THAT(texts(1998.5, 2003.5), ElementsAre("1999", "2000", "2001", "2002", "2003"));
  EXPECT_THAT(texts(2008.7, 2009.6), ElementsAre("Oct 2008", "Jan 2009", "Apr 2009", "Jul 2009"));
  EXPECT_THAT(texts(2020.0, 2020.05), ElementsAre("1 Jan 2020", "8 Jan 2020", "15 Jan 2020"));
  // 2020 is a leap year, so March begins after 60 of its 366 days.
  EXPECT_DOUBLE_EQ(calendar_ticks({2020.1, 2020.5}).front().value, 2020 + 60.0 / 366);
}

}  // namespace
}  // namespace treeatlas
