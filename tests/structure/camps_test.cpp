#include "structure/camps.hpp"

#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "naive/camps.hpp"
#include "structure/camps_divisions.hpp"
#include "support/trees.hpp"
#include "treeatlas/analysis/input.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Rungs = std::vector<std::string>;

Rungs rungs(std::size_t count) {
  Rungs names;
  for (std::size_t i = 0; i < count; ++i) names.push_back(fmt::format("t{:02}", i));
  return names;
}

std::string ladder_of(const Rungs& names) {
  std::string text = std::string(names.size() - 1, '(') + names[0];
  for (std::size_t i = 1; i < names.size(); ++i) text += "," + names[i] + ")";
  return text + ";\n";
}

Rungs with_swapped(Rungs names, std::size_t a, std::size_t b) {
  std::swap(names[a], names[b]);
  return names;
}

/// Each pair of neighbours changes places with this `chance`, independently of the others.
Rungs jittered(Rungs names, RandomStream& random, double chance = 0.2) {
  for (std::size_t i = 1; i + 1 < names.size(); i += 2) {
    if (random.uniform() < chance) std::swap(names[i], names[i + 1]);
  }
  return names;
}

Rungs thinned(const Rungs& names, RandomStream& random, std::size_t gone) {
  std::vector<Index> kept = random.sample(names.size(), names.size() - gone);
  std::ranges::sort(kept);
  return pick(names, kept);
}

template <typename Make>
TreeSet drawn_trees(std::size_t count, const Make& make) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += make(i);
  return parse_trees(text);
}

/// Every `period`-th tree has two distant taxa swapped.
TreeSet camp_mixture(std::size_t count, std::size_t period, std::uint64_t seed,
                     std::size_t gone = 0) {
  RandomStream random(seed, 0);
  return drawn_trees(count, [&](std::size_t i) {
    const Rungs own = i % period == period - 1 ? with_swapped(rungs(20), 4, 13) : rungs(20);
    return ladder_of(thinned(jittered(own, random), random, gone));
  });
}

std::vector<Index> planted_camps(std::size_t count, std::size_t period) {
  std::vector<Index> camps(count);
  for (std::size_t i = period - 1; i < count; i += period) camps[i] = 1;
  return camps;
}

std::vector<std::size_t> camp_sizes(const std::vector<Index>& of_tree) {
  std::vector<std::size_t> sizes;
  for (const Index camp : of_tree) {
    if (camp == kNone) continue;
    sizes.resize(std::max<std::size_t>(sizes.size(), camp + 1));
    ++sizes[camp];
  }
  return sizes;
}

Camps unrooted_camps(const TreeSet& trees) { return find_camps(trees, false, {}); }

TEST(Camps, MarkersAndScoresMatchTheirDefinitions) {
  using namespace camp_search;
  std::size_t markers = 0;
  for (const bool rooted : {false, true}) {
    const TreeSet trees = test::joined(
        {test::similar_trees(40, 14, 2, 1, {.polytomy = 0.2}), test::similar_trees(20, 14, 2, 2)});
    const std::vector<double> counts(trees.size(), 1);
    const TreeSplits table = tabulate_splits(trees, rooted, counts, 3, {});
    const Group group = group_of(table, all_indices(trees.size()), counts, 3);
    for (Index start = 0; start < group.splits.size(); ++start) {
      const Division division = divide_from(group, start);
      if (division.markers.empty()) continue;
      const naive::MarkerScores expected = naive::marker_scores(
          trees, table.taxa, rooted, {division.is_upper.begin(), division.is_upper.end()});
      ASSERT_EQ(division.markers.size(), expected.markers.size());
      for (const Marker& marker : division.markers) {
        naive::Side side(table.leaf_count());
        for (const Index leaf : table.side(group.splits[marker.split])) side[leaf] = true;
        EXPECT_NEAR(marker.difference, expected.markers.at(side), 1e-12);
      }
      for (std::size_t tree = 0; tree < trees.size(); ++tree)
        EXPECT_EQ(division.doubled_scores[tree], 2 * expected.scores[tree]);
      markers += division.markers.size();
    }
  }
  EXPECT_GT(markers, 100U);
}

