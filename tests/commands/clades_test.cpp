#include "treeatlas/analysis/clades.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "support/trees.hpp"

namespace treeatlas::test::clades_test {
namespace {

using ::testing::HasSubstr;
using Side = std::set<TaxonId>;

/// The leaves below each node.
std::vector<Side> clades_in(const Tree& tree) {
  std::vector<Side> below(tree.nodes().size());
  for (Index i = 0; i < tree.root(); ++i) {
    if (tree.nodes()[i].is_leaf()) below[i] = {tree.nodes()[i].taxon};
    below[tree.nodes()[i].parent].insert(below[i].begin(), below[i].end());
  }
  return below;
}

/// Whether the tree has the split, if it is informative.
std::optional<bool> has_split(const Tree& tree, const std::vector<TaxonId>& side, bool rooted) {
  Side inside;
  Side outside;
  for (const TaxonId taxon : tree.taxa())
    (std::ranges::count(side, taxon) > 0 ? inside : outside).insert(taxon);
  if (inside.size() < 2 || outside.size() < (rooted ? 1U : 2U)) return std::nullopt;
  return std::ranges::any_of(clades_in(tree), [&](const Side& clade) {
    return clade == inside || (!rooted && clade == outside);
  });
}

TEST(Clades, FrequenciesMatchTheDefinition) {
  for (const double missing : {0.0, 0.25}) {
    for (const bool rooted : {false, true}) {
      const TreeSet trees = similar_trees(24, 10, 2, 1, {.polytomy = 0.1, .missing = missing});
      TreeGroups groups{{"a", "b", "c"}};
      for (Index tree = 0; tree < trees.size(); ++tree) groups.of_tree.push_back(tree % 3);
      const CladeContrast found = contrast_clades(trees, groups, {rooted});
      ASSERT_GT(found.clades.size(), 7U);
      for (const CladeDifference& clade : found.clades) {
        std::vector<std::size_t> informative(3);
        std::vector<double> agreeing(3);
        for (Index tree = 0; tree < trees.size(); ++tree) {
          const std::optional<bool> has = has_split(trees[tree], clade.side, rooted);
          informative[tree % 3] += has ? 1 : 0;
          agreeing[tree % 3] += has == true ? 1 : 0;
        }
        EXPECT_EQ(clade.informative, informative);
        for (std::size_t g = 0; g < 3; ++g) {
          EXPECT_THAT(clade.frequencies[g],
                      ::testing::NanSensitiveDoubleNear(
                          agreeing[g] / static_cast<double>(informative[g]), 1e-12));
        }
      }
    }
  }
}

TEST(Clades, NamesTheTaxonThatMoves) {
  std::string table = "name\ttree\tkind\n";
  for (int i = 0; i < 10; ++i)
    table += "p\t(((x,a),b),(c,d),(e,(f,g)));\tone\nq\t((a,b),(c,d),(e,(f,(g,x))));\ttwo\n";
  const TreeSet trees = parse_trees(table);
  const CladeContrast found = find_clades(trees, {.cohort = {.by = "kind"}});
  EXPECT_EQ(trees.taxa().name(found.taxa.front().taxon), "x");
  EXPECT_EQ(found.clades.front().separation, 1);
  EXPECT_THAT(on_clades(found), HasSubstr("(x and a) group together in 100% of one but 0% of two"));
  // R's qbeta(0.025, 10.5, 0.5).
  EXPECT_NEAR(std::get<Table::Numbers>(clade_table(found).columns()[8].cells)[0], 0.7828037, 1e-6);
}

TEST(PublicData, ThePlantedDifferencesComeFirst) {
  const auto path = public_data("planted/genes400.nwk");
  if (!path) GTEST_SKIP() << "the public data are not here";
  const TreeSet both =
      read_trees(std::vector{*path, *public_data("planted/genes400.generating.nwk")});
  const CladeContrast found = find_clades(
      read_trees(std::vector{*path}),
      {.cohort = {.meta = {*public_data("planted/genes400.truth.tsv")}, .by = "truth"}});
  for (std::size_t rank = 0; rank < 30; ++rank) {
    const std::vector<TaxonId>& side = found.clades.at(rank).side;
    EXPECT_EQ(has_split(both[400], side, false) != has_split(both[401], side, false), rank < 26)
        << rank;
  }
}

}  // namespace
}  // namespace treeatlas::test::clades_test
