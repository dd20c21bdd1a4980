// The expected values are those of SciPy, scikit-learn, NumPy's dense eigenvalues, MASS and R's lm.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "naive/stats.hpp"
#include "numeric/simd.hpp"
#include "stats/descriptive.hpp"
#include "stats/distortion.hpp"
#include "stats/graph.hpp"
#include "stats/hierarchical.hpp"
#include "stats/pcoa.hpp"
#include "stats/square_products.hpp"
#include "treeatlas/stats/clustering.hpp"

namespace treeatlas::methods_test {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// City-block distances, which are not Euclidean. Groups of 50 points are `gap` apart.
Matrix city(std::size_t size = 150, double gap = 0) {
  const auto place = [&](std::size_t point) {
    const auto i = static_cast<double>(point);
    return std::array{std::sin(i) + gap * std::floor(i / 50), std::sin(i * i * 0.37),
                      2 * std::cos(i * 2.3)};
  };
  Matrix distances(size, size);
  for (std::size_t a = 0; a < size; ++a) {
    for (std::size_t b = 0; b < size; ++b) {
      for (std::size_t k = 0; k < 3; ++k) distances(a, b) += std::abs(place(a)[k] - place(b)[k]);
    }
  }
  return distances;
}

Embedding map_of(const Matrix& distances, MapMethod method, unsigned threads = 0) {
  return embed(distances, {method}, false, {.threads = threads}).front();
}

TEST(Linkage, HeightsAreSciPys) {
  constexpr std::array kSums{125.31876289806185, 172.32564899205576, 79.633740078467,
                             247.00216553305825};
  for (std::size_t i = 0; i < kSums.size(); ++i) {
    double sum = 0;
    for (const Merge& merge : agglomerate(city(), static_cast<Linkage>(i))) sum += merge.height;
    EXPECT_NEAR(sum, kSums[i], 1e-9);
    const Matrix lent = city();
    for (const Merge& merge : agglomerate(lent, static_cast<Linkage>(i))) sum -= merge.height;
    EXPECT_NEAR(sum, 0, 1e-9);
  }
}

TEST(Linkage, AlwaysMergesAClosestPairAmongManyTies) {
  Matrix distances = city(30);
  for (double& value : distances.values()) value = std::ceil(value);
  RandomStream random(1, 0);
  const std::vector<Merge> merges = agglomerate(distances, Linkage::kAverage, &random);
  for (std::size_t step = 0; step < merges.size(); ++step) {
    const Labels labels = cut_hierarchy(merges, 30 - step);
    const std::vector<std::size_t> sizes = cluster_sizes(labels);
    Matrix means(sizes.size(), sizes.size());
    for (std::size_t a = 0; a < 30; ++a) {
      for (std::size_t b = 0; b < 30; ++b) {
        means(labels[a], labels[b]) +=
            labels[a] == labels[b]
                ? 1e9
                : distances(a, b) / static_cast<double>(sizes[labels[a]] * sizes[labels[b]]);
      }
    }
    EXPECT_NEAR(means(labels[merges[step].first], labels[merges[step].second]),
                std::ranges::min(means.values()), 1e-9);
  }
}

TEST(Linkage, SingleByTheSpanningTreeHasTheClustersOfPlainMerging) {
  Matrix distances = city(61);
  for (double& value : distances.values()) value = std::ceil(4 * value);
  RandomStream random(1, 0);
  const std::vector<Merge> plain = agglomerate(distances, Linkage::kSingle, &random);
  for_each_simd_target([&](std::string_view) {
    const std::vector<Merge> found = agglomerate(distances, Linkage::kSingle);
    for (std::size_t step = 0; step < plain.size(); ++step) {
      EXPECT_EQ(found[step].height, plain[step].height);
      if (step == 0 || plain[step].height == plain[step - 1].height) continue;
      EXPECT_EQ(cut_hierarchy(found, 61 - step), cut_hierarchy(plain, 61 - step));
    }
  });
}

TEST(SquareProducts, AreThoseOfTheWholeMatrixOnAnyThreads) {
  for (const std::size_t size : {3, 30, 1101}) {
    const Matrix distances = city(size);
    const std::span<const double> in = distances.row(1);
    std::vector<double> expected(size);
    for (std::size_t i = 0; i < size; ++i) {
      for (std::size_t j = 0; j < size; ++j)
        expected[i] += std::pow(distances(i, j) - 2, 2) * in[j];
    }
    const auto product = [&](unsigned threads) {
      std::vector<double> out(size);
      multiply_by_squares([&](std::size_t i) { return distances.row(i).data(); }, -2, in, out,
                          {.threads = threads});
      return out;
    };
    for_each_simd_target([&](std::string_view) {
      EXPECT_THAT(product(1),
                  testing::Pointwise(testing::DoubleNear(1e-12 * expected[0]), expected));
      EXPECT_EQ(product(1), product(3));
    });
  }
}

TEST(Linkage, EveryTiedPairHasTheSameChance) {
  Matrix counts(4, 4);
  for (std::uint64_t i = 0; i < 6000; ++i) {
    RandomStream random(1, i);
    const Merge first = agglomerate(Matrix(4, 4), Linkage::kAverage, &random).front();
    ++counts(first.first, first.second);
  }
  for (std::size_t b = 0; b < 4; ++b) {
    for (std::size_t a = 0; a < b; ++a) EXPECT_NEAR(counts(a, b), 1000, 100);
  }
}

TEST(Clustering, EveryMethodFindsPlantedGroups) {
  const Matrix distances = city(150, 30);
  Labels truth;
  for (Index i = 0; i < 150; ++i) truth.push_back(i / 50);
  for (std::size_t method = 0; method < cluster_method_names().size(); ++method) {
    for (const Affinity affinity : {Affinity::kNeighbours, Affinity::kGaussian}) {
      const ClusterTrial trial = run_clustering(distances, static_cast<ClusterMethod>(method),
                                                std::vector<std::size_t>{3}, {.affinity = affinity})
                                     .front();
      EXPECT_EQ(trial.labels, truth) << name_of(trial.method);
    }
  }
}

TEST(Clustering, SpectralPartsRingsThatKMeansCannot) {
  Matrix axes(2, 200);
  Labels truth;
  for (std::size_t i = 0; i < 200; ++i) {
    const double radius = i < 100 ? 1 : 3;
    axes(0, i) = radius * std::cos(0.0628 * static_cast<double>(i));
    axes(1, i) = radius * std::sin(0.0628 * static_cast<double>(i));
    truth.push_back(i < 100 ? 0 : 1);
  }
  const auto run = [&](ClusterMethod method) {
    return run_clustering(naive::euclidean(axes, 2), method, std::vector<std::size_t>{2}, {})
        .front();
  };
  EXPECT_EQ(run(ClusterMethod::kSpectral).labels, truth);
  EXPECT_THAT(run(ClusterMethod::kSpectral).caveat, HasSubstr("its 2 parts"));
  EXPECT_NE(run(ClusterMethod::kKMeans).labels, truth);
}

TEST(Clustering, KMeansIsAsGoodAsScikitLearn) {
  const auto trials =
      run_clustering(city(), ClusterMethod::kKMeans, std::vector<std::size_t>{4}, {.starts = 50});
  EXPECT_NEAR(trials.front().cost, 611.828831864005, 1e-6);
}

TEST(Maps, EigenvaluesAreThoseOfADenseSolver) {
  EXPECT_NEAR(cailliez_constant(city()), 13.737746013982292, 1e-6);
  EXPECT_EQ(cailliez_constant(naive::euclidean(pcoa(city(), 3).axes, 3)), 0);
  EXPECT_THAT(map_of(city(), MapMethod::kDiffusion).eigenvalues,
              ElementsAre(DoubleNear(0.32464733, 1e-7), DoubleNear(0.16228855, 1e-7)));
  EXPECT_THAT(map_of(city(), MapMethod::kLaplacian).eigenvalues,
              ElementsAre(DoubleNear(0.16355481, 1e-7), DoubleNear(0.56321464, 1e-7)));
}

TEST(Maps, StressesAreAsLowAsThePeers) {
  const Matrix distances = city();
  for_each_simd_target([&](std::string_view) {
    const Embedding sammon = map_of(distances, MapMethod::kSammon);
    const Matrix mapped = naive::euclidean(sammon.axes, 2);
    double errors = 0;
    double total = 0;
    for (std::size_t i = 0; i < mapped.values().size(); ++i) {
      const double d = distances.values()[i];
      errors += d > 0 ? std::pow(d - mapped.values()[i], 2) / d : 0;
      total += d;
    }
    EXPECT_NEAR(sammon.stress, errors / total, 1e-6);
    EXPECT_LT(sammon.stress, 0.04453778 * 1.01);
    EXPECT_NEAR(map_of(distances, MapMethod::kKruskal).stress, 0.1793913, 0.002);
    EXPECT_NEAR(map_of(distances, MapMethod::kTsne).stress, 0.39, 0.04);
  });
}

TEST(Maps, KruskalUndoesAMonotoneChangeAndCcaKeepsTheNeighboursOnACurve) {
  const Matrix flat = naive::euclidean(pcoa(city(), 2).axes, 2);
  Matrix bent = flat;
  for (double& value : bent.values()) value = std::sqrt(value);
  const Matrix found = naive::euclidean(map_of(bent, MapMethod::kKruskal).axes, 2);
  EXPECT_GT(correlation(found.values(), flat.values()), 0.9999);

  Matrix arc(2, 100);
  for (std::size_t i = 0; i < 100; ++i) {
    arc(0, i) = std::cos(0.05 * static_cast<double>(i));
    arc(1, i) = std::sin(0.05 * static_cast<double>(i));
  }
  const Matrix distances = naive::euclidean(arc, 2);
  const auto trust = [&](MapMethod method) {
    return map_quality(distances, embed(distances, {method, 1}, false).front().axes)
        .front()
        .trustworthiness;
  };
  EXPECT_GT(trust(MapMethod::kCca), 0.99);
  EXPECT_LT(trust(MapMethod::kPcoa), 0.98);
}

TEST(Maps, ThreadsChangeNothingAndFewPointsGiveNoNaN) {
  for (std::size_t i = 0; i < map_method_names().size(); ++i) {
    const auto method = static_cast<MapMethod>(i);
    SCOPED_TRACE(name_of(method));
    EXPECT_EQ(map_of(city(300), method, 1).axes, map_of(city(300), method, 2).axes);
    for (const Matrix& distances : {city(1), city(2), city(3), Matrix(5, 5)}) {
      const Matrix axes = map_of(distances, method).axes;
      EXPECT_TRUE(std::ranges::all_of(axes.values(), [](double x) { return std::isfinite(x); }));
    }
  }
}

TEST(Distortion, MeasuresAreThoseOfSciPyAndR) {
  const Matrix distances = city();
  const Matrix axes = pcoa(distances, 3).axes;
  const PairSample pairs(distances, 1);
  EXPECT_NEAR(Kendall(pairs.original()).with(pairs.mapped(axes, 2)), 0.7021933227062342, 1e-6);
  const PairSample some(distances, 1, 5000);
  EXPECT_NEAR(Kendall(some.original()).with(some.mapped(axes, 2)), 0.702, 0.02);
  for_each_simd_target([&](std::string_view) {
    EXPECT_NEAR(tree_extension(minimum_spanning_tree(distances), axes, 2), 1.5968682351552412,
                1e-5);
  });
  std::vector<double> y;
  for (int i = 0; i < 150; ++i) y.push_back(std::sin(i));
  EXPECT_THAT(adjusted_r_squared(axes, y),
              ElementsAre(DoubleNear(-0.00607325195, 1e-8), DoubleNear(0.655857785, 1e-8),
                          DoubleNear(0.989437891, 1e-8)));
}

TEST(Distortion, KendallCountsTiesAsTheDefinitionDoes) {
  RandomStream random(1, 0);
  std::vector<float> x;
  std::vector<float> y;
  for (int i = 0; i < 700; ++i) {
    x.push_back(static_cast<float>(random.below(300)));
    y.push_back(std::floor(x.back() / 50) + static_cast<float>(random.below(4)));
  }
  std::array<double, 3> sums{};
  for (std::size_t i = 0; i < x.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double a = std::clamp(x[i] - x[j], -1.0F, 1.0F);
      const double b = std::clamp(y[i] - y[j], -1.0F, 1.0F);
      sums = {sums[0] + a * b, sums[1] + a * a, sums[2] + b * b};
    }
  }
  EXPECT_NEAR(Kendall(x).with(y), sums[0] / std::sqrt(sums[1] * sums[2]), 1e-12);
}

TEST(Distortion, TheCorrelationDimensionOfALineAndASquare) {
  RandomStream random(1, 0);
  Matrix axes(2, 500);
  for (double& value : axes.values()) value = random.uniform();
  EXPECT_NEAR(PairSample(naive::euclidean(axes, 1), 1).correlation_dimension().slope, 1, 0.05);
  EXPECT_NEAR(PairSample(naive::euclidean(axes, 2), 1).correlation_dimension().slope, 2, 0.2);
}

}  // namespace
}  // namespace treeatlas::methods_test
