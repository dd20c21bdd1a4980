// The large-sample route, against the exact one and planted structure.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "metrics/cost.hpp"
#include "points/estimated_distances.hpp"
#include "points/measure.hpp"
#include "stats/descriptive.hpp"
#include "support/trees.hpp"
#include "treeatlas/analysis/classify.hpp"
#include "treeatlas/analysis/cluster.hpp"
#include "treeatlas/analysis/compare.hpp"
#include "treeatlas/analysis/explore.hpp"
#include "treeatlas/analysis/map.hpp"
#include "treeatlas/analysis/summarize.hpp"
#include "treeatlas/io/write_trees.hpp"
#include "treeatlas/points/points.hpp"
#include "treeatlas/present/json.hpp"

namespace treeatlas::test::large_test {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

const SampleOptions kHundred{.size = 100};

TreeSet three_groups(Shape shape = {}) {
  return joined({similar_trees(200, 60, 1, 1, shape), similar_trees(130, 60, 1, 2, shape),
                 similar_trees(70, 60, 1, 3, shape), random_trees(3, 60, 4)});
}

/// A table of groups of similar trees of these sizes, with ten trees to a patient.
TreeSet cohort_of(const std::vector<std::size_t>& sizes) {
  std::string table = "name\ttree\tkind\tpatient\n";
  for (std::size_t kind = 0; kind < sizes.size(); ++kind) {
    const TreeSet trees = similar_trees(sizes[kind], 20, 2, kind + 1);
    for (std::size_t i = 0; i < trees.size(); ++i) {
      table += fmt::format("{0}.{1}\t{2}\t{0}\tp{0}_{3}\n", kind, i,
                           to_newick(trees[i], trees.taxa()), i / 10);
    }
  }
  return parse_trees(table);
}

TEST(LargeExplore, AgreesWithTheExactRoute) {
  const TreeSet trees = three_groups();
  const Exploration exact = explore(trees);
  const Exploration large = explore(trees, {.sample = kHundred});
  ASSERT_FALSE(exact.sampling);
  ASSERT_EQ(large.compared(), 100U);
  ASSERT_EQ(large.clusters.size(), 3U);
  EXPECT_EQ(large.labels, exact.labels);
  EXPECT_THAT(large.outlying_trees(), ElementsAre(400, 401, 402));
  EXPECT_NEAR(large.structure.search.silhouette(), exact.structure.search.silhouette(),
              3 * large.silhouette_error);
  EXPECT_LT(large.silhouette_error, 0.02);
  const auto flat = [](const Exploration& result) {
    return mapped_distances(result.map.in(2).axes, 2, all_indices(result.counts.size()));
  };
  EXPECT_GT(correlation(flat(large).values(), flat(exact).values()), 0.99);
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_EQ(to_newick(large.clusters[i].consensus, trees.taxa()),
              to_newick(exact.clusters[i].consensus, trees.taxa()));
  }
  EXPECT_THAT(verdict(large), Contains(HasSubstr("estimated from 100 of the")));
}

TEST(LargeExplore, IsTheSameOnAnyNumberOfThreads) {
  const auto run = [](unsigned threads) {
    const Exploration result = explore(three_groups(), {.sample = kHundred}, {.threads = threads});
    return to_json(result, {}) + to_json(tables(result));
  };
  EXPECT_EQ(run(1), run(3));
}

TEST(LargeExplore, PlacesEveryTreeInItsClusterOnAFittedMap) {
  const Exploration result =
      explore(three_groups(), {.map = MapMethod::kSammon, .sample = {.size = 60}});
  const Matrix flat = mapped_distances(result.map.in(2).axes, 2, all_indices(result.counts.size()));
  for (Index tree = 0; tree < 400; ++tree) {
    const Cluster& nearest = *std::ranges::min_element(result.clusters, {}, [&](const Cluster& c) {
      return flat(result.points.of_tree[tree], result.points.of_tree[c.medoid]);
    });
    EXPECT_EQ(result.label_of_tree(nearest.medoid), result.label_of_tree(tree)) << tree;
  }
}

TEST(LargeExplore, KeepsAStuckTopologyAndShowsARareGroup) {
  // One point of hundreds has a fifth of the trees, and a group of three is too rare to sample.
  const Exploration result =
      explore(joined({similar_trees(600, 60, 1, 1), similar_trees(150, 60, 0, 2),
                      similar_trees(3, 60, 2, 3)}),
              {.sample = {.size = 50}});
  ASSERT_EQ(result.clusters.size(), 2U);
  EXPECT_EQ(result.clusters[1].trees.size(), 150U);
  EXPECT_DOUBLE_EQ(result.clusters[1].share, 150.0 / 753);
  EXPECT_THAT(result.outlying_trees(), ElementsAre(750, 751, 752));
}

