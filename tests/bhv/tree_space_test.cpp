#include "points/tree_space.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <map>

#include "bhv/projective.hpp"
#include "bhv/small_means.hpp"
#include "naive/metrics.hpp"
#include "naive/tree_space.hpp"
#include "numeric/simd.hpp"
#include "support/trees.hpp"
#include "treeatlas/analysis/summarize.hpp"
#include "treeatlas/io/write_trees.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas::test::tree_space_test {
namespace {

using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// Some of the reference trees, as in "P1 P2".
TreeSet named(std::string_view names) {
  const std::map<std::string_view, std::string> trees{
      {"Q1", "((a:1,b:2):3,c:1,d:1);"},
      {"Q2", "((a:2,c:1):1,b:2,d:4);"},
      {"P1", "((a:1,b:1):1,c:1,(d:1,e:1):4);"},
      {"P2", "((a:1,c:1):5,d:1,(b:1,e:1):2);"},
      {"P3", "((a:1,c:1):3,b:1,(d:1,e:1):2);"},
      {"P4", "((b:1,c:1):3,d:1,(a:1,e:1):1);"},
      {"P5", "((a:1,b:1):4,c:1,d:1,e:1);"},
      {"P6", "((a:1,c:1):4,b:1,d:1,e:1);"},
      {"R1", "(((a:1,b:1):1,c:1):2,d:1,(e:1,f:1):3);"},
      {"R2", "(((b:1,c:1):4,d:1):2,e:1,(a:1,f:1):1);"}};
  std::string text;
  for (std::size_t at = 0; at < names.size(); at += 3) text += trees.at(names.substr(at, 2));
  return parse_trees(text);
}

bhv::Bracket bracket_of(const TreeSet& trees, bool rooted = false) {
  std::vector<Clades> ends = clades_of(trees, {rooted, true}, {});
  for (Clades& tree : ends) bhv::scale_to_unit_total(tree);
  return bhv::ProjectivePath(rooted).bracket(ends[0], ends[1]);
}

double column(const Table& table, std::size_t index, std::size_t row = 0) {
  return std::get<Table::Numbers>(table.columns().at(index).cells).at(row);
}

/// The internal edges, each named by its smaller side.
std::map<std::string, double> inner_edges(const TreeSet& one) {
  const naive::Edges edges = naive::edges_of(one[0], one[0].taxa(), false);
  std::map<std::string, double> found;
  for (const naive::Side& side : edges.splits()) {
    std::array<std::string, 2> names;
    for (TaxonId taxon = 0; taxon < side.size(); ++taxon)
      names[side[taxon] ? 1 : 0] += one.taxa().name(taxon);
    for (std::string& name : names) std::ranges::sort(name);
    found[std::ranges::min(names, {}, [](const std::string& name) {
      return std::pair(name.size(), name);
    })] = edges.lengths.at(side);
  }
  return found;
}

TEST(TreeSpace, GivesTheReferenceDistances) {
  const std::map<std::string_view, std::array<double, 4>> reference{
      {"Q1 Q2", {5.099019514, 1.167739252, 0.589491306, 0.589491306}},
      {"P1 P2", {8.485281374, 1.867645840, 0.829212031, 0.835396879}},
      {"P1 P3", {4.472135955, 1.044286517, 0.469041576, 0.469041576}},
      {"P2 P5", {9.385164807, 2.238288839, 1.005944879, 1.005944879}},
      {"P5 P6", {8, 2.122113296, 0.960109733, 0.973728991}},
      {"R1 R2", {7.549834435, 1.787657870, 0.660205842, 0.670000414}}};
  for (const auto& [pair, values] : reference) {
    EXPECT_NEAR(distances(named(pair), "bhv")[0], values[0], 1e-9) << pair;
    EXPECT_NEAR(distances(named(pair), "bhv-angle")[0], values[1], 1e-9) << pair;
    EXPECT_NEAR(bracket_of(named(pair)).untightened, values[3], 1e-9) << pair;
    EXPECT_NEAR(distances(named(pair), "projective")[0], values[2], 1e-9) << pair;
  }
}

TEST(TreeSpace, GivesTheDialectsDistances) {
  EXPECT_THAT(distances(fixture({"bhv_through_star.nwk"}), "bhv"),
              ElementsAre(DoubleNear(6.324555, 1e-6), DoubleNear(3.162278, 1e-6),
                          DoubleNear(3.162278, 1e-6)));
  EXPECT_THAT(distances(fixture({"root_edge.nwk"}), "bhv"), Each(0));
  const TreeSet zeros = fixture({"negative_and_zero_lengths.nwk"});
  EXPECT_THAT(distances(zeros.subset(all_indices(2)), "bhv"), ElementsAre(0));
  EXPECT_THAT(error_of([&] { distances(zeros, "bhv"); }), HasSubstr("negative length -0.02"));
}

TEST(TreeSpace, TheGeodesicIsTheShortestValidPath) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    const TreeSet trees =
        random_trees(2, 5 + seed % 5, seed, {.polytomy = seed % 3 == 0 ? 0.2 : 0});
    const auto edges = [&](std::size_t i) {
      return naive::edges_of(trees[i], trees[0].taxa(), false);
    };
    EXPECT_NEAR(distances(trees, "bhv")[0], naive::shortest_valid_path(edges(0), edges(1)), 1e-10);
  }
}

