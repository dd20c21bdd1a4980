#include "treeatlas/analysis/explore.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <functional>

#include "space/drivers.hpp"
#include "stats/k_medoids.hpp"
#include "support/trees.hpp"
#include "treeatlas/analysis/cluster.hpp"
#include "treeatlas/analysis/summarize.hpp"
#include "treeatlas/io/write_trees.hpp"
#include "treeatlas/points/points.hpp"

namespace treeatlas::test::explore_test {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(Explore, FindsPlantedGroupsOutliersAndTheirTrees) {
  const TreeSet trees =
      joined({similar_trees(60, 60, 1, 1), similar_trees(120, 60, 1, 2), random_trees(2, 60, 3)});
  const Exploration result = explore(trees);
  ASSERT_EQ(result.clusters.size(), 2U);
  EXPECT_THAT(result.outlying_trees(), ElementsAre(180, 181));
  EXPECT_EQ(result.clusters[1].trees, all_indices(60));
  TreeSet centres = similar_trees(1, 60, 0, 2);
  centres.add(result.clusters[0].consensus);
  centres.add(trees[result.clusters[0].medoid]);
  EXPECT_THAT(distances(centres, "rf"), Each(0));
  EXPECT_GT(result.cross_check->silhouette_of_clusters, 0.5);
  EXPECT_THAT(verdict(result).front(), HasSubstr("2 separate clusters"));
}

TEST(Explore, RandomTreesHaveNoStructure) {
  const Exploration result = explore(random_trees(200, 25, 4));
  EXPECT_EQ(result.structure.strength(), Strength::kNone);
  EXPECT_THAT(result.labels, Each(1));
  EXPECT_FALSE(result.map.trustworthy_dimensions());
}

TEST(Explore, TwoTopologiesLieOnAnExactLine) {
  const Exploration result = explore(fixture({"child_order.nwk"}), {.metric = {"rf"}});
  EXPECT_THAT(result.counts, ElementsAre(3, 2));
  EXPECT_EQ(result.clusters.at(0).medoid, 0U);
  EXPECT_EQ(result.map.trustworthy_dimensions(), 1U);
  EXPECT_NEAR(result.map.in(2).axes(0, 0) - result.map.in(2).axes(0, 1), 2, 1e-12);
}

TEST(Explore, TinyInputsGetAPlainVerdict) {
  for (const char* const text :
       {"(a,b);(b,a);", "(a,b,c);(a,(b,c));", "((a,b),c,d);((b,a),d,c);"}) {
    EXPECT_THAT(verdict(explore(parse_trees(text))), Contains(HasSubstr("same topology"))) << text;
  }
  const Exploration triangle = explore(parse_trees("((a,b),c,d);((a,c),b,d);((a,d),b,c);"));
  EXPECT_THAT(verdict(triangle), Contains(HasSubstr("too few")));
  EXPECT_EQ(triangle.map.scores.at(1).trustworthiness, 1);
}

/// The trees with only the taxa `first` to `last`.
TreeSet pruned(const TreeSet& trees, TaxonId first, TaxonId last) {
  std::vector<TaxonId> renamed = all_indices(trees.taxa().size());
  std::ranges::replace_if(
      renamed, [&](TaxonId taxon) { return taxon < first || taxon > last; }, kNone);
  return transformed(trees, [&](const Tree& tree) { return relabelled(tree, renamed); });
}

TEST(Explore, ComparesIncompleteTreesOnSharedTaxaByItself) {
  const Exploration result = explore(joined({similar_trees(80, 50, 1, 1, {.missing = 0.1}),
                                             similar_trees(50, 50, 1, 2, {.missing = 0.1})}));
  EXPECT_TRUE(result.options.metric.options.shared_taxa && result.options.metric.options.normalize);
  ASSERT_EQ(result.clusters.size(), 2U);
  EXPECT_EQ(result.clusters[0].trees.size() + result.clusters[1].trees.size() +
                result.outlying_trees().size(),
            130U);
  EXPECT_LT(result.clusters[0].trees.back(), 80U);
  EXPECT_GE(result.clusters[1].trees.front(), 80U);
  EXPECT_EQ(result.clusters[0].consensus.leaf_count(), 50U);
  EXPECT_THAT(details(result), Contains(HasSubstr("Most often missing")));
  EXPECT_THAT(details(result), Contains("Every pair shares enough taxa to be compared."));
  EXPECT_TRUE(result.missing->axes.empty());
}

TEST(Explore, SaysWhatItDidWithPairsThatShareTooLittle) {
  const TreeSet all = random_trees(30, 20, 5);
  const TreeSet one = random_trees(1, 20, 6);
  const Exploration result = explore(
      joined({pruned(one, 0, 2), all, pruned(one, 0, 9), pruned(one, 8, 19), pruned(one, 0, 2)}));
  EXPECT_THAT(result.missing->left_out, ElementsAre(0, 33));
  EXPECT_EQ(result.label_of_tree(0), kNone);
  EXPECT_EQ(result.missing->estimated_pairs, 1U);
  EXPECT_THAT(details(result), Contains(AllOf(HasSubstr("Left out 2 trees"),
                                              HasSubstr("For 1 pair"), HasSubstr("estimate"))));
  EXPECT_THAT(error_of([] { explore(parse_trees("((a,b),c,d);((e,f),g,h);")); }),
              HasSubstr("shares under 4 taxa"));
}

/// Each tree loses one leaf, and a different one from the tree before it.
TreeSet less_one_leaf(const TreeSet& trees) {
  TaxonId next = 0;
  return transformed(trees, [&](const Tree& tree) {
    std::vector<TaxonId> renamed = all_indices(tree.leaf_count());
    renamed[next++ % renamed.size()] = kNone;
    return relabelled(tree, renamed);
  });
}

TEST(Explore, TreesThatAgreeOnFewTaxaByChanceAreSeldomClusters) {
  const MetricChoice cid{"cid"};
  // By explore, cluster and summarize.
  std::array<int, 3> mistakes{};
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    const TreeSet trees = less_one_leaf(random_trees(30, 6, seed));
    const Exploration result = explore(trees, {.metric = cid});
    EXPECT_GT(result.structure.search.silhouette(), 0.5);
    const std::array finds{
        result.clusters.size() > 1,
        cluster(points_of(trees, cid), {.ks = {}}).strength() >= Strength::kReasonable,
        !summarize(trees, {}).modes.empty()};
    std::ranges::transform(mistakes, finds, mistakes.begin(), std::plus());
    if (finds[0]) continue;
    EXPECT_THAT(details(result), Contains(HasSubstr("can divide as well by chance")));
  }
  EXPECT_THAT(mistakes, Each(::testing::Le(1)));
}