TEST(LargeExplore, NamesAGroupBetweenOutliersAndClusters) {
  const Exploration result =
      explore(joined({similar_trees(18, 80, 2, 2), similar_trees(1200, 80, 2, 1)}),
              {.metric = {"quartet"}, .sample = {.size = 700, .most_seconds = 0.4}});
  EXPECT_EQ(result.clusters.size(), 1U);
  EXPECT_THAT(verdict(result),
              Contains(ContainsRegex("About 1. distinct trees like tree . stand apart")));
}

TEST(LargeExplore, LeavesOutOnlyTreesThatShareTooFewTaxa) {
  TreeSet trees = joined({similar_trees(90, 40, 1, 1, {.missing = 0.1}),
                          similar_trees(60, 40, 1, 2, {.missing = 0.1}), random_trees(1, 40, 3)});
  for (TaxonId first = 0; first < 12; ++first) {
    std::vector<TaxonId> renamed(40, kNone);
    for (TaxonId taxon = first; taxon < first + 3; ++taxon) renamed[taxon] = taxon;
    trees.add(relabelled(trees[150], renamed));
  }
  const Exploration exact = explore(trees);
  const Exploration large = explore(trees, {.sample = kHundred});
  EXPECT_EQ(large.missing->left_out.size(), 12U);
  EXPECT_EQ(large.missing->left_out, exact.missing->left_out);
  EXPECT_EQ(large.labels, exact.labels);
  EXPECT_EQ(large.map.in(2).axes.cols(), large.counts.size());
}

TEST(LargeExplore, SwitchesAtTheBudgetUnlessToldNotTo) {
  const TreeSet trees = random_trees(400, 12, 1);
  const Context tight{.memory = 1e6};
  EXPECT_EQ(explore(trees, {}, tight).sampling->reason, Sampling::Reason::kMemory);
  EXPECT_THAT(error_of([&] { explore(trees, {.sample = {.exact = true}}, tight); }),
              AllOf(HasSubstr("needs 2.2 MB"), HasSubstr("--memory allows 1.0 MB")));
  EXPECT_THAT(error_of([&] { points_of(trees, {}, tight); }), HasSubstr("give SampleOptions"));
  EXPECT_THAT(error_of([&] { explore(trees, {.sample = {.size = 5}}); }), HasSubstr("at least 50"));
}

TEST(LargeExplore, PlacesByACheaperMetricWhenWorkIsShort) {
  const TreeSet trees = three_groups();
  const Exploration large = explore(trees, {.sample = {.most_seconds = 0.02}});
  EXPECT_EQ(large.sampling->reason, Sampling::Reason::kWork);
  EXPECT_NE(large.sampling->guide, "");
  EXPECT_EQ(large.labels, explore(trees).labels);
  EXPECT_THAT(details(large), Contains(HasSubstr("placed by its quicker")));
}

TEST(LargeExplore, SamplesOnlyTheCrossCheckIfOnlyThatIsLong) {
  const Exploration result =
      explore(joined({similar_trees(150, 80, 6, 1), similar_trees(150, 80, 6, 2)}),
              {.metric = {"rf"}, .sample = {.most_seconds = 0.1}});
  EXPECT_FALSE(result.sampling);
  ASSERT_TRUE(result.cross_check);
  EXPECT_EQ(result.cross_check->points.size(), 200U);
  EXPECT_THAT(details(result), Contains(HasSubstr("in a sample of 200")));
}

TEST(LargeExplore, SaysWhatAnotherSeedCanChange) {
  const auto last_lines = [](const TreeSet& trees, const char* metric) {
    return verdict(explore(trees, {.metric = {metric}, .sample = kHundred}));
  };
  const std::vector<std::string> diffuse = last_lines(random_trees(300, 20, 1), "cid");
  EXPECT_THAT(diffuse, Contains(HasSubstr("another --seed can change which trees are outliers.")));
  EXPECT_THAT(diffuse, Not(Contains(HasSubstr("close call"))));
  // One cloud that is stretched along a single edge has a high silhouette, and no gap.
  std::string cloud;
  for (int i = 1; i <= 300; ++i) cloud += fmt::format("((a:1,b:1):{},c:1,(d:1,(e:1,f:1):1):1);", i);
  EXPECT_THAT(last_lines(parse_trees(cloud), "kf"), Contains(HasSubstr("is a close call")));
}

