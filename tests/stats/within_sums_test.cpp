#include "stats/within_sums.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "naive/stats.hpp"
#include "numeric/simd.hpp"
#include "treeatlas/base/random.hpp"

namespace treeatlas::within_sums_test {
namespace {

void expect_definition(const Matrix& distances, std::span<const Labels> labellings,
                       std::size_t groups) {
  const WithinSums found(distances, labellings, groups);
  for (std::size_t i = 0; i < labellings.size(); ++i) {
    const Labels& labels = labellings[i];
    std::vector<double> excess(groups);
    for (std::size_t point = 0; point < labels.size(); ++point) {
      double squares = 0;
      excess[labels[point]] += found.sums(i, point);
      for (std::size_t other = 0; other < labels.size(); ++other) {
        if (labels[other] != labels[point]) continue;
        excess[labels[point]] -= distances(point, other);
        squares += distances(point, other) * distances(point, other);
      }
      ASSERT_NEAR(found.squares(i, point), squares, 1e-11);
    }
    for (const double each : excess) ASSERT_NEAR(each, 0, 1e-9);
  }
}

TEST(WithinSums, MatchTheDefinitionForFewGroupsAndMany) {
  RandomStream random(1, 0);
  for (const std::size_t points : {4, 16, 18, 37, 72}) {
    Matrix axes(3, points);
    for (double& value : axes.values()) value = random.uniform();
    const Matrix distances = naive::euclidean(axes, 3);
    for (std::size_t groups = 2; groups < 9; ++groups) {
      std::vector<Labels> labellings(3, Labels(points));
      for (Labels& labels : labellings) {
        for (Index& label : labels) label = static_cast<Index>(random.below(groups));
      }
      for_each_simd_target(
          [&](std::string_view) { expect_definition(distances, labellings, groups); });
    }
  }
}

TEST(WithinSums, OfEqualPointsAreExactlyZero) {
  Matrix axes(1, 90);
  Labels labels(90);
  for (Index point = 0; point < 90; ++point) axes(0, point) = 0.37 * (labels[point] = point % 3);
  const WithinSums found(naive::euclidean(axes, 1), std::span(&labels, 1), 3);
  EXPECT_EQ(found.squares, Matrix(1, 90));
  EXPECT_EQ(found.sums, Matrix(1, 90));
}

}  // namespace
}  // namespace treeatlas::within_sums_test
