#include "load/taxon_choice.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

#include "support/trees.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

TreeSet with_chosen_taxa(std::string_view text, const TaxonChoice& choice,
                         const Context& context = {}) {
  return choose_taxa(parse_trees(text, {.keep_notes = true}), choice, context).collect();
}

TEST(TaxonChoice, DropsTaxaAndKeepsLengthsNotesAndWeights) {
  const TreeSet trees = with_chosen_taxa("[&W 2] (((a[&rate=3]:1,x:1):2,b:1)90:1,c:1,(d:1,y:1):1);",
                                         {.drop = {"x, y"}});
  EXPECT_THAT(trees.taxa().names(), ElementsAre("a", "b", "c", "d"));
  EXPECT_EQ(to_newick(trees[0], trees.taxa()), "((a[&rate=3]:3,b:1)90:1,c:1,d:2);");
  EXPECT_EQ(trees.info(0).weight, 2);
}

TEST(TaxonChoice, KeepsTheNamedTaxaButNotThoseAlsoDropped) {
  const TreeSet trees =
      with_chosen_taxa("(a,b,(c,(d,(e,f))));", {.drop = {"b"}, .keep = {"a,b,c", "e", "f"}});
  EXPECT_EQ(to_newick(trees[0], trees.taxa()), "[&U] (a,(c,(e,f)));");
}

TEST(TaxonChoice, ReadsAFileAsPeopleSaveIt) {
  const std::string path = ::testing::TempDir() + "taxon_choice_names.txt";
  std::ofstream(path) << "\xEF\xBB\xBFHomo sapiens\r\n\r\n# apes\r\n\"Pan_paniscus\", a,\r\nx, y";
  const TreeSet trees = with_chosen_taxa(
      "(Homo_sapiens,Pan_paniscus,(a,(b,('x, y',Mus_musculus))));", {.keep = {path}});
  std::filesystem::remove(path);
  EXPECT_THAT(trees.taxa().names(), ElementsAre("Homo_sapiens", "Pan_paniscus", "a", "x, y"));
  EXPECT_EQ(trees.taxa().find("Homo sapiens"), 0U);
}

TEST(TaxonChoice, KeepsApartNamesThatDifferByAQuotedUnderscore) {
  EXPECT_THAT(with_chosen_taxa("('a b','a_b',(c,d));", {.drop = {"d"}}).taxa().names(),
              ElementsAre("a b", "a_b", "c"));
}

TEST(TaxonChoice, RefusesAnUnknownNameWithItsNearSpellings) {
  const auto refusal = [](const std::string& item) {
    const Context context{.held = std::make_shared<const std::map<std::string, std::any>>(
                              std::map<std::string, std::any>{{"names", std::string("a\nq\n")}})};
    return test::error_of(
        [&] { with_chosen_taxa("(a,b,(Gorilla,d));", {.drop = {item}}, context); });
  };
  EXPECT_THAT(refusal("a,Gorila"),
              AllOf(HasSubstr("--drop-taxa names 'Gorila'"), HasSubstr("did you mean 'Gorilla'?")));
  EXPECT_THAT(refusal("rogues.txt"), HasSubstr("is not a file"));
  EXPECT_THAT(refusal("names"), HasSubstr("names, line 2: --drop-taxa names 'q'"));
}

TEST(TaxonChoice, LeavesOutTreesThatKeepTooFewLeaves) {
  std::vector<std::string> notices;
  const Context context{.on_notice = [&](const Notice& told) { notices.push_back(told.text); }};
  const TreeSet trees =
      with_chosen_taxa("(a,b,(c,x));\n(a,b,x);\n(x,y);\n(a,b);\n", {.drop = {"x,y"}}, context);
  EXPECT_THAT(trees.names(), ElementsAre("1", "4"));
  EXPECT_THAT(notices, ElementsAre(AllOf(HasSubstr("left out 2 trees"), HasSubstr("tree 2"))));
  EXPECT_THAT(test::error_of([] { with_chosen_taxa("(a,b,(c,d));", {.keep = {"a,b"}}); }),
              HasSubstr("name more in --keep-taxa"));
}

TEST(TaxonChoice, PrunesEachBatchOfAStreamAndPassesOnNoEmptyOne) {
  const TreeSet all = parse_trees("(a,b,(c,x)); (a,b,x); (a,c,(b,x));");
  const TreeStream stream([&](const TreeStream::Visitor& visit, TreeStream::Notes) {
    for (Index tree = 0; tree < all.size(); ++tree) visit(all.subset(std::vector{tree}));
  });
  std::vector<std::size_t> leaves;
  choose_taxa(stream, {.drop = {"x"}}, {}).for_each([&](const TreeSet& batch) {
    ASSERT_EQ(batch.size(), 1U);
    leaves.push_back(batch[0].leaf_count());
  });
  EXPECT_THAT(leaves, ElementsAre(3U, 3U));
}

}  // namespace
}  // namespace treeatlas
