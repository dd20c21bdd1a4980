#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "support/trees.hpp"
#include "treeatlas/io/tree_assembler.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas::test::read_test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string rewritten(std::string_view text, const ReadOptions& options = {}) {
  std::string out;
  write_newick(parse_trees(text, options), [&](std::string_view piece) { out += piece; });
  return out;
}

std::string error_in(std::string_view text) {
  return error_of([&] { parse_trees(text); });
}

TEST(Read, OrdinaryFormsOfAFileGiveTheSameTrees) {
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): long files are written in two parts
  for (const std::string_view text : {
           "((a,b),c,d);((a,c),b,d);",
           "\xEF\xBB\xBF\r\n((a,b),c,d);\r\n\r\n((a,c),b,d);\r\n",
           "((a,b),c,d);\r((a,c),b,d);\r",
           "((a,b),c,d)\n((a,c),b,d)",
           "( ( a , b ) ,\n\tc , d ) ;\n(('a',\"c\"),[note]b,d);;\n",
           "((((a,b)),c,d));((a,c)95,b,d)root;",
           "    2\n((a,b),c,d);\n((a,c),b,d);",
           "My trees (run 1, final); don't edit\n\n((a,b),c,d);\n# it's (odd);\n((a,c),b,d);",
           "[&U] ((a,b),c,d);\n[&U]((a,c),b,d);",
           "one ((a,b),c,d);\ntwo = ((a,c),b,d);",
           ">one\n((a,b),c,d);\n>two\n((a,c),b,d);",
           "#nexus\nBEGIN TREES; TREE * x=((a,b),c,d); Tree 'y z' [p] = ((a,c),b,d); END;",
           "[note]\n#NEXUS\nbegin trees; tree x = ((a,b),c,d); end;\n"
           "#NEXUS\nbegin trees; translate 1 a, 2 c,; tree y = ((1,2),b,d); end;",
           "#NEXUS begin taxa; taxlabels a b c d; end; begin data; matrix a (01) b 'x;'; end;"
           "begin trees; tree x = ((1,2),3,4); tree y = ((1,3),2,4); end;",
           "tread 'two' ((a b ) c d )* ((a c )=95 b d );\nproc-;",
           "((a b ) c d )*\n((a c ) b d );",
           "xread 'm' 2 4\na 01\nb 0[01]\nc 11\nd 10\n;\nccode [ 0;\ntread ((0 1) 2 3);tread ((0 "
           "2) 1 3);",
           "id\ttree\nx\t((a,b),c,d);\ny\t((a,c),b,d);\n",
           "x\t((a,b),c,d);\ny\t((a,c),b,d)",
           "Cohort (2020, "
           "final)\n\nid,tree,age\r\nx,\"((a,b),c,d);\",1\r\n,,\r\ny,\"((a,c),b,d);\",2\r\n",
           "id,tree,age\nx,((a,b),c,d);,1\ny,((a,c),b,d);,2\n",
           "tree;id\n\"((a,b),c,d);\";x\n\"((a,c),b,d);\";y\n",
           "id;tree\nx;((a,b),c,d);\ny;((a,c),b,d);\n",
           "tree\n\"((a,b),c,d);\"\n\"((a,c),b,d);\"\n",
       }) {
    EXPECT_EQ(rewritten(text), "((a,b),c,d);\n((a,c),b,d);\n") << text;
  }
  // NOLINTEND(bugprone-suspicious-missing-comma)
}

TEST(Read, LabelsStayAsTyped) {
  EXPECT_THAT(fixture({"quoted_labels.nwk"}).taxa().names(),
              ElementsAre("isolate:7", "O'Neill 3", "oak (red), 2", "fern [wet]", "a;b"));
  EXPECT_THAT(fixture({"unicode_and_case.nwk"}).taxa().names(),
              ElementsAre("Ærø", "São_Tomé", "日本語", "Ελληνικά", "abc1", "ABC1"));
  EXPECT_THAT(fixture({"bom_crlf.nex"}).taxa().names(),
              ElementsAre("ant", "bee", "cod", "doe", "elk"));
  EXPECT_THAT(parse_trees("(Homo sapiens,O'Neill,007,A/swine#3);").taxa().names(),
              ElementsAre("Homo sapiens", "O'Neill", "007", "A/swine#3"));
}

