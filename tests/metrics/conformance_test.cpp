// What every metric in the registry must satisfy.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "naive/metrics.hpp"
#include "support/trees.hpp"

#include "numeric/simd.hpp"
#include "space/drivers.hpp"
#include "tree/rooting.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas::test::conformance_test {
namespace {

::testing::AssertionResult agree(std::span<const double> found, std::span<const double> expected,
                                 double tolerance = 1e-12) {
  if (found.size() != expected.size()) return ::testing::AssertionFailure() << "the sizes differ";
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (std::isnan(found[i]) && std::isnan(expected[i])) continue;
    if (std::abs(found[i] - expected[i]) <= tolerance * std::max(1.0, expected[i])) continue;
    return ::testing::AssertionFailure()
           << "value " << i << " is " << found[i] << ", not " << expected[i];
  }
  return ::testing::AssertionSuccess();
}

class Conformance : public ::testing::TestWithParam<Metric> {
 protected:
  static std::string_view name() { return GetParam().name; }

  static std::vector<MetricOptions> all_options() {
    std::vector<MetricOptions> all{
        {}, {.normalize = true}, {.rooted = true}, {.rooted = true, .normalize = true}};
    if (GetParam().lengths == Metric::Lengths::kWithLengthsOption) {
      all.insert(all.end(), {{.lengths = true}, {.rooted = true, .lengths = true}});
    }
    if (GetParam().lengths == Metric::Lengths::kWithLambda)
      all.insert(all.end(), {{.lambda = 0.3}, {.lambda = 1}});
    if (name() == "bhv") all.push_back({.pendants = false});
    for (MetricOptions& options : all) options = GetParam().checked_options(options);
    return all;
  }

  static void expect_as_defined(const TreeSet& trees, const MetricOptions& options) {
    std::vector<std::pair<double, double>> allowed;
    for (std::size_t a = 0; a < trees.size(); ++a) {
      for (std::size_t b = a + 1; b < trees.size(); ++b) {
        allowed.push_back(naive::distance(name(), trees[a], trees[b], options));
      }
    }
    for_each_simd_target([&](std::string_view target) {
      const std::vector<double> found = distances(trees, name(), options);
      std::vector<double> expected;
      for (const auto& [least, most] : allowed)
        expected.push_back(
            std::isnan(least) ? kNA : std::fmin(std::fmax(found[expected.size()], least), most));
      EXPECT_TRUE(agree(found, expected, 1e-9))
          << target << ", rooted " << options.rooted << ", normalized " << options.normalize;
    });
  }

  /// Diffuse and tight, binary and not.
  static std::vector<TreeSet> samples(std::size_t count, std::size_t leaves) {
    return {random_trees(count, leaves, 1), random_trees(count, leaves, 2, {.polytomy = 0.4}),
            similar_trees(count, leaves, 2, 3),
            similar_trees(count, leaves, 3, 4, {.polytomy = 0.2})};
  }
};

TEST_P(Conformance, MatchesTheDefinitionOnAllSmallTrees) {
  for (const MetricOptions& options : all_options()) {
    const std::size_t most = 6 - (options.rooted ? 1 : 0) - (options.normalize ? 1 : 0);
    for (std::size_t leaves = GetParam().scales_trees ? 2 : 1; leaves <= most; ++leaves) {
      const TreeSet trees = all_rooted_trees(leaves);
      std::vector<Index> distinct = distinct_topologies(trees, options.rooted).first_tree;
      distinct.push_back(0);
      expect_as_defined(trees.subset(distinct), options);
    }
  }
}

TEST_P(Conformance, MatchesTheDefinitionOnLargerTrees) {
  for (const MetricOptions& options : all_options()) {
    for (const TreeSet& trees : samples(5, options.normalize || name() == "quartet" ? 21 : 38))
      expect_as_defined(trees, options);
  }
}

TEST_P(Conformance, MatchesTheDefinitionOnSharedTaxa) {
  for (MetricOptions options : all_options()) {
    options.shared_taxa = true;
    expect_as_defined(random_trees(24, 9, 1, {.polytomy = 0.2, .missing = 0.3}), options);
    expect_as_defined(similar_trees(6, 30, 2, 2, {.polytomy = 0.1, .missing = 0.15}), options);
  }
}

