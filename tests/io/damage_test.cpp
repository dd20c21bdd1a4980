// Text that could be read in two ways: as damage, or as a table, a title or a taxon.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "io/dates.hpp"
#include "support/trees.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas::test::damage_test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string newick_in(std::string_view text) {
  std::string out;
  write_newick(parse_trees(text), [&](std::string_view piece) { out += piece; });
  return out;
}

std::string refusal_of(std::string_view text) {
  return error_of([&] { parse_trees(text); });
}

TEST(Damage, NewickThatLostItsStartIsNotATable) {
  for (const std::string_view text :
       {"A,(B,(C,D)),E;\nA,(C,(B,D)),E;\n", "A,B),(C,D),E);\n((A,C),(B,D),E);\n", "A,(B,C),(D,E);",
        "A,B),(C,D);", "A:1,(B:1,C:1):1;", "A,(B,(C,D));\n(A,(C,(B,D)));\n"}) {
    EXPECT_THAT(refusal_of(text), HasSubstr("line 1: this line has part of a tree outside"))
        << text;
  }
  EXPECT_THAT(refusal_of("Trees, run 1\nA,(B,(C,D)),E;\n"),
              HasSubstr("line 2: this line has part"));
}

TEST(Damage, CommaTablesOfUnquotedTreesRead) {
  for (const std::string_view text :
       {"x,(a,b,c);\ny,(a,c,b);\n", "x,(a,b,c),1\ny,(a,c,b),2\n", "x,(a,b,c);,1\ny,(a,c,b);,2\n",
        "id,tree,note\n1),(a,b,c),seen;\n2),(a,c,b),\n"}) {
    EXPECT_EQ(newick_in(text), "(a,b,c);\n(a,c,b);\n") << text;
  }
}

TEST(Damage, DecimalCommasAreNotTaxa) {
  EXPECT_THAT(refusal_of("((A:0,1,B:0,2):0,3,C:0,4,D:0,5);"),
              HasSubstr("line 1: tree 1 has a decimal comma in '0,1'"));
  for (const std::string_view text :
       {"(1:0,5,2:0,6,3:0,7);", "(A:1,B:2,C:1,5e-3);", "((A,B):0,3,C,D);", "((A,B)0,95,C,D);"}) {
    EXPECT_THAT(refusal_of(text), HasSubstr("decimal comma")) << text;
  }
  for (const std::string_view text : {"(1:1,2:1,3:1,4:1);", "((1,2):1,3,4);", "(A:1,'2',C,D);"}) {
    EXPECT_EQ(parse_trees(text).taxa().size(), 4U) << text;
  }
}

TEST(Damage, WhatWeWriteIsNotTakenForIt) {
  for (const std::string_view text : {"(A:1, 2,C);\n", "((A,B):1, 2,3);\n", "(1,2,3);\n", "(A);\n"})
    EXPECT_EQ(newick_in(text), text);
}

TEST(Damage, ALineEndInACommentOrQuoteEndsNoTree) {
  EXPECT_EQ(newick_in("(a,b,c)[was\n(a,c,b)]\n(b,a,c)'x\n(y)'\n(c,a,b);"),
            "(a,b,c);\n(b,a,c);\n(c,a,b);\n");
}

TEST(Damage, NumbersDoNotOverflow) {
  EXPECT_THAT(refusal_of("((a:1e308):1e308,b,c);"), HasSubstr("sum is not finite"));
  EXPECT_THAT(refusal_of("[&W 1e308/1e-9] (a,b,c);"), HasSubstr("has the weight"));
  EXPECT_THAT(error_of([] { parse_dates(std::vector<WrittenDate>{{"2009.32e31"}}); }),
              HasSubstr("cannot be read"));
}

TEST(Damage, ANumberThatIsNotTranslatedIsNotATaxon) {
  const std::string tree = "tree a = ((1,2),(3,5)); end;";
  EXPECT_THAT(refusal_of("#NEXUS\nbegin trees; translate 1 A, 2 B, 3 C, 4 D;\n" + tree),
              HasSubstr("line 3: tree 1 (a) has the leaf number '5', which is not in"));
  EXPECT_THAT(refusal_of("#NEXUS\nbegin taxa; taxlabels A B C D; end; begin trees;" + tree),
              HasSubstr("leaf number '5'"));
  EXPECT_THAT(
      parse_trees("#NEXUS\nbegin trees; translate 1 A, 2 B, 3 C, 4 5;" + tree).taxa().names(),
      ElementsAre("A", "B", "C", "5"));
}

TEST(Damage, ARootOfATraceIsATaxonOnlyIfItIsNamedAsASample) {
  const auto taxa_with_root = [](const std::string& root) {
    const std::string tree = "((A:1,B:1):1)" + root + ";\n";
    return parse_trees("Iteration\ttree\n0\t" + tree + "10\t" + tree).taxa().names();
  };
  for (const char* const root : {"root", "Root", "ORIGIN", "mrca", "Node_12", "'node 1'", "95"})
    EXPECT_THAT(taxa_with_root(root), ElementsAre("A", "B")) << root;
  EXPECT_THAT(taxa_with_root("Fossil"), ElementsAre("A", "B", "Fossil"));
}

TEST(Damage, EachTreeMayHaveATitle) {
  for (const std::string_view text :
       {"Tree 1:\n(a,b,c);\nTree 2:\n(a,c,b);", "Tree 1\n(a,b,c)\n\nTree 2\n(a,c,b)\n",
        "Tree 1 (ML, best)\n(a,b,c);\nTree 2 (ML, next)\n-----\n[&U] (a,c,b);",
        "Trees\none (a,b,c);\ntwo (a,\nc,b);"}) {
    EXPECT_EQ(newick_in(text), "(a,b,c);\n(a,c,b);\n") << text;
  }
  EXPECT_THAT(refusal_of("Tree 1:\n(a,b,c);\nb,c)\n(a,b,c);"), HasSubstr("line 3: 'b,c)' is not"));
  EXPECT_THAT(refusal_of("(a,b,c);\nKilled\n(a,b,c);"), HasSubstr("line 2: 'Killed' is not"));
}

TEST(Damage, ValuesInParenthesesAreNotTheTrees) {
  for (const std::string_view text :
       {"id\tCI\ttree\nx\t(0.1, 0.5)\t(a,b,c)\n", "CI\ttree\n(0.1, 0.5)\t(a,b,c);\n",
        "id,Newick,sites\nx,\"(a,b,c)\",\"(liver, lung)\"\n",
        "id,CI,phylo\nx,(0.1, 0.5),(a,b,c);\n",
        "id\tCI\ttree\nw\t(0.1, 0.5)\tNA\nx\t(0.1, 0.5)\t(a,b,c);\n"}) {
    EXPECT_EQ(newick_in(text), "(a,b,c);\n") << text;
  }
}

}  // namespace
}  // namespace treeatlas::test::damage_test