TEST(TreeSpace, SmallTreesNeedNoSearchEvenWithEdgesOfNoLength) {
  RandomStream random(1, 0);
  const auto with_whole_lengths = [&](const Tree& tree) {
    std::vector<Node> nodes(tree.nodes().begin(), tree.nodes().end());
    for (Node& node : nodes)
      node.length = static_cast<double>(random.below(3) + (node.is_leaf() ? 1 : 0));
    return Tree(std::move(nodes), true);
  };
  for (const auto& [leaves, rooted] :
       {std::pair(3U, true), {4U, true}, {3U, false}, {4U, false}, {5U, false}}) {
    const TreeSet trees =
        transformed(random_trees(90, leaves, 1, {.polytomy = 0.1}), with_whole_lengths);
    const std::vector<Clades> plain = clades_of(trees, {rooted, true}, {});
    std::vector<double> in_bhv;
    std::vector<double> in_projective;
    bhv::Geodesic geodesic;
    for (std::size_t a = 0; a < trees.size(); ++a) {
      for (std::size_t b = a + 1; b < trees.size(); ++b) {
        geodesic.solve(plain[a], plain[b]);
        in_bhv.push_back(geodesic.length());
        in_projective.push_back(
            naive::distance("projective", trees[a], trees[b], {.rooted = rooted}).first);
      }
    }
    for_each_simd_target([&, options = MetricOptions{.rooted = rooted}](std::string_view) {
      EXPECT_THAT(distances(trees, "bhv", options), testing::Pointwise(DoubleNear(1e-13), in_bhv));
      EXPECT_THAT(distances(trees, "projective", options),
                  testing::Pointwise(DoubleNear(1e-13), in_projective));
    });
  }
}

TEST(TreeSpace, ConflictsThatFillSeveralWordsGiveTheSameGeodesic) {
  const TreeSet trees = random_trees(2, 72, 1);
  const auto edges = [&](std::size_t i) {
    return naive::edges_of(trees[i], trees[0].taxa(), false);
  };
  EXPECT_NEAR(distances(trees, "bhv")[0], naive::geodesic_length(edges(0), edges(1)), 1e-9);
}

