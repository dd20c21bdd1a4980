// Plain trees take a faster way through the parser, but not after a tree that is not plain.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>
#include <string>

#include "support/trees.hpp"

namespace treeatlas::test::plain_newick_test {
namespace {

/// All that is read from the text, or the error.
std::string reading_of(const std::string& text, bool in_general_way) {
  std::string found;
  const std::string first = in_general_way ? "(y,'z');" : "(y,z);";
  const std::string error = error_of([&] {
    const TreeSet trees = parse_trees(first + text);
    for (const std::string& name : trees.taxa().names()) found += name + '|';
    for (const Tree& tree : trees.trees()) {
      found += tree.is_rooted() ? "rooted" : "unrooted";
      for (const Node& node : tree.nodes())
        found += fmt::format(" {},{},{}", node.parent, node.taxon, node.length);
    }
  });
  return found + error;
}

TEST(PlainNewick, ReadsAsAnyOtherEvenWhenItIsDamaged) {
  constexpr std::array kTrees{"((a:1,b:2.5e-1)95:-0.0,((c:1):2,long_name_of_a_taxon:1)0.5:3):0;",
                              "((1,2),(3,(4,5)),6);", "((a,b)0,(7:1,8:2)1,(e)9);"};
  constexpr std::string_view kMarks = "(),:.05e- '\n";
  for (const std::string tree : kTrees) {
    EXPECT_EQ(reading_of(tree + tree, false), reading_of(tree + tree, true));
    for (std::size_t at = 1; at < tree.size(); ++at) {
      const std::string shorter = std::string(tree).erase(at, 1);
      EXPECT_EQ(reading_of(shorter, false), reading_of(shorter, true)) << shorter;
      for (const char mark : kMarks) {
        const std::string longer = std::string(tree).insert(at, 1, mark);
        EXPECT_EQ(reading_of(longer, false), reading_of(longer, true)) << longer;
      }
    }
  }
}

TEST(PlainNewick, LosesNoSupportWhenNotesAreKept) {
  const TreeSet trees = parse_trees("((a,b),c,d);((a,b)95,c,d);", {.keep_notes = true});
  EXPECT_TRUE(trees[0].notes().empty());
  ASSERT_EQ(trees[1].notes().size(), 6U);
  EXPECT_EQ(trees[1].notes()[2].label, "95");
}

TEST(PlainNewick, TellsApartNamesThatDifferInOneByteOrInLength) {
  for (std::size_t length = 1; length < 28; ++length) {
    const std::string name(length, 'a');
    std::string tree = fmt::format("({0},{0}a", name);
    for (std::size_t at = 0; at < length; ++at) tree += ',' + std::string(name).replace(at, 1, "b");
    tree += ");";
    EXPECT_EQ(parse_trees(tree + tree).taxa().size(), length + 2);
  }
}

TEST(PlainNewick, ReadsRunsOfParenthesesOfAnyLength) {
  std::string left = "a";
  std::string right = "a";
  for (int leaf = 0; leaf < 150; ++leaf) {
    left = fmt::format("({},t{})", left, leaf);
    right = fmt::format("(t{},{})", leaf, right);
    const std::string text = fmt::format("{};{};", left, right);
    EXPECT_EQ(reading_of(text, false), reading_of(text, true));
  }
}

}  // namespace
}  // namespace treeatlas::test::plain_newick_test