TEST(Camps, PartialTreesHaveTheSplitsThatTheyDisplay) {
  const TreeSet trees = camp_mixture(40, 2, 1, 4);
  const std::vector<double> counts(trees.size(), 1);
  for (const bool rooted : {false, true}) {
    const auto table = camp_search::tabulate_splits(trees, rooted, counts, 3, {});
    for (std::size_t tree = 0; tree < trees.size(); ++tree) {
      const std::vector<TaxonId> own = trees[tree].taxa();
      const std::vector<naive::Side> splits = naive::edges_of(trees[tree], own, rooted).splits();
      EXPECT_GT(table.held[tree].size(), splits.size() / 2);
      for (Index split = 0; split < table.splits.size(); ++split) {
        if (std::ranges::count(table.unknown[tree], split) > 0) continue;
        naive::Side side(own.size() + (rooted ? 1 : 0));
        for (const Index leaf : table.side(split)) {
          const auto found =
              leaf < table.taxa.size() ? std::ranges::find(own, table.taxa[leaf]) : own.end();
          if (found != own.end() || leaf == table.taxa.size())
            side[static_cast<std::size_t>(found - own.begin())] = true;
        }
        if (side.back()) side.flip();
        EXPECT_EQ(std::ranges::count(table.held[tree], split), std::ranges::count(splits, side));
      }
    }
  }
}

TEST(Camps, FindsLargeAndSmallCampsExactly) {
  for (const auto& [count, period] : {std::pair{200U, 3U}, {200U, 33U}, {30U, 3U}, {21U, 3U}}) {
    const Camps camps = unrooted_camps(camp_mixture(count, period, count + period));
    EXPECT_EQ(camps.of_tree, planted_camps(count, period)) << count << " " << period;
    EXPECT_EQ(camps.first_division, camps.of_tree);
    EXPECT_TRUE(std::ranges::all_of(camps.checks, &CampCheck::passed));
  }
}

TEST(Camps, FindsThreeCampsInSortedTrees) {
  RandomStream random(1, 0);
  const std::vector kinds{rungs(20), with_swapped(rungs(20), 2, 9), with_swapped(rungs(20), 8, 17)};
  const TreeSet trees = drawn_trees(120, [&](std::size_t i) {
    return ladder_of(jittered(kinds[i < 50 ? 0 : i < 90 ? 1 : 2], random));
  });
  const Camps camps = unrooted_camps(trees);
  EXPECT_THAT(camp_sizes(camps.of_tree), ElementsAre(50, 40, 30));
  EXPECT_TRUE(std::ranges::is_sorted(camps.of_tree));
}

TEST(Camps, AConflictThatCutsAcrossCampsDoesNotDoubleThem) {
  const TreeSet trees = drawn_trees(120, [](std::size_t i) {
    const Rungs first = i % 3 == 2 ? with_swapped(rungs(24), 2, 11) : rungs(24);
    return ladder_of(i % 5 == 0 ? with_swapped(first, 15, 20) : first);
  });
  EXPECT_EQ(unrooted_camps(trees).of_tree, planted_camps(120, 3));
}

TEST(Camps, FindsCopiesOfTwoDistantTopologiesInAnyOrder) {
  const std::string usual = "(((A,B),(C,D)),((E,F),(G,H)));";
  const std::string other = "(((A,E),(C,G)),((B,F),(D,H)));";
  for (const std::size_t stride : {1U, 7U, 999U}) {
    const TreeSet trees =
        drawn_trees(1000, [&](std::size_t i) { return i * stride % 1000 < 55 ? other : usual; });
    EXPECT_THAT(camp_sizes(unrooted_camps(trees).of_tree), ElementsAre(945, 55));
  }
  const TreeSet few = drawn_trees(10, [&](std::size_t i) { return i < 5 ? other : usual; });
  EXPECT_THAT(camp_sizes(unrooted_camps(few).of_tree), ElementsAre(5, 5));
}

TEST(Camps, StraysAtTheEndOfAFileDoNotHideTwoTopologies) {
  RandomStream random(1, 0);
  const TreeSet trees = drawn_trees(100, [&](std::size_t i) {
    Rungs own = i % 2 == 0 ? rungs(16) : with_swapped(rungs(16), 1, 14);
    if (i >= 90) random.shuffle(std::span(own));
    return ladder_of(own);
  });
  std::vector<Index> found = unrooted_camps(trees).of_tree;
  found.resize(90);
  EXPECT_THAT(camp_sizes(found), ElementsAre(45, 45));
}

TEST(Camps, OneUncertainNodeIsNoCampAndTheCheckSaysWhy) {
  const Camps camps = unrooted_camps(drawn_trees(
      200, [](std::size_t i) { return ladder_of(with_swapped(rungs(8), 3, 3 + i % 2)); }));
  EXPECT_EQ(camps.count, 0U);
  EXPECT_THAT(camps.of_tree, IsEmpty());
  ASSERT_EQ(camps.checks.size(), 1U);
  EXPECT_EQ(camps.checks[0].name, "own_splits");
  EXPECT_EQ(camps.checks[0].statistic, 1);
  EXPECT_EQ(camps.checks[0].limit, 2);
  EXPECT_FALSE(camps.checks[0].passed);
}