TEST(TreeSpace, TreesAlongAGeodesicDivideItEvenly) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const MetricChoice metric{"bhv", {.rooted = seed % 2 == 0}};
    const TreeSet ends = random_trees(2, 15, seed, {.polytomy = 0.1});
    const double whole = distances(ends, "bhv", metric.options)[0];
    TreeSet path = geodesic_trees(ends, 7, metric);
    for (const Tree& end : ends.trees()) path.add(end);
    const auto measured = measure(path, "bhv", metric.options);
    for (Index step = 0; step <= 7; ++step) {
      EXPECT_NEAR((*measured)(step, 8), whole * step / 7, 1e-9);
      EXPECT_NEAR((*measured)(step, 9), whole * (7 - step) / 7, 1e-9);
    }
  }
  const TreeSet ends = fixture({"bhv_through_star.nwk"}).subset(all_indices(2));
  EXPECT_EQ(to_newick(geodesic_trees(ends, 2, {"bhv"})[1], ends.taxa()), "(A:1,B:1,C:1,D:1,E:1);");
}

TEST(TreeSpace, ATreeOfNoLengthCannotBeScaled) {
  const TreeSet trees = parse_trees("(a:1,b:1,c:1);\n(a:0,b:0,c:0);");
  EXPECT_THAT(error_of([&] { distances(trees, "projective"); }),
              HasSubstr("line 2: tree 2 has length 0 on every edge"));
  EXPECT_THAT(error_of([&] { distances(trees, "bhv-angle"); }), HasSubstr("line 2"));
  EXPECT_THAT(distances(trees, "bhv"), ElementsAre(std::sqrt(3)));
}

TEST(Projective, TheTightenedBoundHoldsWhereTheDistanceIsKnown) {
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    const bool rooted = seed % 2 == 0;
    const TreeSet trees = random_trees(2, rooted ? 4 : 5, seed, {.polytomy = 0.1});
    const double exact = distances(trees, "projective", {.rooted = rooted})[0];
    const bhv::Bracket bracket = bracket_of(trees, rooted);
    EXPECT_LE(bracket.lower, exact + 1e-12);
    EXPECT_GE(bracket.upper, exact - 1e-12);
    EXPECT_LE(bracket.upper, bracket.untightened + 1e-12);
  }
}

TEST(Projective, AnEpsilonNetClosesInFromAbove) {
  for (const std::string_view pair : {"Q1 Q2", "P1 P2", "P1 P3"}) {
    const auto excess = [&](std::size_t points) {
      const Table table = projective_bounds(named(pair), {"projective"}, {.points = points});
      return column(table, 4) / column(table, 3) - 1;
    };
    // With five leaves the space has six dimensions, and a net closes in slowly. Over the seeds 1
    // to 30, 4,000 points leave P1 P2 9% too far apart and P1 P3 13%, with standard deviations of 2
    // and 4 points, so half of all sound nets would fail a limit of 12%. The seed used here gives
    // 11% and 13%; the limit holds for that seed, and not for every one.
    EXPECT_GE(excess(4000), -1e-12);
    EXPECT_LT(excess(4000), excess(100)) << pair;
    EXPECT_LT(excess(4000), pair == "Q1 Q2" ? 0.03 : 0.15) << pair;
  }
  EXPECT_TRUE(std::isnan(
      column(projective_bounds(named("P1 P2"), {"projective"}, {.points = 10, .kappa = 0.01}), 4)));
}

