#include "present/tiny_figures.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "support/trees.hpp"
#include "treeatlas/io/read_trees.hpp"

namespace treeatlas::tiny_figures_test {
namespace {

using ::testing::ElementsAre;
using Place = std::array<double, 2>;

/// Each tree is a group's centre too, since a centre is drawn exactly in its place.
ColouredTrees each_alone(const TreeSet& trees) {
  return {trees,
          {"bhv"},
          trees.names(),
          all_indices(trees.size()),
          {trees.trees().begin(), trees.trees().end()}};
}

std::vector<Place> stars_in(const Figure& figure) {
  std::vector<Place> stars;
  for (const Series& series : figure.series) {
    if (series.kind == Series::Kind::kStars) stars.push_back({series.x[0], series.y[0]});
  }
  return stars;
}

double apart(Place a, Place b) { return std::hypot(a[0] - b[0], a[1] - b[1]); }

Figure shapes_of(const TreeSet& trees) {
  return shape_figure(each_alone(trees)).value_or(Figure());
}

TEST(Petersen, PlacesATreeBetweenItsSplitsInProportion) {
  const std::vector<Place> stars =
      stars_in(shapes_of(parse_trees("((a:1,b:1):1,c:1,d:1,e:1);"
                                     "(a:1,b:1,c:1,(d:1,e:1):9);"
                                     "((a:1,b:1):1,c:1,(d:1,e:1):4);"
                                     "((a:1,b:1):0,c:1,(d:1,e:1):4);"
                                     "(a:1,b:1,c:1,d:1,e:1);")));
  ASSERT_EQ(stars.size(), 5U);
  const double edge = apart(stars[0], stars[1]);
  EXPECT_NEAR(apart(stars[2], stars[0]), 0.8 * edge, 1e-12);
  EXPECT_NEAR(apart(stars[2], stars[1]), 0.2 * edge, 1e-12);
  EXPECT_EQ(stars[3], stars[1]);
  EXPECT_EQ(apart(stars[4], {0, 0}), 0);
}

TEST(Petersen, HasALineForEachTopologyAndNoOther) {
  std::string text;
  std::string order = "abcde";
  do {
    text += std::string("((") + order[0] + "," + order[1] + ")," + order[2] + ",(" + order[3] +
            "," + order[4] + "));";
  } while (std::ranges::next_permutation(order).found);
  const Figure figure = shapes_of(parse_trees(text));
  const Series& lines = figure.series.front();
  ASSERT_EQ(lines.x.size(), 15U * 3);
  const std::vector<Place> stars = stars_in(figure);
  for (std::size_t i = 0; i < lines.x.size(); i += 3) {
    const Place middle{(lines.x[i] + lines.x[i + 1]) / 2, (lines.y[i] + lines.y[i + 1]) / 2};
    EXPECT_EQ(std::ranges::count_if(stars, [&](Place star) { return apart(star, middle) < 1e-12; }),
              8);
  }
  EXPECT_EQ(std::ranges::count(figure.notes, "7%", &Figure::Note::text), 15);
}

TEST(Tetrahedron, PlacesATreeByTheSharesOfItsPendantEdges) {
  const TreeSet trees = parse_trees("((a:5,b:0):7,c:0,d:0);((a:1,b:2):3,c:3,d:4);");
  const Figure figure = tetrahedron_figure(each_alone(trees)).value_or(Figure());
  const std::vector<Place> stars = stars_in(figure);
  ASSERT_EQ(stars.size(), 4U);
  for (std::size_t view = 0; view < 2; ++view) {
    Place mixed{};
    for (std::size_t leaf = 0; leaf < 4; ++leaf) {
      const Figure::Note& corner = figure.notes[4 * view + leaf];
      const double share = (corner.text[0] - 'a' + 1) / 10.0;
      mixed = {mixed[0] + share * corner.x, mixed[1] + share * corner.y};
    }
    EXPECT_LT(apart(stars[2 * view], {figure.notes[4 * view].x, figure.notes[4 * view].y}), 1e-12);
    EXPECT_LT(apart(stars[2 * view + 1], mixed), 1e-12);
  }
}

TEST(PrivateMutations, AreCountedOverTheSharedOnesWithTheLargestInTheLastBin) {
  const TreeSet trees = parse_trees(
      "(normal:10,primary:0,met:1);(normal:10,primary:3,met:1);(normal:20,primary:7,met:1);"
      "(normal:10,primary:9,met:1);(normal:0,primary:2,met:1);(normal:0,primary:0,met:1);");
  const std::vector<Figure> figures =
      private_mutation_figures({trees, {"bhv"}, {"all"}, std::vector<Index>(trees.size())});
  ASSERT_EQ(figures.size(), 2U);
  EXPECT_EQ(figures[0].title, "Mutations private to primary, over the shared ones");
  std::vector<double> heights;
  for (std::size_t i = 1; i < figures[0].series[0].y.size(); i += 4)
    heights.push_back(figures[0].series[0].y[i]);
  EXPECT_THAT(heights, ElementsAre(1, 0, 0, 2, 0, 0, 0, 0, 0, 1, 1));
}

TEST(TinyFigures, AreThoseThatFit) {
  const auto names_for = [](std::size_t leaves, bool rooted) {
    const TreeSet trees = test::random_trees(4, leaves, 1);
    std::vector<Figure> all;
    add_tiny_figures(all, {trees, {"bhv", {.rooted = rooted}}, {"all"}, {0, 0, kNone, 0}});
    std::vector<std::string> names;
    names.reserve(all.size());
    for (const Figure& figure : all) names.push_back(figure.name);
    return names;
  };
  EXPECT_THAT(names_for(3, false), ElementsAre("triangle", "private_left", "private_right"));
  EXPECT_THAT(names_for(3, true), ElementsAre("spokes"));
  EXPECT_THAT(names_for(4, false), ElementsAre("spokes", "tetrahedron"));
  EXPECT_THAT(names_for(4, true), ElementsAre("petersen"));
  EXPECT_THAT(names_for(5, false), ElementsAre("petersen"));
  EXPECT_THAT(names_for(5, true), ElementsAre("petersen"));
  EXPECT_THAT(names_for(6, false), ElementsAre());
}

}  // namespace
}  // namespace treeatlas::tiny_figures_test
