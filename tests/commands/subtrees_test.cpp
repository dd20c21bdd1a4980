#include "treeatlas/analysis/subtrees.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "bhv/geodesic.hpp"
#include "io/dates.hpp"
#include "stats/bottleneck.hpp"
#include "stats/rank_correlation.hpp"
#include "support/trees.hpp"
#include "tree/neighbour_joining.hpp"
#include "tree/restriction.hpp"

namespace treeatlas::subtrees_test {
namespace {

using ::testing::DoubleNear;
using ::testing::HasSubstr;
using ::testing::Pointwise;

double bhv_between(const Tree& a, const Tree& b, bool rooted = false) {
  const Clades first = clades_of(a, {rooted, true});
  const Clades second = clades_of(b, {rooted, true});
  bhv::Geodesic geodesic;
  geodesic.solve(first, second);
  return geodesic.length();
}

Tree pruned_naively(const Tree& tree, std::span<const TaxonId> taxa) {
  std::vector<TaxonId> renamed(tree.leaf_count(), kNone);
  for (const TaxonId taxon : taxa) renamed[taxon] = taxon;
  return relabelled(tree, renamed);
}

/// The tree with each edge of length 1, so that a merged edge's length counts them.
Tree with_unit_edges(const Tree& tree, bool rooted) {
  std::vector<Node> nodes(tree.nodes().begin(), tree.nodes().end());
  for (Node& node : nodes)
    node.length = !rooted && tree.root_degree() == 2 && node.parent == tree.root() ? 0.5 : 1;
  return {nodes, rooted};
}

std::string date_in_name(std::string_view name) {
  return dates_in_names(std::vector{std::string(name)}, std::vector<Location>(1)).front();
}

TEST(Subtrees, RestrictionIsPruningAndObeysTheStabilityBound) {
  RandomStream random(1, 0);
  for (std::size_t trial = 0; trial < 600; ++trial) {
    const bool rooted = trial % 2 == 0;
    const std::size_t leaves = 3 + random.below(30);
    const TreeSet pair = test::random_trees(2, leaves, trial, {.polytomy = trial % 3 ? 0 : 0.3});
    std::vector<Index> taxa = random.sample(leaves, 3 + random.below(leaves - 2));
    random.shuffle(std::span(taxa));
    std::vector<Tree> cut;
    std::size_t most = 0;
    for (const Tree& tree : pair.trees()) {
      const Restrictor restrictor(tree.with_rooting(rooted));
      cut.push_back(restrictor.restricted(taxa, taxa));
      ASSERT_LT(bhv_between(cut.back(), pruned_naively(tree, taxa), rooted), 1e-12);
      const std::size_t merged = restrictor.most_merged(taxa, rooted);
      const Tree counts = pruned_naively(with_unit_edges(tree, rooted), taxa);
      ASSERT_EQ(merged, std::ranges::max(clades_of(counts, {rooted, true}).lengths));
      most = std::max(most, merged);
    }
    ASSERT_LE(most, leaves - taxa.size() + 1);
    ASSERT_LE(bhv_between(cut[0], cut[1], rooted),
              std::sqrt(most) * bhv_between(pair[0], pair[1], rooted) + 1e-9);
  }
}

TEST(Subtrees, SetsAreCompleteAndSamplesUniform) {
  const auto counts = [](const Subsets& sets) {
    std::map<std::vector<Index>, double> found;
    for (std::size_t i = 0; i < sets.size(); ++i) ++found[{sets[i].begin(), sets[i].end()}];
    return found;
  };
  EXPECT_EQ(Subsets::possible(50, 4), 230300);
  EXPECT_EQ(Subsets::all(7, 3).size(), 35U);
  EXPECT_EQ(counts(Subsets::windows(7, 3)).size(), 5U);
  const auto all = counts(Subsets::all(7, 3));
  const auto drawn = counts(Subsets::sampled(7, 3, 35000, 1));
  ASSERT_EQ(all.size(), 35U);
  ASSERT_EQ(drawn.size(), 35U);
  for (const auto& [set, once] : all) EXPECT_NEAR(drawn.at(set), 1000, 125);  // 4 deviations
}

TEST(Subtrees, RestrictionAndNeighbourJoiningCommuteOnlyInTopology) {
  // The path lengths of ((a:1,b:1):1,c:1,(d:1,e:1):4), with 0.4 added between a and c.
  const Matrix distances(
      5, 5, {0, 2, 3.4, 7, 7, 2, 0, 3, 7, 7, 3.4, 3, 0, 6, 6, 7, 7, 6, 0, 2, 7, 7, 6, 2, 0});
  const std::vector<Index> kept{0, 1, 3, 4};
  const Clades after = clades_of(
      Restrictor(neighbour_joining(distances)).restricted(kept, all_indices(4)), {false, true});
  const Clades before = clades_of(neighbour_joining(distances.among(kept)), {false, true});
  EXPECT_THAT(std::span(after.lengths).first(2), Pointwise(DoubleNear(1e-12), {1.1, 0.9}));
  EXPECT_THAT(std::span(before.lengths).first(2), Pointwise(DoubleNear(1e-12), {1.0, 1.0}));
  EXPECT_THAT(SplitMatcher().match(after, before), ::testing::ElementsAre(0));
}

TEST(Subtrees, BottleneckIsTheBestOfEveryBijection) {
  RandomStream random(2, 0);
  for (std::size_t trial = 0; trial < 400; ++trial) {
    const std::size_t size = 1 + trial % 6;
    Matrix costs(size, size);
    for (double& cost : costs.values()) cost = static_cast<double>(random.below(trial + 2));
    std::vector<Index> cols = all_indices(size);
    double best = 1e9;
    do {
      double largest = 0;
      for (std::size_t row = 0; row < size; ++row)
        largest = std::max(largest, costs(row, cols[row]));
      best = std::min(best, largest);
    } while (std::ranges::next_permutation(cols).found);
    ASSERT_EQ(bottleneck(costs), best);
  }
}

TEST(Subtrees, SpearmanAllowsForTiesAndItsTestIsExact) {
  const std::vector<double> x{1, 2, 3, 4, 5};
  EXPECT_NEAR(spearman(x, std::vector<double>{5, 6, 7, 8, 7}, 1, 1).rho, 8 / std::sqrt(95), 1e-12);
  EXPECT_NEAR(spearman(x, x, 9999, 1).p_value, 2.0 / 120, 0.005);
  RandomStream random(3, 0);
  std::vector<double> a(20);
  std::vector<double> b(20);
  int false_alarms = 0;
  for (std::size_t trial = 0; trial < 1000; ++trial) {
    for (auto* values : {&a, &b}) std::ranges::generate(*values, [&] { return random.uniform(); });
    false_alarms += spearman(a, b, 19, trial).p_value <= 0.05 ? 1 : 0;
  }
  EXPECT_NEAR(false_alarms, 50, 21);  // 3 deviations
  EXPECT_TRUE(std::isnan(spearman(x, std::vector<double>(5, 1), 9, 1).p_value));
}

std::vector<Date> dates_of(const std::vector<std::string>& texts,
                           DateOrder order = DateOrder::kUnknown) {
  std::vector<WrittenDate> written;
  for (const std::string& text : texts)
    written.push_back({text, {"d.csv", written.size() + 2}, "x"});
  return parse_dates(written, order);
}

TEST(SubtreeDates, SpellingsOfOneDayAgree) {
  for (const Date date : dates_of({"2009-04-26", "2009/4/26", "2009.04.26", "20090426",
                                   "26/04/2009", "26.4.2009", "26-Apr-2009", "April 26th, 2009",
                                   " 26 APRIL 2009", "2009-04-26T10:00:00Z", "26/04/2009 0:00"}))
    EXPECT_DOUBLE_EQ(date.middle(), 2009 + 115.5 / 365);
  for (const Date date : dates_of({"2009-04", "2009-04-XX", "Apr 2009", "04/2009", "2009-04-00"}))
    EXPECT_DOUBLE_EQ(date.middle(), 2009 + 105.0 / 365);
  EXPECT_EQ(dates_of({"2009,32"})[0].middle(), 2009.32);
  EXPECT_EQ(dates_of({"2009-09-30"})[0].season(10), 2008);
  EXPECT_EQ(dates_of({"2009-10-01"})[0].season(10), 2009);
  EXPECT_EQ(dates_of({"2008.0"})[0].season(1), 2008);
  EXPECT_EQ(dates_of({"2009-XX-XX"})[0].season(10), std::nullopt);
  for (const auto* const season : {"1999", "1999.0", "1999-00", "1999/2000", "1999–00"})
    EXPECT_EQ(parse_season(season), 1999) << season;
  EXPECT_EQ(parse_season("1999-04"), std::nullopt);
}

TEST(SubtreeDates, UnreadableAndAmbiguousOnesNameTheirPlace) {
  for (const auto* const bad :
       {"", "soon", "2009-02-30", "2009-13", "26/04/09", "39929", "-2009", "Apr"}) {
    EXPECT_THAT(test::error_of([&] { dates_of({"2009", bad}); }),
                ::testing::AllOf(HasSubstr("d.csv, line 3"), HasSubstr("cannot be read")))
        << bad;
  }
  EXPECT_THAT(test::error_of([] { dates_of({"03/04/2009"}); }), HasSubstr("--date-order"));
  EXPECT_THAT(test::error_of([] { dates_of({"13/04/2009", "04/13/2009"}); }), HasSubstr("line 3"));
  const double march = dates_of({"2009-03-04"})[0].middle();
  EXPECT_EQ(dates_of({"03/04/2009"}, DateOrder::kMonthFirst)[0].middle(), march);
  EXPECT_EQ(dates_of({"03/04/2009", "04/13/2009"})[0].middle(), march);
}

TEST(SubtreeDates, AreFoundInNames) {
  const std::map<std::string, std::string> names{
      {"A_Czech_Republic_1_2014", "2014"}, {"A/Brisbane/10/2007", "2007"},
      {"x_2008_2009/04/26", "2009/04/26"}, {"A/Perth/16/2009|2009-07-04|H3N2", "2009-07-04"},
      {"x_2009_04_26", "2009_04_26"},      {"seq-2009-04-26", "2009-04-26"},
      {"A/crow/53/2004/HA/Crow/", "2004"}, {"x@2009.32", "2009.32"},
      {"x_2008_2009-13-45", "2009-13-45"}, {"x 26 Apr 2009", "26_Apr_2009"}};
  for (const auto& [name, date] : names) EXPECT_EQ(date_in_name(name), date);
  EXPECT_THAT(test::error_of([] { date_in_name("x_1998_2004_HA"); }), HasSubstr("1998 and 2004"));
  EXPECT_THAT(test::error_of([] { dates_of({date_in_name("A/Sydney/2005/03")}); }),
              HasSubstr("cannot be read"));
  EXPECT_THAT(test::error_of([] { date_in_name("x_HK_1284"); }), HasSubstr("no readable date"));
}

}  // namespace
}  // namespace treeatlas::subtrees_test