TEST(Read, OnlyAnUnquotedUnderscoreIsASpace) {
  EXPECT_EQ(fixture({"underscore_vs_space.nwk"}).taxa().name(0), "Mus_musculus");
  EXPECT_EQ(parse_trees("(a_b,c,d);('a_b',c,d);('a b',c,d);").taxa().size(), 3U);
  EXPECT_EQ(rewritten("('a_b','a b',c);"), "('a_b','a b',c);\n");
}

TEST(Read, CommentsAreInert) {
  const TreeSet trees = fixture({"nested_comments.nex"});
  ASSERT_EQ(trees.size(), 1U);
  EXPECT_EQ(to_newick(trees[0], trees.taxa()),
            "((ant:1,bee:1):2,(cod:2,(doe:1.5,elk:1.5):0.5):1);");
}

TEST(Read, RootingFollowsTheFlagOrElseTheShape) {
  std::vector<bool> rooted;
  const TreeSet trees = parse_trees("(a,(b,c));(a,b,c);[&U](a,(b,c));[&r](a,b,c);((a,(b,c)));");
  for (const Tree& tree : trees.trees()) rooted.push_back(tree.is_rooted());
  EXPECT_THAT(rooted, ElementsAre(true, false, false, true, true));
}

TEST(Read, WeightsComeFromFlagsAndFromPhylip) {
  const TreeSet trees = fixture({"tree_weights.trprobs"});
  EXPECT_EQ(trees.info(0).weight, 0.5);
  EXPECT_EQ(trees.info(1).weight, 0.375);
  EXPECT_EQ(trees.info(2).weight, 0.125);
  EXPECT_EQ(rewritten("(a,b,c)[0.2500];"), "[&W 0.25] (a,b,c);\n");
}

TEST(Read, ANamedOneChildNodeIsASampledAncestorOnEvidence) {
  const TreeSet trees = fixture({"sampled_ancestors.trees"});
  for (const Tree& tree : trees.trees()) {
    EXPECT_EQ(to_newick(tree, trees.taxa()), "(((A:2,B:2):1,Fossil:0):1,C:4):0;");
  }
  EXPECT_EQ(rewritten("(((a:1,b:1):1)95:2,c:1,d:1);"), "((a:1,b:1):3,c:1,d:1);\n");
  EXPECT_EQ(rewritten("(((1:1,2:1):1)5:2,3:1);"), "((1:1,2:1):3,3:1);\n");
  EXPECT_EQ(rewritten("(((1:1,2:1):1)5:2,3:1);(1,5);"), "(((1:1,2:1):1,5:0):2,3:1);\n(1,5);\n");
}

/// "(((a:1,b:1)n:1)x:2,c:4);" as another program would hand it over.
TreeSet assembled(const std::string& one_child_label) {
  TreeAssembler assembler("trees");
  TreeAssembler::Parts parts;
  parts.nodes = {{},
                 {0, kNone, 2},
                 {0, assembler.label("c"), 4},
                 {1, kNone, 1},
                 {3, assembler.label("a"), 1},
                 {3, assembler.label("b"), 1}};
  parts.notes = {{}, {one_child_label}, {}, {"n"}, {}, {}};
  assembler.add(std::move(parts));
  return std::move(assembler).finish();
}

TEST(Read, InnerNamesOfTreesInMemoryFollowTheRulesForFiles) {
  const Context context{
      .held = std::make_shared<std::map<std::string, std::any>>(std::map<std::string, std::any>{
          {"held", assembled("x")}, {"other", std::string("(a,x,c);")}})};
  const auto first = [&](const std::vector<std::string>& paths, const ReadOptions& options) {
    const TreeSet trees = read_trees(paths, options, context);
    return to_newick(trees[0], trees.taxa());
  };
  EXPECT_EQ(first({"held"}, {}), "((a:1,b:1)n:3,c:4);");
  EXPECT_EQ(first({"held", "other"}, {}), "(((a:1,b:1)n:1,x:0):2,c:4);");
  EXPECT_EQ(first({"held"}, {.inner_taxa = true}), "(((a:1,b:1,n:0):1,x:0):2,c:4);");
  EXPECT_THAT(error_of([] { assembled("#H1"); }), HasSubstr("is a network"));
}