TEST(Camps, OneCloudHasNoneWhateverItsSize) {
  RandomStream random(1, 0);
  for (const std::size_t taxa : {4U, 5U, 8U, 20U, 300U}) {
    for (const std::size_t count : {1U, 6U, 12U, 20U, 30U, 200U}) {
      const TreeSet cloud = drawn_trees(
          count, [&](std::size_t) { return ladder_of(jittered(rungs(taxa), random, 0.4)); });
      for (const bool rooted : {false, true}) {
        EXPECT_EQ(find_camps(cloud, rooted, {}).count, 0U) << taxa << " " << count;
        EXPECT_EQ(find_camps(test::random_trees(count, taxa, count), rooted, {}).count, 0U);
      }
    }
  }
  EXPECT_EQ(unrooted_camps(test::empty_set(5)).count, 0U);
  EXPECT_EQ(unrooted_camps(drawn_trees(9, [](std::size_t) { return "(a,b);"; })).count, 0U);
}

TEST(Camps, ThousandsOfSplitsDoNotPartAFewTreesByChance) {
  RandomStream random(1, 0);
  for (const std::size_t count : {24U, 56U, 64U}) {
    const TreeSet cloud = drawn_trees(
        count, [&](std::size_t) { return ladder_of(jittered(rungs(3000), random, 0.5)); });
    EXPECT_EQ(unrooted_camps(cloud).count, 0U) << count;
  }
}

TEST(Camps, MissingTaxaAndPolytomiesMakeNone) {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    EXPECT_EQ(unrooted_camps(camp_mixture(150, 1000, seed, 6)).count, 0U);
    RandomStream random(seed, 0);
    const TreeSet half_lack_a_stretch = drawn_trees(150, [&](std::size_t i) {
      Rungs own = jittered(rungs(20), random, 0.3);
      std::erase_if(own, [&](const std::string& t) { return i < 75 && t > "t05" && t < "t12"; });
      return ladder_of(own);
    });
    EXPECT_EQ(unrooted_camps(half_lack_a_stretch).count, 0U);
  }
  const std::string star = fmt::format("({});", fmt::join(rungs(12), ","));
  const auto half_stars = [&](std::size_t i) { return i % 2 == 0 ? star : ladder_of(rungs(12)); };
  EXPECT_EQ(unrooted_camps(drawn_trees(100, half_stars)).count, 0U);
}

TEST(Camps, FindsCampsAmongTreesThatAllLackTaxa) {
  const Camps camps = unrooted_camps(camp_mixture(150, 3, 1, 3));
  ASSERT_EQ(camps.count, 2U);
  const std::vector<Index> planted = planted_camps(150, 3);
  std::size_t right = 0;
  for (std::size_t tree = 0; tree < planted.size(); ++tree)
    right += camps.of_tree[tree] == planted[tree] ? 1 : 0;
  // About one tree in sixty lacks both of the swapped taxa, and cannot be placed.
  EXPECT_GE(right, 144U);
}

TEST(Camps, ATreeWithoutTheTaxonThatMovesIsInNeither) {
  const TreeSet trees = drawn_trees(90, [](std::size_t i) {
    Rungs own = rungs(14);
    if (i % 3 < 2) own.insert(own.begin() + (i % 3 == 0 ? 3 : 10), "x");
    return ladder_of(own);
  });
  const Camps camps = unrooted_camps(trees);
  ASSERT_EQ(camps.count, 2U);
  for (Index tree = 0; tree < 90; ++tree)
    EXPECT_EQ(camps.of_tree[tree], tree % 3 == 2 ? kNone : tree % 3);
}

TEST(Camps, NamesAWandererInsteadOfCamps) {
  RandomStream random(1, 0);
  // The part is anywhere near either end, so the scores have a gap.
  const TreeSet trees = drawn_trees(300, [&](std::size_t) {
    Rungs own = rungs(30);
    const auto place = static_cast<std::ptrdiff_t>(random.below(18));
    own.insert(own.begin() + (place < 9 ? place : place + 12), "(x,y)");
    return ladder_of(own);
  });
  const Camps camps = unrooted_camps(trees);
  EXPECT_EQ(camps.count, 0U);
  ASSERT_TRUE(camps.wanderer);
  const Wanderer wanderer = camps.wanderer.value_or(Wanderer());
  EXPECT_THAT(pick(trees.taxa().names(), wanderer.taxa), ElementsAre("x", "y"));
  EXPECT_FALSE(wanderer.has_root);
  EXPECT_EQ(camps.checks.back().name, "wandering");
}

