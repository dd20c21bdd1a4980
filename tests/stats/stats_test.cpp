#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "naive/stats.hpp"
#include "numeric/simd.hpp"
#include "stats/graph.hpp"
#include "stats/hierarchical.hpp"
#include "stats/k_medoids.hpp"
#include "stats/pcoa.hpp"
#include "treeatlas/stats/clustering.hpp"

namespace treeatlas::stats_test {
namespace {

/// Points in the unit cube, an axis to a row.
Matrix cloud(std::size_t points, std::size_t dimensions, std::uint64_t seed) {
  RandomStream random(seed, 0);
  Matrix axes(dimensions, points);
  for (double& value : axes.values()) value = random.uniform();
  return axes;
}

/// Distances among clouds of these sizes, 20 apart along a line.
Matrix far_groups(const std::vector<std::size_t>& sizes) {
  Matrix axes = cloud(std::reduce(sizes.begin(), sizes.end()), 4, 1);
  std::size_t point = 0;
  for (std::size_t group = 0; group < sizes.size(); ++group) {
    for (std::size_t i = 0; i < sizes[group]; ++i)
      axes(0, point++) += 20 * static_cast<double>(group);
  }
  return naive::euclidean(axes, 4);
}

std::vector<std::size_t> ones(std::size_t count) {
  std::vector<std::size_t> counts(count, 1);
  return counts;
}

TEST(KMedoids, NoSwapImprovesTheResult) {
  const Matrix distances = naive::euclidean(cloud(61, 3, 1), 3);
  for_each_simd_target([&](std::string_view) {
    for (const Medoids& found : k_medoids(distances, std::vector<std::size_t>{1, 2, 5, 9})) {
      EXPECT_NEAR(found.cost, naive::medoid_cost(distances, found.medoids), 1e-9);
      for (std::size_t swap = 0; swap < found.medoids.size() * distances.rows(); ++swap) {
        std::vector<Index> other = found.medoids;
        other[swap / distances.rows()] = static_cast<Index>(swap % distances.rows());
        EXPECT_GE(naive::medoid_cost(distances, other), found.cost - 1e-9);
      }
    }
  });
}

TEST(KMedoids, CoincidentPointsStillGiveKClusters) {
  const Medoids found = k_medoids(Matrix(6, 6), std::vector<std::size_t>{3}).front();
  EXPECT_EQ(cluster_sizes(in_order_of_appearance(found.labels)).size(), 3U);
  EXPECT_EQ(found.cost, 0);
}

TEST(Minimax, MatchesTheDefinitionAtEveryK) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    Matrix distances = naive::euclidean(cloud(40, 3, seed), 3);
    for (double& value : distances.values()) value = seed % 2 == 0 ? value : std::ceil(2 * value);
    const std::vector<Merge> merges = minimax_linkage(distances);
    // Two merges about one centre can tie, so each step is checked and not the whole hierarchy.
    for (std::size_t step = 0; step < merges.size(); ++step) {
      const Labels before = cut_hierarchy(merges, 40 - step);
      const auto [first, second, height] = merges[step];
      EXPECT_EQ(height, naive::radius_of_union(distances, before, before[first], before[second]));
      EXPECT_EQ(height, naive::lowest_minimax_merge(distances, before));
    }
  }
}

TEST(Minimax, EndsWhenEveryDistanceIsTied) {
  Matrix distances(30, 30, 1);
  for (std::size_t i = 0; i < 30; ++i) distances(i, i) = 0;
  EXPECT_EQ(cluster_sizes(cut_hierarchy(minimax_linkage(distances), 4)).size(), 4U);
}

TEST(Silhouette, MatchesTheDefinition) {
  const Matrix distances = naive::euclidean(cloud(300, 3, 2), 3);
  RandomStream random(3, 0);
  std::vector<Labels> clusterings(2, Labels(300));
  for (Index& label : clusterings[0]) label = static_cast<Index>(random.below(4));
  clusterings[1][7] = 1;
  const std::vector<double> found = mean_silhouettes(distances, clusterings);
  for (std::size_t i = 0; i < 2; ++i)
    EXPECT_NEAR(found[i], naive::mean_silhouette(distances, clusterings[i]), 1e-12);
}

TEST(VariationOfInformation, IsInBits) {
  EXPECT_EQ(variation_of_information(Labels{0, 0, 1, 1}, Labels{1, 1, 0, 0}), 0);
  EXPECT_EQ(variation_of_information(Labels{0, 0, 1, 1}, Labels{0, 1, 0, 1}), 2);
  EXPECT_EQ(variation_of_information(Labels{0, 0, 1, 1}, Labels{0, 0, 0, 0}), 1);
}