TEST(Mean, GivesTheReferenceTrees) {
  const auto expect = [](std::string_view trees, const std::string& metric,
                         const std::map<std::string, double>& edges, double variance) {
    const Summary mean = summarize(named(trees), {SummaryMethod::kMean, {metric}});
    const std::map<std::string, double> found = inner_edges(mean.tree);
    ASSERT_EQ(found.size(), edges.size()) << trees;
    for (const auto& [split, length] : edges) EXPECT_NEAR(found.at(split), length, 1e-6) << trees;
    EXPECT_NEAR(mean.variance, variance, 1e-9) << trees;
  };
  expect("P1 P2", "bhv", {{"ac", 2}, {"de", 1}}, 18);
  expect("P1 P2 P3", "bhv", {{"ac", 7.0 / 3}, {"de", 4.0 / 3}}, 12.444444444);
  expect("P2 P3 P4", "bhv", {{"ac", 1.612574}}, 14.732938063);
  expect("P2 P4 P5", "bhv", {}, 18.333333333);
  expect("P2 P2 P4 P5", "bhv", {{"ac", 0.837498}, {"be", 0.334999}}, 20.186372569);
  expect("Q1 Q2", "projective", {{"ab", 0.1375}}, 0.086875);
  expect("P1 P2 P3", "projective", {{"ac", 0.224074}, {"de", 0.155556}}, 0.119917695);
  EXPECT_TRUE(inner_edges(summarize(fixture({"bhv_through_star.nwk"}), {SummaryMethod::kMean}).tree)
                  .empty());
}

TEST(Mean, IsNoWorseThanTheBestOfEveryTopology) {
  for (std::uint64_t seed = 0; seed < 45; ++seed) {
    const std::size_t leaves = seed % 3 == 0 ? 5 : 6;
    const TreeSet trees = seed % 2 == 0 ? random_trees(2 + seed % 5, leaves, seed)
                                        : similar_trees(3 + seed % 7, leaves, 2, seed);
    EXPECT_LE(summarize(trees, {SummaryMethod::kMean}).variance,
              naive::least_variance(trees.trees()) + 1e-10)
        << seed;
  }
}

TEST(Mean, OfSmallTreesIsWhatTheSearchFinds) {
  RandomStream random(1, 0);
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    const std::size_t leaves = seed % 5 == 0 ? 4 : 5;
    const std::size_t count = 1 + seed % 13;
    const TreeSet trees = seed % 2 == 0 ? random_trees(count, leaves, seed, {.polytomy = 0.15})
                                        : similar_trees(count, leaves, 2, seed);
    const bhv::Sample sample(clades_of(trees, {.with_lengths = true}, {}), {});
    std::vector<double> weights{1};
    while (weights.size() < count) weights.push_back(static_cast<double>(random.below(3)));
    const Clades exact = bhv::SmallMeans(sample.trees(), 0)(weights).to_clades();
    const Clades searched = bhv::mean(sample, weights).to_clades();
    bhv::Geodesic geodesic;
    geodesic.solve(exact, searched);
    EXPECT_LT(geodesic.length(), 1e-9) << seed;
    EXPECT_EQ(exact.split_count(), searched.split_count()) << seed;
  }
}

TEST(Mean, IsTheSameFromAnyStartWhereManyEdgesNearlyVanish) {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const TreeSet trees = similar_trees(20, 16, 2 + seed % 3, seed);
    const bhv::Sample sample(clades_of(trees, {.with_lengths = true}, {}), {});
    std::vector<double> weights(20);
    std::fill_n(weights.begin(), 3, 1);
    const bhv::Point start = bhv::mean(sample, weights);
    std::ranges::fill(weights, 1);
    const Clades cold = bhv::mean(sample, weights).to_clades();
    const Clades warm = bhv::mean(sample, weights, {.start = &start}).to_clades();
    bhv::Geodesic geodesic;
    geodesic.solve(cold, warm);
    EXPECT_LT(geodesic.length(), 1e-6) << seed;
  }
}

TEST(Mean, OfTwoTreesIsTheirMidpointAndWeightsCountAsCopies) {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const TreeSet pair = random_trees(2, 25, seed, {.polytomy = 0.1});
    EXPECT_NEAR(summarize(pair, {SummaryMethod::kMean}).variance,
                std::pow(distances(pair, "bhv")[0] / 2, 2), 1e-9)
        << seed;
  }
  TreeSet weighted = named("P2 P4 P5");
  TreeSet again = weighted.empty_copy();
  for (std::size_t i = 0; i < 3; ++i) again.add(weighted[i], {.weight = i == 0 ? 0.5 : 0.25});
  EXPECT_NEAR(summarize(again, {SummaryMethod::kMean}).variance, 20.186372569, 1e-9);
}

