#include "naive/conflicts.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "structure/arrangement_trees.hpp"
#include "structure/conflict_tables.hpp"
#include "structure/conflict_words.hpp"
#include "structure/find_conflicts.hpp"
#include "structure/repeated_trees.hpp"
#include "support/trees.hpp"

namespace treeatlas::test {
namespace {

using naive::Bipartition;
using naive::Bipartitions;
using naive::TaxonGroup;

/// A few variants of one tree in unequal numbers, and some rare ones. Weights may be 0.
TreeSet trees_in_dispute(std::uint64_t seed, double missing) {
  RandomStream random(seed, 1);
  const std::size_t leaves = 4 + random.below(16);
  const TreeSet variants =
      similar_trees(30, leaves, 1 + seed % 2, seed, {.polytomy = seed % 3 == 0 ? 0.2 : 0});
  const std::size_t common = 2 + random.below(6);
  TreeSet trees = variants.empty_copy();
  for (int i = 0; i < 60; ++i) {
    std::vector<TaxonId> kept = all_indices(leaves);
    for (std::size_t taxon = 1; taxon < leaves; ++taxon) {
      if (random.uniform() < missing) kept[(taxon + static_cast<std::size_t>(i)) % leaves] = kNone;
    }
    trees.add(relabelled(variants[random.below(i % 4 == 0 ? 30 : common)], kept),
              {.weight = seed % 5 < 2 ? static_cast<double>(random.below(4)) / 2 : 1});
  }
  return trees;
}

/// Reads a result in the oracle's terms.
struct ConflictsAsSets {
  explicit ConflictsAsSets(const Conflicts& result)
      : found(&result), all(naive::taxa_and_root(*result.tree, result.rooted)) {}

  Bipartition split(const std::vector<TaxonId>& side) const {
    return naive::bipartition_of({side.begin(), side.end()}, all);
  }
  Bipartitions splits(const Conflict& conflict, const std::vector<Index>& which) const {
    Bipartitions result;
    for (const Index i : which) result.insert(split(taxa_of_split(*found, conflict, i)));
    return result;
  }
  Bipartitions splits(const Conflict& conflict) const {
    return splits(conflict, all_indices(conflict.splits.size()));
  }
  TaxonGroup part(const Conflict& conflict, Index which) const {
    if (which == kNone) return {};
    const std::vector<TaxonId> taxa = taxa_of_part(*found, conflict.parts[which]);
    TaxonGroup group(taxa.begin(), taxa.end());
    if (found->rooted && which == conflict.base()) group.insert(kNone);
    return group;
  }
  std::map<Bipartition, double> agreed() const {
    std::map<Bipartition, double> result;
    for (const AgreedNode& node : found->nodes) {
      if (!std::isnan(node.frequency))
        result[split(taxa_of_part(*found, {node.first, node.size}))] = node.frequency;
    }
    return result;
  }

  const Conflicts* found;
  TaxonGroup all;
};

void expect_conflict_as_defined(const TreeSet& trees, const Conflicts& found,
                                const Conflict& conflict) {
  const ConflictsAsSets sets(found);
  const auto expected = naive::describe_conflict_of(trees, found.rooted, sets.splits(conflict));
  std::set<TaxonGroup> parts;
  for (Index part = 0; part < conflict.parts.size(); ++part)
    parts.insert(sets.part(conflict, part));
  EXPECT_EQ(parts, expected.parts);
  EXPECT_EQ(sets.part(conflict, conflict.mover), expected.mover);
  EXPECT_EQ(conflict.trees, expected.arrangement_of_tree.size());
  for (Index i = 0; i < conflict.splits.size(); ++i) {
    EXPECT_NEAR(conflict.splits[i].frequency,
                expected.frequencies.at(*sets.splits(conflict, {i}).begin()), 1e-12);
    EXPECT_GT(conflict.splits[i].frequency, 0.0999);
  }
  ASSERT_EQ(conflict.arrangements.size(), expected.arrangements.size());
  for (const Arrangement& one : conflict.arrangements) {
    EXPECT_NEAR(one.frequency, expected.arrangements.at(sets.splits(conflict, one.splits)), 1e-12);
    EXPECT_EQ(arrangement_tree(conflict, one).nodes().size(),
              conflict.base() + one.splits.size() + 1);
  }
  std::map<std::size_t, Bipartitions> of_tree;
  for (std::size_t tree = 0; tree < trees.size(); ++tree) {
    if (const Index one = conflict.arrangement_of_tree[tree]; one != kNone)
      of_tree[tree] = sets.splits(conflict, conflict.arrangements[one].splits);
  }
  EXPECT_EQ(of_tree, expected.arrangement_of_tree);
  EXPECT_EQ(&found.conflicts[found.nodes[conflict.node].conflict], &conflict);
}

TEST(Conflicts, MatchTheDefinitionsOnSeededSets) {
  std::size_t movers = 0;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    const TreeSet trees = trees_in_dispute(seed, 0);
    const bool rooted = seed % 4 < 2;
    const Conflicts found = find_conflicts(
        trees, {.rooted = rooted, .outgroup = all_indices(seed % 7 < 3 ? seed % 7 : 0)}, Context{});
    const ConflictsAsSets sets(found);
    const auto expected = naive::agreement_and_conflicts(trees, rooted);
    EXPECT_EQ(sets.agreed(), expected.agreed);
    EXPECT_EQ(found.agreed, expected.agreed.size());
    ASSERT_EQ(found.conflicts.size(), expected.conflicts.size());
    for (const Conflict& conflict : found.conflicts) {
      EXPECT_NEAR(conflict.share, expected.conflicts.at(sets.splits(conflict)), 1e-9);
      expect_conflict_as_defined(trees, found, conflict);
      movers += conflict.mover != kNone ? 1 : 0;
    }
  }
  EXPECT_GT(movers, 0U);
}

TEST(Conflicts, CountOnlyTreesWithEveryPartWhenTaxaAreMissing) {
  std::size_t conflicts = 0;
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    SCOPED_TRACE(seed);
    const TreeSet trees = trees_in_dispute(seed, seed % 3 == 0 ? 0.25 : 0.08);
    const Conflicts found = find_conflicts(trees, {.rooted = seed % 4 < 2}, Context{});
    ASSERT_TRUE(found.has_missing_taxa);
    const ConflictsAsSets sets(found);
    Bipartitions all;
    for (const auto& [split, frequency] : sets.agreed()) {
      EXPECT_GT(frequency, 0.5);
      all.insert(split);
    }
    for (const Conflict& conflict : found.conflicts) {
      expect_conflict_as_defined(trees, found, conflict);
      all.merge(sets.splits(conflict));
    }
    EXPECT_EQ(naive::incompatible_groups(all).size(), found.agreed + found.conflicts.size());
    conflicts += found.conflicts.size();
  }
  EXPECT_GT(conflicts, 60U);
}

