#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "naive/metrics.hpp"
#include "numeric/simd.hpp"
#include "support/trees.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas::test::known_values_test {
namespace {

using ::testing::AllOf;
using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(KnownValues, OfTheFiveLeafExample) {
  const TreeSet trees = parse_trees("((a,b),(c,(d,e)));((a,c),(b,(d,e)));");
  EXPECT_THAT(distances(trees, "rf"), ElementsAre(2));
  EXPECT_THAT(distances(trees, "cid"), ElementsAre(DoubleNear(1.901955, 1e-6)));
  EXPECT_THAT(distances(trees, "cid", {.normalize = true}),
              ElementsAre(DoubleNear(0.4897147, 1e-7)));
  EXPECT_THAT(distances(trees, "quartet"), ElementsAre(2));
  EXPECT_THAT(distances(trees, "pid"), ElementsAre(DoubleNear(4.643856, 1e-6)));
  EXPECT_THAT(distances(trees, "ms"), ElementsAre(2));
  EXPECT_THAT(distances(trees, "kc"), ElementsAre(DoubleNear(2.44949, 1e-5)));
}

TEST(KnownValues, OfTheDialects) {
  const auto rf = [](const std::vector<std::string>& files) {
    return distances(fixture(files), "rf");
  };
  EXPECT_THAT(rf({"quoted_labels.nwk"}), ElementsAre(4));
  EXPECT_THAT(rf({"underscore_vs_space.nwk"}), ElementsAre(0));
  EXPECT_THAT(rf({"translate_gaps_and_names.nex"}), ElementsAre(0, 2, 2));
  EXPECT_THAT(rf({"translate_order.run1.t", "translate_order.run2.t"}), ElementsAre(4, 0, 4));
  EXPECT_THAT(rf({"negative_and_zero_lengths.nwk"}), ElementsAre(2, 0, 2));
  EXPECT_THAT(rf({"no_final_end.trees"}), ElementsAre(2));
  EXPECT_THAT(rf({"bom_crlf.nex"}), ElementsAre(2));
  EXPECT_THAT(rf({"tnt_tread.tre"}), ElementsAre(1));
  EXPECT_THAT(rf({"unicode_and_case.nwk"}), ElementsAre(4));
  EXPECT_THAT(rf({"child_order.nwk"}), ElementsAre(0, 0, 2, 2, 0, 2, 2, 2, 2, 0));
  const std::vector<double> polytomies = rf({"polytomies.nwk"});
  EXPECT_THAT(std::span(polytomies).first(4), ElementsAre(2, 0, 4, 3));
}

TEST(KnownValues, OfThePublicDialects) {
  const auto blocks = public_data("dialects/p01_three_trees_blocks.nex");
  const auto tnt = public_data("dialects/p06_tnt_matrix_and_trees.tnt");
  if (!blocks || !tnt) GTEST_SKIP() << "the public data are not here";
  EXPECT_EQ(distances(read_trees(std::vector{*blocks}), "rf"), std::vector(36, 0.0));
  EXPECT_THAT(distances(read_trees(std::vector{*tnt}), "rf"), ElementsAre(4, 2, 1, 2, 3, 1));
}

TEST(KnownValues, OneTopologyWrittenInManyWaysIsAtZero) {
  const Context no_warnings{.on_notice = [](const Notice& told) {
    EXPECT_THAT(told.text, ::testing::HasSubstr("took 1 ('Fossil') as taxa"));
  }};
  for (const char* const file : {"rooting_flags.nex", "support_values.nwk", "missing_lengths.nwk",
                                 "sampled_ancestors.trees", "root_edge.nwk"}) {
    for (const char* const metric : {"rf", "cid", "quartet"}) {
      EXPECT_THAT(distances(fixture({file}, {}, no_warnings), metric, {}, no_warnings), Each(0))
          << file << " " << metric;
    }
  }
}

TEST(KnownValues, OfTheDialectsWithLengths) {
  EXPECT_THAT(distances(fixture({"root_edge.nwk"}), "kf"), Each(0));
  EXPECT_THAT(distances(fixture({"root_edge.nwk"}).subset(all_indices(2)), "kf", {.rooted = true}),
              ElementsAre(DoubleNear(1.414214, 1e-6)));
  EXPECT_THAT(distances(fixture({"sampled_ancestors.trees"}), "wrf", {.rooted = true}), Each(0));
  EXPECT_THAT(distances(fixture({"support_values.nwk"}), "kf"), Each(0));
  EXPECT_NEAR(distances(fixture({"bhv_through_star.nwk"}), "kf")[0], 4.472136, 1e-6);
}

TEST(KnownValues, OnSharedTaxaTheDialectIsAtZeroAndTooFewAreNA) {
  EXPECT_THAT(distances(fixture({"different_tips.nwk"}), "rf", {.shared_taxa = true}),
              ElementsAre(0, 0, 0));
  EXPECT_TRUE(std::isnan(
      distances(parse_trees("((a,b),c,d);((a,b),c,e);"), "cid", {.shared_taxa = true})[0]));
}

TEST(KnownValues, NearlyIdenticalLengthsDoNotCancel) {
  // The first two trees share a split that the many others make rare.
  std::string text = "((a:1,b:1):1000.000001,c:1,d:1);((a:1,b:1):1000,c:1,d:1);";
  for (int i = 0; i < 30; ++i) text += "((a:1,c:1):1,b:1,d:1);";
  EXPECT_NEAR(distances(parse_trees(text), "kf")[0], 1e-6, 1e-12);
}

TEST(KnownValues, LeafPairsOfTreesTooLargeToStoreOrToCountNarrowly) {
  const TreeSet pair = parse_trees(ladders(2100));
  TreeSet many = pair.empty_copy();
  for (std::size_t i = 0; i < 16; ++i) many.add(pair[i % 2]);
  const double expected = distances(pair, "kc", {.lambda = 1})[0];
  EXPECT_EQ(distances(pair, "kc")[0], expected);
  const std::vector<double> found = distances(many, "kc");
  EXPECT_THAT(std::span(found).first(3), ElementsAre(expected, 0, expected));
  // Depths all rise by one, and the first leaf's go from 2098, 2097... 0 to 0.
  double squares = 2099.0 * 2098 / 2;
  for (int depth = 0; depth <= 2098; ++depth) squares += depth * depth;
  EXPECT_EQ(expected, std::sqrt(squares));
}

TEST(KnownValues, NormalisedStarsAreAtZero) {
  const TreeSet stars = fixture({"polytomies.nwk"}).subset(std::vector<Index>{4, 4});
  for (const char* const metric : {"rf", "cid", "quartet", "pid", "msid", "irf", "nye", "ms"}) {
    EXPECT_THAT(distances(stars, metric, {.normalize = true}), ElementsAre(0)) << metric;
  }
}

TEST(KnownValues, OfTheLongLadders) {
  const TreeSet trees = parse_trees(ladders(5000));
  EXPECT_THAT(distances(trees, "rf"), ElementsAre(9994));
  EXPECT_THAT(distances(trees, "quartet"), ElementsAre(20808342499.0));
  EXPECT_THAT(distances(trees, "quartet", {.normalize = true}),
              ElementsAre(20808342499.0 / 26010428123750.0));
}

TEST(KnownValues, LargeQuartetCountsFollowFromSmallOnes) {
  // Each leaf of a small tree becomes a star, on either side of where counts need 64 bits.
  const TreeSet small = random_trees(2, 9, 1, {.polytomy = 0.4});
  for (const std::size_t star : {53, 54, 300}) {
    std::string text;
    for (const Tree& tree : small.trees()) text += to_newick(tree, small.taxa());
    for (std::size_t at = 0; (at = text.find('t', at)) != std::string::npos;) {
      std::string clade;
      for (std::size_t i = 0; i < star; ++i) clade += fmt::format(",x{}_{}", text[at + 1], i);
      text.replace(at, 2, "(" + clade.substr(1) + ")");
    }
    const double expected =
        naive::weighted_quartet_distance(naive::edges_of(small[0], small[0].taxa(), false),
                                         naive::edges_of(small[1], small[0].taxa(), false),
                                         std::vector(9, static_cast<double>(star)));
    for_each_simd_target([&](std::string_view target) {
      EXPECT_THAT(distances(parse_trees(text), "quartet"), ElementsAre(expected)) << target;
    });
  }
}

TEST(Requirements, ARootedMetricNamesTheUnrootedTree) {
  const TreeSet trees = fixture({"rooting_flags.nex"});
  const auto with_first = [&](Index other) {
    return distances(trees.subset(std::vector<Index>{0, other}), "rf", {.rooted = true});
  };
  EXPECT_THAT(with_first(1), ElementsAre(2));
  EXPECT_THAT(error_of([&] { with_first(2); }),
              AllOf(HasSubstr("line 5: tree 3 (c) is unrooted"), HasSubstr("--outgroup")));
  EXPECT_THAT(error_of([&] { with_first(3); }), HasSubstr("tree 4 (d) is unrooted"));
}

TEST(Requirements, BadLengthsAreNamed) {
  EXPECT_THAT(error_of([] { distances(fixture({"missing_lengths.nwk"}), "wrf"); }),
              HasSubstr("line 2: tree 2 has no length on the edge to 'A'"));
  EXPECT_THAT(error_of([] {
                distances(fixture({"negative_and_zero_lengths.nwk"}), "path", {.lengths = true});
              }),
              HasSubstr("tree 3 has the negative length -0.02 on the edge to a clade with 'B'"));
  EXPECT_THAT(error_of([] { distances(parse_trees("(a:1e300,b:1,c:1);"), "kf"); }),
              HasSubstr("enormous"));
}

TEST(Requirements, OptionsMustSuitTheMetric) {
  const TreeSet trees = random_trees(2, 5, 1);
  EXPECT_THAT(error_of([&] { distances(trees, "rf", {.lambda = 0.5}); }),
              HasSubstr("is for -m kc"));
  EXPECT_THAT(error_of([&] { distances(trees, "kc", {.lambda = 2}); }), HasSubstr("from 0"));
  EXPECT_THAT(error_of([&] { distances(trees, "kc", {.lengths = true}); }),
              HasSubstr("is for -m path"));
  EXPECT_THAT(error_of([] { distances(parse_trees("(a,b,c);"), "kc"); }), HasSubstr("--outgroup"));
}

TEST(Requirements, AMatchingThatWouldTakeHoursIsRefused) {
  EXPECT_THAT(error_of([] { distances(parse_trees(ladders(20'000)), "pid"); }),
              HasSubstr("at most 10000"));
}

TEST(Requirements, UnequalTaxaAreNamed) {
  const TreeSet trees = fixture({"different_tips.nwk"});
  EXPECT_THAT(error_of([&] { distances(trees, "rf"); }),
              AllOf(HasSubstr("line 2: tree 2"), HasSubstr("lacks 'D'")));
  EXPECT_THAT(error_of([&] { distances(trees.subset(std::vector<Index>{0, 2}), "cid"); }),
              AllOf(HasSubstr("tree 3"), HasSubstr("lacks 'B' and adds 'G'")));
  EXPECT_THAT(error_of([] { distances(parse_trees("(a,b,Gorilla);(a,b,Gorila);"), "rf"); }),
              HasSubstr("if 'Gorila' is 'Gorilla'"));
}

}  // namespace
}  // namespace treeatlas::test::known_values_test