TEST(Mean, UnderTheProjectiveMetricBeatsEveryNearbyTree) {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    const MetricChoice metric{"projective", {.rooted = seed % 2 == 0}};
    const TreeSet trees = random_trees(5, 3 + seed % 3 - (metric.options.rooted ? 1 : 0), seed);
    const Summary mean = summarize(trees, {SummaryMethod::kMean, metric});
    TreeSet all = trees;
    const TreeSet rivals = simulate_mallows(mean.tree, metric, 200, 20, seed);
    for (const Tree& rival : rivals.trees()) all.add(rival);
    const auto measured = measure(all, metric.name, metric.options);
    for (Index rival = 5; rival < all.size(); ++rival) {
      double variance = 0;
      for (Index tree = 0; tree < 5; ++tree) variance += std::pow((*measured)(rival, tree), 2) / 5;
      EXPECT_GE(variance, mean.variance - 1e-12);
    }
  }
}

TEST(Mean, SaysWhenItIsApproximateOrHasNone) {
  EXPECT_THAT(summarize(named("R1 R2"), {SummaryMethod::kMean, {"projective"}}).caveats,
              ElementsAre(HasSubstr("upper bound"), HasSubstr("approximate")));
  const Summary angle = summarize(named("P1 P2"), {SummaryMethod::kMean, {"bhv-angle"}});
  EXPECT_THAT(angle.caveats, ElementsAre(HasSubstr("approximate")));
  EXPECT_NEAR(angle.variance, std::pow(1.867645840 / 2, 2), 1e-8);
  EXPECT_THAT(error_of([] { summarize(named("P1 P2"), {SummaryMethod::kMean, {"cid"}}); }),
              HasSubstr("has no mean"));
  const Summary medoid = summarize(fixture({"child_order.nwk"}), {SummaryMethod::kMedoid, {"rf"}});
  EXPECT_EQ(medoid.tree.info(0).name, "1");
  EXPECT_DOUBLE_EQ(medoid.variance, 2 * 4.0 / 5);
}

TEST(Mallows, AroundTheZeroTreeTheDistanceIsGammaAndTopologiesAreEven) {
  const TreeSet trees =
      simulate_mallows(parse_trees("(a:0,b:0,c:0,d:0,e:0);"), {"bhv"}, 2, 3000, 1);
  double mean = 0;
  double square = 0;
  for (const Clades& tree : clades_of(trees, {.with_lengths = true}, {})) {
    mean += bhv::norm(tree) / 3000;
    square += std::pow(bhv::norm(tree), 2) / 3000;
  }
  EXPECT_NEAR(mean, 3.5, 0.08);
  EXPECT_NEAR(square - mean * mean, 1.75, 0.2);
  std::vector<int> counts(15);
  for (const Index topology : distinct_topologies(trees, false).of_tree) ++counts.at(topology);
  for (const int count : counts) EXPECT_NEAR(count, 200, 50);
}

TEST(Mallows, OnTheTriangleTheDistanceIsGammaWhileItStaysInside) {
  TreeSet trees = simulate_mallows(parse_trees("(a:2,b:2,c:2);"), {"projective"}, 50, 2000, 1);
  double mean = 0;
  for (const Clades& tree : clades_of(trees, {.with_lengths = true}, {})) {
    EXPECT_NEAR(tree.lengths[0] + tree.lengths[1] + tree.lengths[2], 1, 1e-12);
    mean += std::sqrt(std::pow(bhv::norm(tree), 2) - 1.0 / 3) / 2000;
  }
  EXPECT_NEAR(mean, 2.0 / 50, 0.002);
}

}  // namespace
}  // namespace treeatlas::test::tree_space_test