TEST(Explore, TheSecondMetricRaisesNoAlarmByItself) {
  const Exploration result = explore(random_trees(300, 5, 1), {.metric = {"bhv"}});
  EXPECT_FALSE(result.structure.has_clusters());
  EXPECT_FALSE(result.cross_check);
}

TEST(Explore, TrueGroupsOnFewTaxaBeatChance) {
  const TreeSet trees =
      less_one_leaf(joined({similar_trees(16, 8, 0, 1), similar_trees(16, 8, 0, 2)}));
  const Exploration result = explore(trees);
  ASSERT_EQ(result.clusters.size(), 2U);
  EXPECT_EQ(result.clusters[0].trees.size(), 16U);
  EXPECT_EQ(cluster(points_of(trees, {}), {.ks = {2}}).strength(), Strength::kStrong);
  EXPECT_EQ(summarize(trees, {}).modes.size(), 2U);
}

TEST(Explore, WarnsWhenAnAxisTracksMissingness) {
  const Exploration result =
      explore(joined({similar_trees(40, 30, 2, 1), pruned(similar_trees(40, 30, 2, 2), 0, 19)}));
  ASSERT_EQ(result.missing->axes.size(), 1U);
  EXPECT_THAT(details(result), Contains(HasSubstr("axis 1 tracks how many taxa are missing")));

  const Exploration swapped = explore(joined(
      {pruned(similar_trees(40, 30, 2, 1), 1, 29), pruned(similar_trees(40, 30, 2, 2), 0, 28)}));
  EXPECT_THAT(details(swapped), Contains(HasSubstr("axis 1 tracks whether t")));
}

TEST(Explore, KeepsEveryTreeApartUnderAMetricOfLengths) {
  const Exploration result = explore(similar_trees(20, 8, 0, 1), {.metric = {"kf"}});
  EXPECT_EQ(result.counts.size(), 20U);
  EXPECT_EQ(result.unique_topologies, 1U);
}

/// Values from R's cmdscale and cluster::pam, and TreeDist's MappingQuality.
struct Reference {
  std::array<double, 3> eigenvalues;
  /// In 2, 5 and 12 dimensions.
  std::array<MapQuality, 3> quality;
  /// For k = 2 and 5.
  std::array<double, 2> costs;
  std::array<double, 2> silhouettes;
};

