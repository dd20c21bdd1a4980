#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <memory>

#include "io/write_table.hpp"
#include "support/trees.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas::test::write_test {
namespace {

std::string written(const TreeSet& trees, void (*write)(const TreeSet&, const TextSink&)) {
  std::string out;
  write(trees, [&](std::string_view piece) { out += piece; });
  return out;
}

rc::Gen<std::string> awkward_name() {
  return rc::gen::nonEmpty(
      rc::gen::container<std::string>(rc::gen::elementOf(std::string("ab1 '\"()[]:;,=#*-\t\\"))));
}

RC_GTEST_PROP(Write, TreesReadBackTheSame, (std::uint64_t seed, bool rooted)) {
  auto taxa = std::make_shared<Taxa>();
  while (taxa->size() < 6) taxa->intern(*awkward_name());
  RandomStream random(seed, 0);
  TreeSet trees(taxa);
  trees.add(random_tree(6, random, {.polytomy = 0.3}).with_rooting(rooted),
            {.name = *awkward_name(), .weight = random.uniform()});
  std::string safe_name = trees.info(0).name;
  for (const char mark : std::string_view("()[];=")) std::ranges::replace(safe_name, mark, '_');
  for (const auto write : {write_newick, write_nexus}) {
    RC_LOG() << written(trees, write);
    const TreeSet again = parse_trees(written(trees, write));
    RC_ASSERT(written(again, write_newick) == written(trees, write_newick));
    RC_ASSERT(write == write_newick || again.names() == std::vector{safe_name});
  }
}

TEST(Write, KeepsSupportAndAnnotations) {
  const std::string_view text =
      "((a[&x=1]:1[&rate=2],b:1[&&NHX:S=3])88.1/97:1,c:1,(d:1,e:1)'[q1=0.6;q2=0.3]':1[95]);\n";
  EXPECT_EQ(written(parse_trees(text, {.keep_notes = true}), write_newick), text);
  const std::string nexus =
      written(fixture({"nested_comments.nex"}, {.keep_notes = true}), write_nexus);
  EXPECT_NE(nexus.find("tree STATE_0 = [&R] [&lnP=-9.5,count_1_=3.0,prec={1.0,-2e-3}] (("),
            std::string::npos);
}

TEST(Write, ALadderNeedsNoRecursion) {
  const std::string text = ladders(200'000);
  EXPECT_TRUE(written(parse_trees(text), write_newick) == text);
}

TEST(Write, TableCellsAreGuardedAndReadBack) {
  const Table::Texts names{"=1+1", "@x", "-", "'=y", "'z", "a\tb", "say \"no\""};
  Table table;
  table.add("name", names);
  table.add("tree", Table::Texts(names.size(), "(a,b,c);"));
  table.add("value", Table::Numbers(names.size(), kNA));
  const std::string text = to_tsv(table);
  EXPECT_TRUE(text.starts_with("name\ttree\tvalue\n'=1+1\t(a,b,c);\tNA\n'@x\t")) << text;
  EXPECT_EQ(parse_trees(text).names(), names);
}

TEST(Write, ARootsCommentDoesNotBecomeAWeight) {
  for (const char* text : {"(a,b,c)[5]'';", "(a,b,c)[5]:NA;"}) {
    const std::string once = written(parse_trees(text, {.keep_notes = true}), write_newick);
    EXPECT_EQ(once, "(a,b,c)''[5];\n");
    EXPECT_EQ(parse_trees(once).info(0).weight, 1);
  }
}

}  // namespace
}  // namespace treeatlas::test::write_test