TEST(LargeTrees, HaveEstimatedDistancesThatAreAsGoodAsTheySay) {
  const TreeSet trees = joined({similar_trees(20, 300, 3, 1), similar_trees(20, 300, 3, 2)});
  const Points exact = points_of(trees, {});
  Points points = find_points(trees, {}, Repeats::kMerged, {});
  points.sampling = Sampling{.taxa_measured = 120};
  points.prepare = prepare_estimates(points, 1, {});
  measure_sample(points, Incomparable::kRefuse, {});
  double squares = 0;
  for (std::size_t a = 0; a < points.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b)
      squares += std::pow(points.distances(a, b) / exact.distances(a, b) - 1, 2);
  }
  const double error =
      std::sqrt(2 * squares / static_cast<double>(points.size() * (points.size() - 1)));
  EXPECT_NEAR(points.sampling->distance_error, error, error / 2);
  EXPECT_GT(correlation(points.distances.values(), exact.distances.values()), 0.99);
}

TEST(LargeTrees, AreAllComparedByEstimatesWhenFewCouldBeExactly) {
  const TreeSet trees = joined({similar_trees(220, 500, 8, 1), similar_trees(40, 500, 8, 2)});
  const double seconds = seconds_per_pair(trees, "cid", {}) * 260 * 260 / 2;
  const Points points = points_of(trees, {}, {.most_seconds = 0.65 * seconds}, 1);
  ASSERT_TRUE(points.sampling);
  EXPECT_EQ(points.sample.size(), points.size());
  EXPECT_THAT(cluster(points, {}).caveats, Contains(HasSubstr("each distance is an estimate")));
}

TEST(LargeCluster, LabelsEveryTreeAsTheExactRouteDoes) {
  const TreeSet trees = joined(
      {similar_trees(200, 40, 1, 1), similar_trees(130, 40, 1, 2), similar_trees(70, 40, 1, 3)});
  const Points all = points_of(trees, {});
  const Points some = points_of(trees, {}, kHundred, 1);
  for (const auto& methods : {std::vector<ClusterMethod>(), {ClusterMethod::kKMeans}}) {
    const auto labels = [&](const Clustering& found) {
      const auto& cells = std::get<Table::Numbers>(found.labels.columns()[1].cells);
      return in_order_of_appearance(Labels(cells.begin(), cells.end()));
    };
    const Clustering large = cluster(some, {.methods = methods, .ks = {3}});
    EXPECT_EQ(labels(large), labels(cluster(all, {.methods = methods, .ks = {3}})));
    EXPECT_THAT(large.caveats, Contains(HasSubstr("estimated from 100 of the")));
  }
}

TEST(LargeMap, PlacesEveryTreeAsTheExactRouteDoes) {
  const TreeSet trees = three_groups();
  const auto flat = [](const Mapping& found) {
    const Matrix& axes = found.map.in(2).axes;
    return mapped_distances(axes, 2, all_indices(axes.cols()));
  };
  for (const MapMethod method : {MapMethod::kPcoa, MapMethod::kSammon}) {
    const MapOptions options{.request = {.method = method}, .in_full = false};
    const Mapping large = map_points(points_of(trees, {}, kHundred, 1), options);
    const Mapping exact = map_points(points_of(trees, {}), options);
    EXPECT_EQ(large.coordinates.rows(), trees.size());
    EXPECT_GT(correlation(flat(large).values(), flat(exact).values()), 0.95);
    EXPECT_THAT(large.caveats, Contains(HasSubstr("estimated from 100 of the")));
  }
}

TEST(LargeMedoid, HasItsTrueVarianceWhichIsNearTheLeast) {
  const TreeSet trees = similar_trees(500, 30, 4, 1);
  const Summary exact = summarize(trees, {.method = SummaryMethod::kMedoid});
  const Summary large = summarize(trees, {.method = SummaryMethod::kMedoid, .sample = kHundred});
  const Points all = points_of(trees, {});
  const auto tree = static_cast<std::size_t>(std::stoi(large.tree.info(0).name) - 1);
  double variance = 0;
  for (const Index point : all.distinct.of_tree)
    variance += std::pow(all.distances(all.distinct.of_tree[tree], point), 2) / 500;
  EXPECT_NEAR(large.variance, variance, 1e-9);
  EXPECT_NEAR(large.variance, exact.variance, exact.variance / 100);
  EXPECT_THAT(large.caveats, Contains(HasSubstr("the medoid is an estimate")));
}