TEST(Read, LateEvidenceReachesTreesThatDidNotFitInMemory) {
  const Context context{
      .held = std::make_shared<std::map<std::string, std::any>>(std::map<std::string, std::any>{
          {"text", std::string("(((a:1,b#1:1):1)x:2,(c:1)y:3);(b,x,c);")}})};
  const TreeSet trees = stream_trees(std::vector<std::string>{"text"}, {}, 1, context).collect();
  EXPECT_EQ(to_newick(trees[0], trees.taxa()), "(((a:1,b:1):1,x:0):2,c:4);");
}

TEST(Read, TreesAreNamedByTheFileOrElseByPosition) {
  EXPECT_THAT(parse_trees("(a,b,c);(a,b,c);").names(), ElementsAre("1", "2"));
  EXPECT_THAT(parse_trees("tree\tid\n(a,b,c);\t'=x\n").names(), ElementsAre("=x"));
  EXPECT_THAT(parse_trees(",id,tree\n0,x,\"(a,b,c);\"\n").names(), ElementsAre("x"));
  EXPECT_THAT(fixture({"translate_order.run1.t", "underscore_vs_space.nwk"}).names(),
              ElementsAre("translate_order.run1.t:gen.0", "underscore_vs_space.nwk:1",
                          "underscore_vs_space.nwk:2"));
}

TEST(Read, TheFirstRowOfATableIsNeverLostInSilence) {
  EXPECT_THAT(parse_trees("id\ttree\n\"a\nb\"\t(a,b,c);\nc\t(a,b,c);").names(),
              ElementsAre("a\nb", "c"));
  EXPECT_THAT(parse_trees("id\ttree\na[\t(a,b,c);\nc\t(a,b,c);").names(), ElementsAre("a[", "c"));
  std::string notice;
  const Context context{.on_notice = [&](const Notice& told) { notice = told.text; }};
  EXPECT_THAT(parse_trees("id\ttree\tn\n\tNA\t2\nc\t(a,b,c);\t3", {}, context).names(),
              ElementsAre("c"));
  EXPECT_THAT(notice, HasSubstr("line 2: left out 1 row with no tree"));
}

TEST(Read, ATableWithTwoColumnsOfTreesNeedsAChoice) {
  const std::string_view table = "id\tgene\tspecies\nx\t(a,b,c);\t(d,e,f);\n";
  EXPECT_THAT(error_in(table),
              HasSubstr("columns 'gene' and 'species'; choose one with --tree-column"));
  EXPECT_EQ(rewritten(table, {.tree_column = "Species"}), "(d,e,f);\n");
}

TEST(Read, ARunningChainReadsUpToItsLastWholeTreeWhereverItStops) {
  const std::string tree = "((a[&r={1,2}]:1.5e-3,'b c':2):1,c:1,d:1)";
  const std::vector<std::pair<std::string, std::string>> starts_and_lines{
      {"", tree},
      {"#NEXUS\nbegin trees;\n", "tree STATE_1 [&x=1] = [&R] " + tree},
      {"id\ttree\n", "1\t" + tree}};
  for (const auto& [start, line] : starts_and_lines) {
    for (std::size_t length = 1; length < line.size(); ++length) {
      std::vector<std::string> notices;
      const Context context{.on_notice = [&](const Notice& told) { notices.push_back(told.text); }};
      const std::string text = start + line + ";\n" + line.substr(0, length);
      EXPECT_EQ(parse_trees(text, {}, context).size(), 1U) << text;
      EXPECT_EQ(notices.size(), 1U) << text;
    }
  }
}

TEST(Read, TheWarningNamesTheCutTree) {
  std::string notice;
  const Context context{.on_notice = [&](const Notice& told) { notice = told.text; }};
  EXPECT_EQ(fixture({"no_final_end.trees"}, {}, context).size(), 2U);
  EXPECT_EQ(notice, "");
  EXPECT_EQ(fixture({"last_line_cut.trees"}, {}, context).size(), 2U);
  EXPECT_THAT(notice, AllOf(HasSubstr("line 11"), HasSubstr("STATE_2000")));
}

TEST(Read, ATreeCutInMidFileIsAnErrorWhereverItStops) {
  const std::string line = "tree gen.1 = [&R] ((a[&r={1,2}]:1.5e-3,'b c':2):1,c:1,d:1);\n";
  for (std::size_t length = 1; length + 2 < line.size(); ++length) {
    std::string text = "#NEXUS\nbegin trees;\n" + line;
    text.append(line, 0, length).append("\n").append(line).append(line);
    EXPECT_THAT(error_in(text), HasSubstr("text, line ")) << text;
  }
}