TEST_P(Conformance, AMatchingUsesEachSplitOnceAndAddsUpToTheDistance) {
  if (GetParam().match == nullptr) {
    EXPECT_THROW(match_splits(random_trees(2, 5, 1), name()), InputError);
    return;
  }
  for (MetricOptions options : all_options()) {
    options.shared_taxa = true;
    const TreeSet trees = similar_trees(2, 40, 6, 3, {.polytomy = 0.2, .missing = 0.1});
    std::vector<TaxonId> shared;
    std::ranges::set_intersection(trees[0].taxa(), trees[1].taxa(), std::back_inserter(shared));
    double sum = 0;
    std::vector<naive::Side> used;
    for (const MatchedSplits& row : match_splits(trees, name(), options)) {
      sum += row.distance;
      if (row.second.empty()) continue;
      naive::Side& side = used.emplace_back(shared.size() + (options.rooted ? 1 : 0));
      for (std::size_t i = 0; i < shared.size(); ++i)
        side[i] = std::ranges::binary_search(row.second, shared[i]);
      if (side.back()) side.flip();
    }
    std::ranges::sort(used);
    EXPECT_EQ(used, naive::edges_of(trees[1], shared, options.rooted).splits());
    EXPECT_TRUE(agree(std::vector{sum}, distances(trees, name(), options)));
  }
}

TEST_P(Conformance, TilesEqualSinglePairsEitherWayRound) {
  for (const MetricOptions& options : all_options()) {
    for (const TreeSet& trees : samples(18, 70)) {
      const auto metric = measure(trees, name(), options);
      const std::vector<Index> all = all_indices(trees.size());
      Matrix pairs(all.size(), all.size());
      for (const Index a : all) {
        for (const Index b : all) pairs(b, a) = (*metric)(a, b);
        EXPECT_EQ(pairs(a, a), 0);
      }
      EXPECT_TRUE(agree(square_matrix(*metric).values(), pairs.values()));
      EXPECT_TRUE(agree(cross_pairs(*metric, all, all).values(), pairs.values()));
      EXPECT_TRUE(agree(cross_pairs(*metric, all, std::span(all).first(1)).values(), pairs.row(0)));
    }
  }
}

TEST_P(Conformance, LargeTilesEqualSmallSets) {
  for (const TreeSet& trees :
       {random_trees(300, 24, 5), similar_trees(70, 300, 6, 6, {.polytomy = 0.1})}) {
    const MetricOptions options = all_options().front();
    const Matrix matrix = square_matrix(*measure(trees, name(), options));
    RandomStream random(7, 0);
    for (int trial = 0; trial < 40; ++trial) {
      const auto a = static_cast<Index>(random.below(trees.size()));
      const auto b = static_cast<Index>(random.below(trees.size()));
      EXPECT_TRUE(agree(distances(trees.subset(std::vector{a, b}), name(), options),
                        std::vector{matrix(a, b)}, 1e-9));
    }
  }
}

TEST_P(Conformance, IgnoresLabelsChildOrderAndAnUnusedRoot) {
  RandomStream random(8, 0);
  for (const MetricOptions& options : all_options()) {
    for (const TreeSet& trees : samples(8, 30)) {
      std::vector<TaxonId> renamed = all_indices(trees.taxa().size());
      random.shuffle(std::span(renamed));
      const auto relabel = [&](const Tree& tree) { return relabelled(tree, renamed); };
      const auto shuffle = [&](const Tree& tree) { return with_children_shuffled(tree, random); };
      const auto reroot = [&](const Tree& tree) {
        return root_above(tree, static_cast<Index>(random.below(tree.root())));
      };
      const std::vector<double> expected = distances(trees, name(), options);
      EXPECT_TRUE(agree(distances(transformed(trees, relabel), name(), options), expected));
      EXPECT_TRUE(agree(distances(transformed(trees, shuffle), name(), options), expected));
      if (options.rooted) continue;
      EXPECT_TRUE(agree(distances(transformed(trees, reroot), name(), options), expected));
    }
  }
}

TEST_P(Conformance, DoesNotDependOnTheThreadCount) {
  const TreeSet trees = similar_trees(150, 40, 8, 9, {.polytomy = 0.1});
  const MetricOptions options = all_options().front();
  EXPECT_EQ(distances(trees, name(), options, {.threads = 1}),
            distances(trees, name(), options, {.threads = 2}));
}

/// The others take only dated binary trees, and are held to their definition in tests/ranked.
std::vector<Metric> labelled_metrics() {
  std::vector<Metric> found(metrics().begin(), metrics().end());
  std::erase_if(found, [](const Metric& metric) { return metric.unlabelled; });
  return found;
}

INSTANTIATE_TEST_SUITE_P(Registry, Conformance, ::testing::ValuesIn(labelled_metrics()),
                         [](const auto& metric) {
                           std::string name(metric.param.name);
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

}  // namespace
}  // namespace treeatlas::test::conformance_test