TEST(Cost, KeepsThousandsOfMiddlingTreesExactButNotOfLargeDiffuseOnes) {
  const auto seconds = [](const TreeSet& like, double trees) {
    return seconds_per_pair(like, "cid", {}) * trees * trees / 2;
  };
  EXPECT_LT(seconds(random_trees(10, 150, 1), 4000), 900);
  EXPECT_GT(seconds(random_trees(10, 1000, 1), 1000), 900);
  EXPECT_LT(seconds(similar_trees(10, 1000, 1, 1), 1000), 900);
}

TEST(LargeCompare, EstimatesVariancesAndKeepsASmallGroup) {
  const TreeSet trees = cohort_of({400, 200, 10});
  CompareOptions options{.cohort = {.by = "kind"}, .bootstrap = {.replicates = 20}};
  const Comparison exact = compare(trees, options);
  options.sample = kHundred;
  const Comparison large = compare(trees, options);
  EXPECT_EQ(large.tests.location.p_value, 0.001);
  EXPECT_EQ(large.groups[2].sampled, 8);
  for (const std::size_t i : {0, 1}) {
    EXPECT_EQ(large.groups[i].trees, exact.groups[i].trees);
    EXPECT_NEAR(large.groups[i].variance, exact.groups[i].variance,
                3 * large.groups[i].variance_error);
    EXPECT_LT(large.groups[i].variance_error, large.groups[i].variance / 3);
  }
  ASSERT_EQ(large.view.trees.size(), 610U);
  EXPECT_GT(
      std::abs(correlation(large.view.map->in(2).axes.row(0), exact.view.map->in(2).axes.row(0))),
      0.99);
  EXPECT_EQ(large.clades.group_sizes, exact.clades.group_sizes);
}

TEST(LargeCompare, SamplesEveryUnitThatItCan) {
  const Comparison result =
      compare(cohort_of({200, 200}), {.cohort = {.by = "kind", .unit = "patient"},
                                      .bootstrap = {.replicates = 2},
                                      .sample = kHundred});
  const Labels units = pick(result.cohort.units, result.sampling->points);
  EXPECT_EQ(std::set(units.begin(), units.end()).size(), 40U);
  EXPECT_LE(units.size(), 100U);
}

TEST(LargeClassify, StreamsTheSameVotesAsTheMatrixGives) {
  const TreeSet trees = cohort_of({150, 150, 100});
  const ClassifyOptions options{.cohort = {.by = "kind", .unit = "patient"}, .folds = 4};
  const Classification exact = classify(trees, 380, options);
  const Classification large = classify(trees, 380, options, {.memory = 1e6});
  ASSERT_TRUE(large.sampling && !exact.sampling);
  EXPECT_EQ(large.voters, 380U);
  EXPECT_EQ(to_json(tables(large)), to_json(tables(exact)));
}

TEST(LargeClassify, NamesEveryTreeByASampleOfVoters) {
  const Classification result = classify(
      cohort_of({300, 200}), 480, {.cohort = {.by = "kind"}, .draw = true, .sample = kHundred});
  EXPECT_NEAR(static_cast<double>(result.voters), 100, 1);
  EXPECT_EQ(result.held_out.size(), 480U);
  EXPECT_EQ(result.view.trees.size(), 480U);
  EXPECT_GT(result.accuracy, 0.98);
  EXPECT_EQ(std::ranges::count(result.predictions, 1U, &Vote::label), 20);
  EXPECT_THAT(verdict(result), Contains(HasSubstr("neighbours are sought among")));
}

TEST(LargeClassify, MeasuresOnlyAShortlistWhenWorkIsShort) {
  const Classification result = classify(
      cohort_of({300, 200}), 480, {.cohort = {.by = "kind"}, .sample = {.most_seconds = 0.05}});
  EXPECT_EQ(result.guide, "rf");
  EXPECT_EQ(result.voters, 480U);
  EXPECT_EQ(result.accuracy, 1);
  EXPECT_EQ(std::ranges::count(result.predictions, 1U, &Vote::label), 20);
  EXPECT_THAT(verdict(result), Contains(HasSubstr("nearest under rf")));
}

}  // namespace
}  // namespace treeatlas::test::large_test