void expect_reference(const Exploration& result, const Reference& reference) {
  const std::array<std::size_t, 3> dimensions{2, 5, 12};
  for (std::size_t i = 0; i < 3; ++i) {
    const MapQuality& found = result.map.scores.at(dimensions[i] - 1);
    EXPECT_NEAR(result.map.in(2).eigenvalues[i], reference.eigenvalues[i], 1e-5);
    // The reference breaks ties among distances by their rounding errors.
    EXPECT_NEAR(found.trustworthiness, reference.quality[i].trustworthiness, 1e-4);
    EXPECT_NEAR(found.continuity, reference.quality[i].continuity, 1e-4);
    EXPECT_NEAR(found.correlation, reference.quality[i].correlation, 1e-6);
  }
  const Matrix distances =
      square_matrix(*measure(result.trees.subset(result.points.first_tree), "cid"));
  const std::vector<Medoids> found = k_medoids(distances, std::vector<std::size_t>{2, 5});
  for (std::size_t i = 0; i < 2; ++i) {
    // PAM stops at a local optimum: ours is either the same one or a better one.
    if (found[i].cost < reference.costs[i] - 1e-5) continue;
    EXPECT_NEAR(found[i].cost, reference.costs[i], 1e-5);
    EXPECT_NEAR(mean_silhouettes(distances, {&found[i].labels, 1})[0], reference.silhouettes[i],
                1e-6);
  }
}

TEST(PublicData, TheSongMapsBetterTheReferenceStresses) {
  const auto path = public_data("sets/genetrees_song_mammals.tre");
  if (!path) GTEST_SKIP() << "the public data are not here";
  const Points points = points_of(read_trees(std::vector{*path}), {});
  EXPECT_LT(embed(points.distances, {MapMethod::kSammon}, false).front().stress, 0.254794);
  EXPECT_LT(embed(points.distances, {MapMethod::kKruskal}, false).front().stress, 0.214298);
}

TEST(PublicData, TheFungusRunsHaveStrongClusters) {
  const auto first = public_data("sets/mrbayes_fungus.run1.t");
  const auto second = public_data("sets/mrbayes_fungus.run2.t");
  if (!first || !second) GTEST_SKIP() << "the public data are not here";
  const Exploration result =
      explore(read_trees(std::vector{*first, *second}, {.burnin = {Burnin::Unit::kCustomary}}));
  EXPECT_EQ(result.trees.size(), 1502U);
  EXPECT_EQ(result.counts.size(), 516U);
  EXPECT_EQ(result.structure.strength(), Strength::kStrong);
  EXPECT_EQ(result.map.trustworthy_dimensions(), 2U);
  EXPECT_THAT(verdict(result), Contains(HasSubstr("has not converged")));
  expect_reference(result, {{30519.598151, 21194.808529, 9388.554734},
                            {{{0.956629, 0.971106, 0.883682},
                              {0.977161, 0.963155, 0.996585},
                              {0.981057, 0.976632, 0.997461}}},
                            {4118.36385, 1245.954454},
                            {0.396291, 0.781202}});
}

TEST(PublicData, TheMammalGeneTreesHaveNoClustersAndNoMap) {
  const auto path = public_data("sets/genetrees_song_mammals.tre");
  if (!path) GTEST_SKIP() << "the public data are not here";
  const Exploration result = explore(read_trees(std::vector{*path}));
  EXPECT_EQ(result.counts.size(), 417U);
  EXPECT_EQ(result.structure.strength(), Strength::kNone);
  EXPECT_FALSE(result.map.trustworthy_dimensions());
  expect_reference(result, {{1367.749423, 1232.190600, 1053.342435},
                            {{{0.647536, 0.803719, 0.635864},
                              {0.820539, 0.906204, 0.755587},
                              {0.919712, 0.966082, 0.910261}}},
                            {2439.16008, 2273.936517},
                            {0.046518, 0.018439}});
}

std::vector<Index> planted_truth() {
  std::vector<Index> truth(240, 1);
  truth.resize(390, 2);
  truth.resize(400, 0);
  return truth;
}

TEST(PublicData, ThePlantedGenesWithMissingTaxaGiveTheTreesThatMadeThem) {
  const auto path = public_data("planted/genes400.nwk");
  if (!path) GTEST_SKIP() << "the public data are not here";
  const Exploration result = explore(read_trees(std::vector{*path}));
  EXPECT_EQ(result.labels, planted_truth());
  std::string text;
  write_newick(consensus_trees(result), [&](std::string_view piece) { text += piece; });
  write_newick(read_trees(std::vector{*public_data("planted/genes400.generating.nwk")}),
               [&](std::string_view piece) { text += piece; });
  EXPECT_THAT(distances(parse_trees(text), "rf"), ElementsAre(26, 0, 26, 26, 0, 26));
}

TEST(PublicData, ThePlantedGenesGiveExactlyTheirGroupsAndOutliers) {
  const auto path = public_data("planted/genes400.full.nwk");
  if (!path) GTEST_SKIP() << "the public data are not here";
  const std::vector<Index> truth = planted_truth();
  const TreeSet trees = read_trees(std::vector{*path});
  EXPECT_EQ(explore(trees).labels, truth);
  const Exploration normalised = explore(trees, {.metric = {.options = {.normalize = true}}});
  EXPECT_EQ(normalised.labels, truth);
  EXPECT_NEAR(normalised.structure.silhouette, 0.632204, 1e-6);
}

}  // namespace
}  // namespace treeatlas::test::explore_test