TEST(Camps, TwoPlacesOfTheRootAreCampsOnlyIfRooted) {
  const TreeSet trees = drawn_trees(60, [](std::size_t i) {
    Rungs own = rungs(10);
    if (i % 3 == 2) std::ranges::reverse(own);
    return ladder_of(own);
  });
  EXPECT_EQ(find_camps(trees, false, {}).count, 0U);
  EXPECT_EQ(find_camps(trees, true, {}).of_tree, planted_camps(60, 3));
}

TEST(Camps, ASlowChainOnOnePeakHasNone) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    RandomStream random(seed, 0);
    Rungs state = rungs(24);
    const TreeSet chain = drawn_trees(400, [&](std::size_t) {
      state = jittered(state, random, 0.005);
      return ladder_of(state);
    });
    EXPECT_EQ(unrooted_camps(chain).count, 0U) << seed;
  }
}

TEST(Camps, WeightsCountAsRepeatsDo) {
  const auto with_far_tree = [](const std::string& weight) {
    RandomStream random(1, 0);
    return unrooted_camps(drawn_trees(21, [&](std::size_t i) {
      return i < 20 ? ladder_of(jittered(rungs(20), random))
                    : "[&W " + weight + "] " + ladder_of(with_swapped(rungs(20), 3, 15));
    }));
  };
  EXPECT_THAT(camp_sizes(with_far_tree("30").of_tree), ElementsAre(1, 20));
  EXPECT_EQ(with_far_tree("1").count, 0U);
  EXPECT_EQ(with_far_tree("0").count, 0U);
}

TEST(Camps, DoNotDependOnThreadsOrOnHowTreesAreWritten) {
  for (const std::size_t gone : {0U, 3U}) {
    const TreeSet trees = camp_mixture(300, 4, 7, gone);
    RandomStream random(1, 0);
    const TreeSet shuffled = test::transformed(
        trees, [&](const Tree& tree) { return test::with_children_shuffled(tree, random); });
    std::string text;
    for (const Tree& tree : shuffled.trees()) text += to_newick(tree, trees.taxa());
    const Camps expected = find_camps(trees, false, {.threads = 1});
    const Camps found = find_camps(parse_trees(text), false, {.threads = 3});
    EXPECT_EQ(expected.count, 2U);
    EXPECT_EQ(found.of_tree, expected.of_tree);
    ASSERT_EQ(found.checks.size(), expected.checks.size());
    for (std::size_t i = 0; i < found.checks.size(); ++i)
      EXPECT_EQ(found.checks[i].statistic, expected.checks[i].statistic);
  }
}

TEST(Camps, PublicSetsHaveTheirKnownCamps) {
  if (!test::public_data("sets/raxml_150taxa.bs")) GTEST_SKIP();
  const auto first_division = [](const std::vector<std::string>& names, bool rooted) {
    TreeInput input;
    input.read.burnin.unit = Burnin::Unit::kCustomary;
    for (const std::string& name : names)
      input.paths.push_back(test::public_data(name).value_or(""));
    return camp_sizes(find_camps(load_trees(input, {}), rooted, {}).first_division);
  };
  for (const bool rooted : {false, true}) {
    for (const char* name :
         {"sets/genetrees_song_mammals.tre", "sets/beast1_pythonidae_ultrametric.trees",
          "sets/beast2_hcv_coalescent.trees", "sets/beast2_h3n2_tipdated.trees",
          "sets/genetrees_1kp_missing_polytomies.tre", "genes/carnivora.nwk"})
      EXPECT_THAT(first_division({name}, rooted), IsEmpty()) << name;
  }
  const auto about = [](std::size_t size) {
    return ::testing::AllOf(::testing::Ge(size - 5), ::testing::Le(size + 5));
  };
  EXPECT_THAT(first_division({"sets/mrbayes_fungus.run1.t", "sets/mrbayes_fungus.run2.t"}, false),
              ElementsAre(about(904), about(598)));
  EXPECT_THAT(first_division({"sets/raxml_150taxa.bs"}, false),
              ElementsAre(about(781), about(219)));
  EXPECT_EQ(first_division({"sets/revbayes_bears_fbd.trees"}, true).size(), 2U);
  // Ten of these trees are random, and may go to either camp.
  EXPECT_THAT(first_division({"planted/genes400.nwk"}, false), ElementsAre(about(245), about(155)));
}

}  // namespace
}  // namespace treeatlas