TEST(Read, ErrorsNameTheLineTheTreeAndTheCause) {
  const auto error_in_file = [](const std::string& name) {
    return error_of([&] { fixture({name}); });
  };
  EXPECT_THAT(error_in_file("cut_then_resumed.t"), HasSubstr("line 10: tree 2 (gen.100) has"));
  EXPECT_THAT(error_in_file("duplicate_label.nwk"),
              HasSubstr("line 2: tree 2 repeats the label 'A'"));
  EXPECT_THAT(error_in_file("unbalanced.nwk"),
              HasSubstr("line 2: tree 2 has 1 unclosed parenthesis"));
  EXPECT_THAT(error_in_file("absent.nwk"), HasSubstr("absent.nwk: cannot be opened"));
  EXPECT_THAT(error_in(""), HasSubstr("no trees found"));
  EXPECT_THAT(error_in(">seq\nACGT\n"), HasSubstr("no trees found"));
  EXPECT_THAT(error_in("(a,b,c);\n(a,,c);"), HasSubstr("line 2: tree 2 has a leaf without a name"));
  EXPECT_THAT(error_in("(a,b,c);\n(a,\nb:x,c);"),
              HasSubstr("line 3: tree 2 has 'x' for a branch length"));
  EXPECT_THAT(error_in("(a,b,c);\n(a,b),c);"), HasSubstr("line 2: tree 2 has a ',' outside"));
  EXPECT_THAT(error_in("(a,b,c);\nb,c);\n(a,b,c);"), HasSubstr("line 2: 'b,c)' is not a tree"));
  EXPECT_THAT(error_in("b,c);\n(a,b,c);"), HasSubstr("line 1: 'b,c)' is not a tree"));
  EXPECT_THAT(error_in("(a,b,c);\n(a[,b,c);\n(a,b,c);"), HasSubstr("line 2: the comment"));
  EXPECT_THAT(error_in("(a,b,caf\xE9);"), HasSubstr("not UTF-8"));
  EXPECT_THAT(error_in(std::string_view("\xFF\xFE(\0a\0", 6)), HasSubstr("not UTF-8"));
  EXPECT_THAT(error_in("id\ttree\nx\t(a,b,c);\ny\tNA\nz\t(a,b,c);"),
              HasSubstr("line 3: this row has no tree"));
  EXPECT_THAT(error_in("#NEXUS\nbegin trees;\ntranslate 1 a, 1 b;"), HasSubstr("key '1' twice"));
  EXPECT_THAT(error_in("#NEXUS\nbegin trees;\ntranslate 1 a\ntree x = (1,b);"),
              HasSubstr("line 3: the translate"));
}

TEST(Read, InputPastALimitIsRefused) {
  EXPECT_THAT(error_in("(a," + std::string(kMostLabelBytes + 1, 'x') + ");"),
              HasSubstr("over the limit"));
  EXPECT_THAT(error_in("(a,b);\n" + std::string(kMostNodes + 1, '(') + ";"),
              HasSubstr("nested over"));
}

TEST(Read, AnEmptyNameInAListOfTaxaIsAnError) {
  EXPECT_THAT(
      error_in("#NEXUS\nbegin taxa; taxlabels a b ''; end;\nbegin trees; tree t = (1,2,3); end;"),
      HasSubstr("list of taxa is empty"));
}

TEST(Recognise, TabsInTheRootsLabelOrCommentsDoNotMakeATable) {
  for (const char* text : {"(a,b,c)[x\ty\t(z,];", "(a,b,c)'x\ty':1[;,z];"})
    EXPECT_EQ(parse_trees(text).runs()[0].format, "Newick") << text;
}

TEST(Recognise, SpacesInCommentsAndQuotesDoNotMakeTnt) {
  EXPECT_EQ(parse_trees("((a[x y;],b),c,d);").taxa().name(0), "a");
  EXPECT_EQ(parse_trees("(('a b*',b),c,d);").taxa().name(0), "a b*");
}

TEST(Read, EveryPublicSetReads) {
  const auto folder = public_data("sets");
  if (!folder) GTEST_SKIP() << "the public data are not here";
  for (const auto& entry : std::filesystem::directory_iterator(*folder)) {
    EXPECT_GE(read_trees(std::vector{entry.path().string()}).size(), 10U) << entry;
  }
}

}  // namespace
}  // namespace treeatlas::test::read_test
