#include "treeatlas/analysis/reliability.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "genealogy/exact_errors.hpp"
#include "genealogy/populations.hpp"
#include "genealogy/rebuilding.hpp"
#include "genealogy/upgma_of_paths.hpp"
#include "support/trees.hpp"

namespace treeatlas::reliability_test {
namespace {

class Mean {
 public:
  void add(double x) {
    ++count_;
    sum_ += x;
    squares_ += x * x;
  }
  double value() const { return sum_ / count_; }
  /// Four standard errors.
  double margin() const { return 4 * std::sqrt((squares_ / count_ - value() * value()) / count_); }

 private:
  double count_ = 0;
  double sum_ = 0;
  double squares_ = 0;
};

void expect_mean(const Mean& mean, double expected) {
  EXPECT_NEAR(mean.value(), expected, mean.margin());
}

std::vector<std::set<Index>> naive_clusters(std::span<const Merge> merges) {
  std::vector<std::set<Index>> members;
  for (Index leaf = 0; leaf <= merges.size(); ++leaf) members.push_back({leaf});
  std::vector<std::set<Index>> clusters;
  for (const Merge& merge : merges) {
    members[merge.second].merge(members[merge.first]);
    clusters.push_back(members[merge.second]);
  }
  return clusters;
}

Matrix genetic(History history, double mu, RandomStream& random) {
  mutate(history.lengths, {mu}, random);
  for (double& length : history.lengths) length /= mu;
  return path_lengths(history);
}

NamedMatrix named(const Matrix& distances) {
  return {"m.tsv", test::empty_set(distances.rows()).taxa().names(), {}, distances};
}

TEST(History, PathsAndSharedClustersMatchTheirDefinitions) {
  RandomStream random(1, 0);
  for (std::size_t round = 0; round < 200; ++round) {
    const Tree tree = test::random_tree(2 + round % 7, random, {.polytomy = 0.3});
    const History history = history_of(tree);
    Matrix naive(tree.leaf_count(), tree.leaf_count());
    std::vector<std::set<Index>> below(tree.nodes().size());
    for (Index at = 0; at < tree.root(); ++at) {
      const Node& node = tree.nodes()[at];
      if (node.is_leaf()) below[at] = {node.taxon};
      for (std::size_t cell = 0; cell < naive.values().size(); ++cell) {
        if (below[at].contains(static_cast<Index>(cell / naive.rows())) !=
            below[at].contains(static_cast<Index>(cell % naive.rows())))
          naive.values()[cell] += node.length;
      }
      below[node.parent].merge(below[at]);
    }
    const Matrix paths = path_lengths(history);
    for (std::size_t cell = 0; cell < naive.values().size(); ++cell)
      ASSERT_NEAR(paths.values()[cell], naive.values()[cell], 1e-12);

    const History other = sample_coalescent(tree.leaf_count(), random);
    const auto own = naive_clusters(history.merges);
    const auto others = naive_clusters(other.merges);
    std::vector<Index> shared;
    for (Index i = 0; i + 1 < own.size(); ++i) {
      if (std::ranges::count(others, own[i]) > 0) shared.push_back(i);
    }
    ASSERT_THAT(Nesting(history.merges).shared_with(other.merges),
                testing::UnorderedElementsAreArray(shared));
  }
}

/// The recursion of the genealogical distances, for long enough to forget the zeros it starts from.
Matrix forward_wright_fisher(std::size_t size, RandomStream& random) {
  Matrix distances(size, size);
  std::vector<Index> parents(size);
  for (std::size_t generation = 0; generation < 12 * size; ++generation) {
    for (Index& parent : parents) parent = static_cast<Index>(random.below(size));
    distances = distances.among(parents);
    for (double& distance : distances.values()) distance += 1 / static_cast<double>(size);
    for (std::size_t i = 0; i < size; ++i) distances(i, i) = 0;
  }
  return distances;
}

TEST(WrightFisher, HasTheExactMomentsAndTheRootOfTheForwardProcess) {
  constexpr std::size_t kSize = 5;
  constexpr double kMu = 4;
  RandomStream random(1, 0);
  Mean time;
  Mean change;
  Mean squared_gap;
  Mean siblings;
  Mean root_gap;
  for (int round = 0; round < 10000; ++round) {
    const Tree tree = sample_wright_fisher(kSize, kSize, random);
    const Matrix paths = path_lengths(history_of(tree));
    const double d = paths(1, 4) / 2;
    const double h = path_lengths(history_of(mutated(tree, {kMu, kSize}, random)))(1, 4) / kMu;
    time.add(d);
    change.add(h);
    squared_gap.add((h - d) * (h - d));
    siblings.add(std::ranges::max(paths.row(0).first(3)) < 2.5 / kSize ? 1 : 0);
    const Matrix forward = forward_wright_fisher(kSize, random);
    root_gap.add(std::ranges::max(paths.values()) / 2 - std::ranges::max(forward.values()));
  }
  expect_mean(time, 1);
  expect_mean(change, 1);
  expect_mean(squared_gap, 1 / kMu - 0.5 / kSize);
  expect_mean(siblings, 1.0 / (kSize * kSize));
  expect_mean(root_gap, 0);
}

TEST(Reliability, WrongTopologiesAndSymmetricDifferencesMatchTheReference) {
  struct Row {
    double mu, p_wrong, ten, twenty;
  };
  for (const auto [mu, p_wrong, ten, twenty] :
       {Row{1, 0.3647245720, 11.42, 29.78}, Row{5, 0.1693220913, 6.74, 20.60},
        Row{10, 0.1159133735, 4.90, 15.88}, Row{20, 0.0789776969, 3.46, 11.70},
        Row{100, 0.0329426427, 1.46, 5.06}, Row{1000, 0.0099242502, 0.42, 1.51}}) {
    EXPECT_NEAR(wrong_topology_chance(mu), p_wrong, 1e-10);
    constexpr std::size_t kTrees = 20000;
    EXPECT_NEAR(static_cast<double>(count_wrong_clades(3, mu, {kTrees})[1]) / kTrees, p_wrong,
                4 * std::sqrt(p_wrong / kTrees));
    for (const auto& [leaves, expected] : {std::pair{10U, ten}, std::pair{20U, twenty}}) {
      const ExpectedErrors model = reliability({mu, leaves, 4000}).model;
      // The reference has a standard error of its own, from five times as many trees.
      EXPECT_NEAR(model.symmetric_difference, expected, 4 * std::sqrt(1.2) * model.standard_error);
    }
  }
  EXPECT_NEAR(wrong_topology_chance(1e-6), 2.0 / 3, 1e-5);
  EXPECT_NEAR(wrong_topology_chance(1e6) / std::sqrt(3 / 32e6), 1, 2e-3);
}

TEST(Reliability, DensitiesHaveTheReferenceValuesAndMoments) {
  EXPECT_NEAR(two_leaf_density(10, -0.5), 0.33243768, 1e-8);
  EXPECT_NEAR(two_leaf_density(10, 0), 1.17566054, 1e-8);
  EXPECT_NEAR(two_leaf_density(10, 0.5), 0.33767825, 1e-8);
  std::array<double, 4> moments{};
  for (int step = -400; step <= 900; ++step) {
    const double error = std::sinh(step / 100.0) / 10;
    double term = two_leaf_density(10, error) * std::cosh(step / 100.0) / 1000;
    for (double& moment : moments) moment += std::exchange(term, term * error);
  }
  EXPECT_THAT(moments, testing::Pointwise(testing::DoubleNear(1e-4),
                                          {1.0, 0.0, 0.1, std::sqrt(std::numbers::pi) / 100}));
  const ThreeLeafDensity three(5);
  EXPECT_NEAR(three(0.2, 0.1), 0.43784004, 1e-8);
  EXPECT_NEAR(three(-0.3, -0.2), 1.10714317, 1e-8);
  const ThreeLeafDensity coarse(5, 8);
  double mass = 0;
  for (int i = -30; i < 45; ++i) {
    for (int j = -8; j < 14; ++j) {
      const double x = (i + 0.5) / 12;
      mass += coarse(std::sinh(x) / 5, j / 5.0) * std::cosh(x) / 300;
    }
  }
  EXPECT_NEAR(mass, 0.8307, 0.005);
  EXPECT_NEAR(ThreeLeafDensity(30, 16)(0.1, -0.1) / ThreeLeafDensity(30)(0.1, -0.1), 1, 0.01);
  EXPECT_NEAR(two_leaf_density(1000, 0.02, 500) / two_leaf_density(1000, 0.02), 1, 1e-5);
}

TEST(Reliability, SimulatedErrorsFollowTheDensities) {
  constexpr double kMu = 5;
  constexpr double kHalfBin = 0.1;
  const auto in_bin = [](double error, double centre) {
    return std::abs(error - centre) < kHalfBin ? 0.5 / kHalfBin : 0;
  };
  RandomStream random(1, 0);
  Mean of_two;
  Mean of_three;
  Mean cherry_squares;
  Mean root_squares;
  for (int round = 0; round < 100000; ++round) {
    const History pair = sample_coalescent(2, random);
    const double age = pair.merges[0].height;
    of_two.add(in_bin((genetic(pair, kMu, random)(0, 1) - age) / std::sqrt(age), 0.3));
    const History truth = sample_coalescent(3, random);
    const Matrix h = genetic(truth, kMu, random);
    const auto [a, b, t] = truth.merges[0];
    const double root = truth.merges[1].height;
    const double e1 = (h(a, b) - t) / std::sqrt(t);
    const double e2 = ((h(a, 3 - a - b) + h(b, 3 - a - b)) / 2 - root) / std::sqrt(root);
    const Merge joined = agglomerate(h, Linkage::kAverage, &random)[0];
    of_three.add(joined.first + joined.second == a + b ? in_bin(e1, 0.2) * in_bin(e2, 0.1) : 0);
    cherry_squares.add(e1 * e1);
    root_squares.add(e2 * e2);
  }
  // The two points of Gauss's rule across a bin.
  const double off = kHalfBin / std::numbers::sqrt3;
  const ThreeLeafDensity three(kMu);
  expect_mean(of_two, (two_leaf_density(kMu, 0.3 - off) + two_leaf_density(kMu, 0.3 + off)) / 2);
  expect_mean(of_three, (three(0.2 - off, 0.1 - off) + three(0.2 - off, 0.1 + off) +
                         three(0.2 + off, 0.1 - off) + three(0.2 + off, 0.1 + off)) /
                            4);
  expect_mean(cherry_squares, 1 / kMu);
  expect_mean(root_squares, (9.0 / 8 - 3 * std::log(3) / 16) / kMu);
}

TEST(Clock, MatchesTheWorkedExample) {
  const Matrix distances =
      path_lengths(history_of(parse_trees("((a:2,b:4):5,((c:3,d:1):2,e:7):4);")[0]));
  const ClockFit fit = fit_clock(distances, agglomerate(distances, Linkage::kAverage));
  EXPECT_EQ(fit.terms, 3U);
  EXPECT_NEAR(fit.sum, 1 + 2.0 / 3 + 0.9, 1e-12);
  EXPECT_NEAR(fit.mu(), 30.0 / 77, 1e-12);
  EXPECT_NEAR(fit.mu_interval().low * fit.sum, 0.2157953, 1e-6);  // R's qchisq
  EXPECT_NEAR(fit.mu_interval().high * fit.sum, 9.3484036, 1e-6);
}

/// Whether some order of the merges is one that UPGMA could take, whichever way it breaks ties.
bool could_be_upgma(Matrix distances, std::vector<Merge> merges) {
  std::vector<Index> live = all_indices(distances.rows());
  std::vector<double> sizes(live.size(), 1);
  std::ranges::stable_sort(merges, {}, [](const Merge& m) { return std::round(m.height * 1e6); });
  for (const auto& [gone, kept, height] : merges) {
    for (const Index a : live) {
      if (std::ranges::any_of(live,
                              [&](Index b) { return a < b && distances(a, b) < height - 1e-5; }))
        return false;
    }
    if (std::abs(distances(gone, kept) - height) > 1e-9 || std::erase(live, gone) != 1)
      return false;
    for (const Index other : live) {
      distances(other, kept) = distances(kept, other) =
          std::lerp(distances(kept, other), distances(gone, other),
                    sizes[gone] / (sizes[gone] + sizes[kept]));
    }
    sizes[kept] += sizes[gone];
  }
  return live.size() == 1;
}

TEST(Rebuilding, FromTheTreeGivesAnUpgmaOfItsMatrixAndTheSameFit) {
  RandomStream random(1, 0);
  for (const double mu : {0.01, 3.0, 30.0, 300.0, 1e5}) {
    for (History tree : {sample_coalescent(150, random),
                         history_of(test::random_tree(130, random, {.polytomy = 0.3}))}) {
      mutate(tree.lengths, {mu}, random);
      const std::vector<Merge> merges = upgma_of_paths(tree, random, default_context());
      EXPECT_TRUE(could_be_upgma(path_lengths(tree), merges)) << mu;
      const ClockFit found = fit_clock(tree, merges);
      const ClockFit expected = fit_clock(path_lengths(tree), merges);
      EXPECT_EQ(found.terms, expected.terms);
      EXPECT_NEAR(found.sum, expected.sum, 1e-8 * expected.sum);
      EXPECT_THAT(found.misfit, testing::NanSensitiveDoubleNear(expected.misfit, 1e-6));
    }
  }
}

TEST(Rebuilding, FromTheTreeBreaksTiesAsTheMatrixDoes) {
  RandomStream random(1, 0);
  for (const double mu : {2.0, 60.0}) {
    Mean more_shared;
    for (int round = 0; round < 400; ++round) {
      History tree = sample_coalescent(120, random);
      mutate(tree.lengths, {mu}, random);
      const auto shared = [&](const std::vector<Merge>& merges) {
        return static_cast<double>(Nesting(tree.merges).shared_with(merges).size());
      };
      const double by_tree = shared(upgma_of_paths(tree, random, default_context()));
      more_shared.add(by_tree -
                      shared(agglomerate(path_lengths(tree), Linkage::kAverage, &random)));
    }
    expect_mean(more_shared, 0);
  }
}

TEST(Clock, EstimatesOfMuHaveTheReferenceMeansAndCoverage) {
  const std::array mus{5.0, 20.0, 100.0, 1000.0};
  const std::map<std::size_t, std::array<double, 4>> reference{{10, {0.72, 0.96, 0.98, 1.00}},
                                                               {20, {0.86, 1.02, 1.02, 1.00}},
                                                               {100, {1.01, 1.08, 1.08, 1.03}}};
  RandomStream random(1, 0);
  for (const auto& [leaves, means] : reference) {
    for (std::size_t i = 0; i < mus.size(); ++i) {
      Mean ratio;
      Mean covered;
      for (std::size_t round = 0; round < 10000 / leaves; ++round) {
        const Matrix h = genetic(sample_coalescent(leaves, random), mus[i], random);
        const ClockFit fit = fit_clock(h, agglomerate(h, Linkage::kAverage, &random));
        if (!fit.can_estimate()) continue;
        ratio.add(fit.mu() / mus[i]);
        covered.add(fit.mu_interval().low < mus[i] && mus[i] < fit.mu_interval().high ? 1 : 0);
      }
      EXPECT_NEAR(ratio.value(), means[i], ratio.margin() + 0.005) << leaves << " " << mus[i];
      EXPECT_GE(covered.value() + covered.margin(), 0.95) << leaves << " " << mus[i];
    }
  }
}

TEST(Reliability, ChancesAndDatesHoldOnDataWhoseTreeIsKnown) {
  RandomStream random(1, 0);
  Mean excess;
  Mean sure_but_wrong;
  Mean dated;
  Mean warned;
  for (std::uint64_t round = 0; round < 100; ++round) {
    const History truth = sample_coalescent(20, random);
    const auto clusters = naive_clusters(truth.merges);
    const TreeReliability data =
        reliability(named(genetic(truth, 50, random)), {.replicates = 200, .seed = round})
            .data.value();
    double wrong = 0;
    for (const CladeReliability& clade : data.clades) {
      const auto found =
          std::ranges::find(clusters, std::set(clade.taxa.begin(), clade.taxa.end()));
      if (clade.chance_wrong < 0.05) sure_but_wrong.add(found == clusters.end() ? 1 : 0);
      if (found == clusters.end()) {
        ++wrong;
        continue;
      }
      const double height =
          truth.merges[static_cast<std::size_t>(found - clusters.begin())].height / 2;
      dated.add(clade.height_interval.low <= height && height <= clade.height_interval.high ? 1
                                                                                            : 0);
    }
    excess.add(data.expected_wrong_clades() - wrong);
    warned.add(data.is_clock_like() ? 0 : 1);
  }
  expect_mean(excess, 0);
  EXPECT_LT(sure_but_wrong.value(), 0.05);
  EXPECT_GT(dated.value(), 0.95);
  EXPECT_LE(warned.value(), 0.06);
}

TEST(Reliability, WarnsOfAFastLineageAndOfDistancesThatFitNoTree) {
  RandomStream random(1, 0);
  History fast = sample_coalescent(30, random);
  fast.lengths[0] += 1;
  EXPECT_FALSE(reliability(named(genetic(fast, 200, random)), {.replicates = 200})
                   .data.value()
                   .is_clock_like());
  Matrix noise(30, 30);
  for (std::size_t i = 0; i < 30; ++i) {
    for (std::size_t j = 0; j < i; ++j) noise(i, j) = noise(j, i) = 1 + random.uniform();
  }
  EXPECT_LT(reliability(named(noise), {.replicates = 200}).data.value().p_misfit, 0.01);
}

}  // namespace
}  // namespace treeatlas::reliability_test