TEST(ClusterSearch, FindsPlantedGroupsAndInventsNone) {
  const ClusterSearch planted = search_clusters(far_groups({50, 30, 10}), ones(90), 1);
  EXPECT_EQ(planted.best_k(), 3U);
  EXPECT_EQ(strength_of(planted.silhouette()), Strength::kStrong);
  EXPECT_FALSE(search_clusters(far_groups({200}), ones(200), 1).silhouette() >
               kReasonableSilhouette);
  EXPECT_TRUE(search_clusters(far_groups({2, 3}), ones(5), 1).trials.empty());
}

TEST(ClusterSearch, OneFarPointIsNoClusterUnlessManyTreesShareIt) {
  const Matrix distances = far_groups({99, 1});
  std::vector<std::size_t> counts = ones(100);
  EXPECT_FALSE(search_clusters(distances, counts, 1).silhouette() > kReasonableSilhouette);
  EXPECT_TRUE(find_outliers(distances, counts).is_outlier.back());
  counts.back() = 40;
  EXPECT_TRUE(search_clusters(distances, counts, 1).silhouette() > kReasonableSilhouette);
  EXPECT_FALSE(find_outliers(distances, counts).is_outlier.back());
}

TEST(Outliers, AreLonePointsAndNotSmallTightGroups) {
  std::vector<bool> expected(207);
  expected[205] = expected[206] = true;
  EXPECT_EQ(find_outliers(far_groups({200, 5, 2}), ones(207)).is_outlier, expected);
}

TEST(Outliers, ASlightlyLargerGapAmongEqualOnesMeansNothing) {
  Matrix distances(50, 50, 1);
  for (std::size_t i = 0; i < 50; ++i) distances(0, i) = distances(i, 0) = 1.2;
  for (std::size_t i = 0; i < 50; ++i) distances(i, i) = 0;
  EXPECT_EQ(find_outliers(distances, ones(50)).is_outlier, std::vector(50, false));
}

TEST(Pcoa, RecoversEuclideanPointsInTheirOwnDimensions) {
  for (const std::size_t points : {5, 60, 400}) {
    const Matrix distances = naive::euclidean(cloud(points, 3, 4), 3);
    for_each_simd_target([&](std::string_view) {
      const Embedding map = pcoa(distances, 12);
      ASSERT_EQ(map.axes.rows(), 3U);
      const Matrix mapped = naive::euclidean(map.axes, 3);
      for (std::size_t i = 0; i < points * points; ++i)
        ASSERT_NEAR(mapped.values()[i], distances.values()[i], 1e-8);
      EXPECT_GE(std::ranges::max(map.axes.row(0)), -std::ranges::min(map.axes.row(0)));
    });
  }
}

TEST(Pcoa, FindsRepeatedEigenvalues) {
  // The corners of an 8-cube have 8 equal axes, and equidistant points as many as are asked for.
  Matrix corners(8, 256);
  for (std::size_t i = 0; i < corners.values().size(); ++i)
    corners.values()[i] = static_cast<double>(i % 256 >> (i / 256) & 1U);
  const Embedding cube = pcoa(naive::euclidean(corners, 8), 12);
  ASSERT_EQ(cube.eigenvalues.size(), 8U);
  for (const double value : cube.eigenvalues) EXPECT_NEAR(value, 64, 1e-7);

  Matrix simplex(300, 300, 1);
  for (std::size_t i = 0; i < 300; ++i) simplex(i, i) = 0;
  const Embedding map = pcoa(simplex, 12);
  ASSERT_EQ(map.eigenvalues.size(), 12U);
  for (const double value : map.eigenvalues) EXPECT_NEAR(value, 0.5, 1e-7);
}

TEST(MapQuality, MatchesTheDefinition) {
  for (const std::size_t points : {7, 20, 150}) {
    const Matrix axes = cloud(points, 5, 5);
    Matrix distances = naive::euclidean(axes, 5);
    for (double& value : distances.values()) value = std::round(value * 16);  // makes ties
    for_each_simd_target([&](std::string_view) {
      const std::vector<MapQuality> found = map_quality(distances, axes);
      for (std::size_t d = 1; d <= 5; ++d) {
        const MapQuality expected = naive::map_quality(distances, naive::euclidean(axes, d),
                                                       std::min<std::size_t>(10, (points - 1) / 2));
        EXPECT_NEAR(found[d - 1].trustworthiness, expected.trustworthiness, 1e-12);
        EXPECT_NEAR(found[d - 1].continuity, expected.continuity, 1e-12);
        EXPECT_NEAR(found[d - 1].correlation, expected.correlation, 1e-7);
      }
    });
  }
}

TEST(SpanningTree, IsAsShortAsKruskals) {
  const Matrix distances = naive::euclidean(cloud(80, 3, 6), 3);
  const std::vector<Index> neighbour = minimum_spanning_tree(distances);
  EXPECT_EQ(neighbour[0], kNone);
  double length = 0;
  for (std::size_t i = 1; i < neighbour.size(); ++i) length += distances(i, neighbour[i]);
  EXPECT_NEAR(length, naive::spanning_tree_length(distances), 1e-12);
}

}  // namespace
}  // namespace treeatlas::stats_test
