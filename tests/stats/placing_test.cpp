#include "stats/placing.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <boost/random/normal_distribution.hpp>
#include <cmath>

#include "space/drivers.hpp"
#include "stats/descriptive.hpp"
#include "stats/pcoa.hpp"
#include "treeatlas/stats/clustering.hpp"

namespace treeatlas::test::placing_test {
namespace {

/// Two clouds in three dimensions, of which every fifth point is sampled.
class TwoClouds : public ::testing::Test {
 protected:
  static constexpr std::size_t kPoints = 1000;

  TwoClouds() {
    RandomStream random(1, 0);
    Matrix axes(3, kPoints);
    for (double& value : axes.values()) value = boost::random::normal_distribution<>()(random);
    for (std::size_t i = 0; i < kPoints; i += 2) axes(0, i) += 20;
    axes(1, 7) = 30;
    all = mapped_distances(axes, 3, all_indices(kPoints));
    for (Index i = 0; i < kPoints; i += 5) sample.points.push_back(i);
    sample.distances = all.among(sample.points);
    sample.principal = pcoa(sample.distances, 12).axes;
    sample.counts.assign(sample.points.size(), 5);
    const Outliers outliers = find_outliers(sample.distances, sample.counts);
    sample.fence = outliers.fence;
    sample.isolation = outliers.isolation;
    for (Index i = 0; i < sample.points.size(); ++i)
      sample.labels.push_back(outliers.is_outlier[i] ? kNone : sample.points[i] % 2);
    landmarks = choose_landmarks(sample, {}, 10, 1);
    const auto prepare = [&](std::span<const Index> points) {
      auto stored = std::make_shared<DistanceMatrix>(points.size());
      for (std::size_t a = 0; a < points.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b)
          stored->condensed()[condensed_offset(points.size(), b, a)] = all(points[a], points[b]);
      }
      return stored;
    };
    places = place_points(sample, landmarks, {kPoints, 300, prepare});
  }

  Matrix all;
  KnownSample sample;
  std::vector<Index> landmarks;
  std::vector<Place> places;
};

TEST_F(TwoClouds, PlacingKeepsEuclideanDistances) {
  const Matrix placed =
      mapped_distances(axes_at(places, sample.principal, true), 3, all_indices(kPoints));
  double worst = 0;
  for (std::size_t i = 0; i < all.values().size(); ++i)
    worst = std::max(worst, std::abs(placed.values()[i] - all.values()[i]));
  EXPECT_LT(worst, 0.01);
  const PlacingError error = test_placing(sample, landmarks, sample.principal, true);
  EXPECT_GT(error.held_out, 180U);
  EXPECT_EQ(error.mislabelled, 0U);
  EXPECT_LT(error.shift, 1e-4);
}

TEST_F(TwoClouds, LabelsAndOutliersAreThoseOfTheWholeRowsOfTheSample) {
  EXPECT_EQ(places[7].label, kNone);
  for (Index point = 0; point < kPoints; ++point) {
    if (point % 5 == 0) continue;
    std::vector<double> row;
    for (const Index other : sample.points) row.push_back(all(point, other));
    std::ranges::sort(row);
    // Company takes 2% of the points, which is four.
    const bool is_out = row[9] > sample.fence && row[3] > std::max(sample.fence, row[9] / 2);
    if (is_out) {
      EXPECT_EQ(places[point].label, kNone) << point;
      EXPECT_GE(places[point].isolation, row[9]);
    } else if (row[9] <= sample.fence) {
      EXPECT_EQ(places[point].label, point % 2) << point;
    }
  }
}

TEST_F(TwoClouds, HeldOutPointsForetellTheErrorOfPlacingByNeighbours) {
  const Matrix truth = axes_at(places, sample.principal, true);
  const Matrix rough = axes_at(places, sample.principal, false);
  double moved = 0;
  double spread = 0;
  for (std::size_t point = 0; point < kPoints; ++point) {
    if (point % 5 == 0 || places[point].label == kNone) continue;
    for (const std::size_t axis : {0, 1}) {
      moved += std::pow(rough(axis, point) - truth(axis, point), 2);
      spread += std::pow(truth(axis, point), 2);
    }
  }
  const PlacingError error = test_placing(sample, landmarks, sample.principal, false);
  EXPECT_NEAR(error.shift, std::sqrt(moved / spread), 3 * error.shift_error);
  EXPECT_LT(error.shift_error, error.shift / 5);
}

/// Distances among some of the points that are the columns of `axes`.
class Euclidean final : public Distances {
 public:
  Euclidean(const Matrix& axes, std::span<const Index> points)
      : axes_(&axes), points_(points.begin(), points.end()) {}

  std::size_t size() const override { return points_.size(); }
  void fill(const Tile& tile) const override {
    tile.fill_with([&](Index a, Index b) {
      const auto gap = [&](std::size_t k) {
        return (*axes_)(k, points_[a]) - (*axes_)(k, points_[b]);
      };
      return std::hypot(gap(0), gap(1), gap(2));
    });
  }

 private:
  const Matrix* axes_;
  std::vector<Index> points_;
};

TEST(Placing, ByAPoorMapMakesFewFalseOutliersAmongManyPoints) {
  constexpr std::size_t kPoints = 20'000;
  RandomStream random(1, 0);
  Matrix axes(3, kPoints);
  for (double& value : axes.values()) value = boost::random::normal_distribution<>()(random);
  const auto prepare = [&](std::span<const Index> points) {
    return std::make_shared<Euclidean>(axes, points);
  };
  KnownSample sample{all_indices(400)};
  sample.distances = square_matrix(*prepare(sample.points));
  sample.principal = pcoa(sample.distances, 1).axes;
  sample.counts.assign(400, 1);
  const Outliers outliers = find_outliers(sample.distances, sample.counts);
  sample.fence = outliers.fence;
  sample.isolation = outliers.isolation;
  for (const bool is_outlier : outliers.is_outlier) sample.labels.push_back(is_outlier ? kNone : 0);
  const std::vector<Place> places =
      place_points(sample, choose_landmarks(sample, {}, 8, 1), {kPoints, 4096, prepare});
  const auto all = prepare(all_indices(kPoints));
  std::size_t right = 0;
  std::size_t wrong = 0;
  for (Index point = 400; point < kPoints; ++point) {
    if (places[point].label != kNone) continue;
    const Matrix row = cross_pairs(*all, {&point, 1}, sample.points);
    ++(is_outlier_among(row.values(), sample.counts, sample.fence) ? right : wrong);
  }
  EXPECT_LT(wrong, right / 10) << right;
}

TEST(StandardError, CountsUnitsAndNotTheirCopies) {
  EXPECT_NEAR(standard_error(std::vector{1.0, 2.0, 6.0}), std::sqrt(7.0 / 3), 1e-12);
  EXPECT_NEAR(standard_error(std::vector{1.0, 1.0, 2.0, 2.0, 6.0, 6.0}, Labels{0, 0, 1, 1, 2, 2}),
              std::sqrt(7.0 / 3), 1e-12);
}

}  // namespace
}  // namespace treeatlas::test::placing_test