TEST(Conflicts, TreesThatLackATaxonSayNothingOfItsPlace) {
  const TreeSet trees =
      repeated_trees({{30, "(((a,x),b),(c,d),(e,(f,g)));"}, {70, "((a,b),(c,d),(e,(f,g)));"}});
  const Conflicts found = find_conflicts(trees, {}, Context{});
  EXPECT_TRUE(found.conflicts.empty());
  EXPECT_EQ(found.agreed, 5U);
}

TEST(Conflicts, LeaveOutATaxonThatFewTreesHave) {
  const TreeSet trees = repeated_trees(
      {{1, "(((a,x),b),c,(d,e));"}, {29, "((a,b),c,(d,e));"}, {20, "((a,c),b,(d,e));"}});
  const Conflicts found = find_conflicts(trees, {}, Context{});
  EXPECT_THAT(found.left_out, testing::ElementsAre(*trees.taxa().find("x")));
  ASSERT_EQ(found.conflicts.size(), 1U);
  EXPECT_DOUBLE_EQ(found.conflicts[0].splits[0].frequency, 0.6);
}

/// The same trees, with their taxa numbered backwards and their children shuffled.
TreeSet with_taxa_and_children_reordered(const TreeSet& trees) {
  auto taxa = std::make_shared<Taxa>();
  std::vector<TaxonId> renamed(trees.taxa().size());
  for (auto taxon = static_cast<TaxonId>(renamed.size()); taxon-- > 0;)
    renamed[taxon] = taxa->intern(trees.taxa().name(taxon));
  TreeSet result(taxa);
  RandomStream random(1, 2);
  for (std::size_t i = 0; i < trees.size(); ++i)
    result.add(with_children_shuffled(relabelled(trees[i], renamed), random), trees.info(i));
  return result;
}

TEST(Conflicts, DoNotDependOnThreadsOrTheOrderOfTaxaAndChildren) {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    const TreeSet trees = joined(std::vector(10, trees_in_dispute(seed, seed % 3 == 0 ? 0.1 : 0)));
    const ConflictOptions options{.rooted = seed % 2 == 0};
    const Conflicts one = find_conflicts(trees, options, {.threads = 1});
    const Conflicts other =
        find_conflicts(with_taxa_and_children_reordered(trees), options, {.threads = 3});
    EXPECT_EQ(conflict_verdict(one, 9), conflict_verdict(other, 9)) << seed;
    const Table table = arrangements_table(one);
    const Table other_table = arrangements_table(other);
    for (std::size_t i = 0; i < table.columns().size(); ++i)
      EXPECT_EQ(table.columns()[i].cells, other_table.columns()[i].cells) << seed;
  }
}

TEST(Conflicts, FindTheTaxonThatMovesAlongALongLadder) {
  const TreeSet trees = parse_trees(ladders(600), {}, Context{});
  const Conflicts found = find_conflicts(trees, {}, Context{});
  ASSERT_EQ(found.conflicts.size(), 1U);
  const Conflict& conflict = found.conflicts[0];
  ASSERT_NE(conflict.mover, kNone);
  EXPECT_EQ(conflict.parts[conflict.mover].size, 1U);
  EXPECT_NEAR(conflict.share, 1, 1e-9);
}

TEST(Conflicts, AreNoneAmongTooFewTaxaOrTrees) {
  for (const char* const text :
       {"(a,b);", "(a,b,c);", "(a,b);(c,d);", "((a,b),(c,d));", "(a,b,c);(d,e,f);"}) {
    for (const bool rooted : {false, true}) {
      const Conflicts found =
          find_conflicts(parse_trees(text, {}, Context{}), {.rooted = rooted}, Context{});
      EXPECT_TRUE(found.conflicts.empty()) << text;
      EXPECT_LE(conflict_verdict(found, 3).size(), 2U) << text;
    }
  }
  EXPECT_FALSE(find_conflicts(empty_set(5), {}, Context{}).tree);
}

}  // namespace
}  // namespace treeatlas::test
