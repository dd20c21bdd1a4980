#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "support/trees.hpp"
#include "treeatlas/load/cohort.hpp"

namespace treeatlas::test::metadata_test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Sheets : public ::testing::Test {
 protected:
  void SetUp() override { std::filesystem::create_directories(folder_); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  std::string write(const std::string& name, std::string_view text) const {
    std::ofstream(folder_ / name) << text;
    return (folder_ / name).string();
  }

  TreeSet numbered_files() const {
    return read_trees(std::vector{write("1.nwk", "(a,b,c);"), write("2.nwk", "(a,b,c);"),
                                  write("3.nwk", "(a,b,c);")});
  }

  Cohort cohort(const TreeSet& trees, const CohortOptions& options) {
    messages_.clear();
    return make_cohort(trees, options, {.on_notice = [&](const Notice& told) {
                         messages_ += (told.kind == Notice::Kind::kWarning ? "warning: " : "") +
                                      told.text + "\n";
                       }});
  }

  /// Each tree's value of g, run together, or else the error.
  std::string groups(const TreeSet& trees, std::string_view sheet = {}) {
    CohortOptions options{.by = "g"};
    if (!sheet.empty()) options.meta.push_back(write("m.csv", sheet));
    std::string found;
    const std::string error = error_of([&] {
      const Cohort result = cohort(trees, options);
      for (const Index group : result.groups) found += result.group_names[group];
    });
    return found.empty() ? error : found;
  }

  const std::string& messages() const { return messages_; }

 private:
  std::filesystem::path folder_ =
      std::filesystem::path(::testing::TempDir()) / fmt::format("treeatlas-sheets-{}", getpid());
  std::string messages_;
};

/// A tree for each row of cells under the `header`.
TreeSet table_of(std::string_view header, std::initializer_list<std::string_view> rows) {
  std::string text = fmt::format("{}\ttree\n", header);
  for (const std::string_view row : rows) text += fmt::format("{}\t(a,b,c);\n", row);
  return parse_trees(text);
}

TEST_F(Sheets, TheKeyIsTheColumnOfNamesAndNotOfOtherNumbers) {
  const TreeSet trees = numbered_files();
  EXPECT_EQ(groups(trees, "row,id,g\n1,3,b\n2,1,a\n3,2,a\n"), "aab");
  EXPECT_THAT(messages(), HasSubstr("by column 'id'"));
  EXPECT_EQ(groups(trees, "rank,id,g\n1,3,b\n2,1,a\n3,2,a\n"), "aab");
  EXPECT_EQ(groups(trees, "rank,id,g\n1,3,b\n2,1,a\n3,22,a\n"), "ab");
  EXPECT_EQ(groups(trees, ",case,g\n1,3,b\n2,1,a\n3,2,a\n"), "aab");
  EXPECT_THAT(groups(trees, "rank,case,g\n1,3,b\n2,1,a\n3,2,a\n"),
              HasSubstr("columns 'rank' and 'case' both name the trees"));
  EXPECT_THAT(groups(trees, ",case,g\n1,x,b\n2,y,a\n3,z,a\n"), HasSubstr("no row names a tree"));
}

TEST_F(Sheets, PositionsMatchOnlyUnderAHeadingThatSaysSo) {
  const TreeSet trees = parse_trees("(a,b,c);(a,b,c);(a,b,c);");
  for (const std::string_view sheet :
       {"patient,stage,g\nPa,1,a\nPb,2,a\nPc,3,b\n", ",patient,g\n1,Pa,a\n2,Pb,a\n3,Pc,b\n",
        "index,g\n0,a\n1,a\n2,b\n"}) {
    EXPECT_THAT(groups(trees, sheet), HasSubstr("headed 'tree' with the trees' positions"));
  }
  EXPECT_EQ(groups(trees, "stage,Tree_No,g\n1,3,b\n2,1,a\n3,2,a\n"), "aab");
  EXPECT_EQ(groups(table_of("case", {"1", "2", "3"}), "rank,case,g\n1,3,b\n2,1,a\n3,2,a\n"), "aab");
}

TEST_F(Sheets, GenotypesStayApartAndOtherSpellingsMergeWithAWarning) {
  EXPECT_EQ(groups(table_of("g", {"AA", "Aa", "aa", "bb"})), "AAAaaabb");
  EXPECT_EQ(groups(table_of("g", {"B", "b"})), "Bb");
  EXPECT_THAT(messages(), HasSubstr("'B' and 'b' are different values"));
  EXPECT_EQ(groups(table_of("g", {"Yes", "yes", "no"})), "YesYesno");
  EXPECT_THAT(messages(), HasSubstr("warning: column 'g' has spellings that are read as one value: "
                                    "('Yes' and 'yes')"));
}

TEST_F(Sheets, IdentifiersAreNotNumbers) {
  const TreeSet trees = table_of("u\tg", {"1.1\ta", "1.10\ta", "2\tb", "2.0\tb"});
  EXPECT_THAT(cohort(trees, {.by = "g", .unit = "u"}).units, ElementsAre(0, 1, 2, 2));
  EXPECT_THAT(messages(), HasSubstr("'2' and '2.0'"));
  EXPECT_EQ(groups(table_of("id", {"1.10", "2", "3"}), "id,g\n1.1,a\n2,b\n3,c\n"), "bc");
}

TEST_F(Sheets, ColumnsOfOneNameMustAgree) {
  const TreeSet named = table_of("id", {"x", "y"});
  EXPECT_THAT(groups(named, "id,g,g\nx,a,a\ny,b,c\n"),
              HasSubstr("line 3: two columns named 'g' disagree: column 3 has 'c'"));
  EXPECT_EQ(groups(named, "id,g,g\nx,a,a\ny,b,b\n"), "ab");
  const TreeSet grouped = table_of("id\tg", {"x\ta", "y\tNA"});
  EXPECT_THAT(groups(grouped, "id,g\nx,b\ny,a\n"), HasSubstr("column 2 of text, line 2, has 'a'"));
  EXPECT_EQ(groups(grouped, "id,g\nx,a\ny,b\n"), "ab");
}

TEST_F(Sheets, RowNamesFromRNeedNoHeading) {
  const TreeSet trees = table_of("id", {"x", "y"});
  for (const std::string_view sheet :
       {"\"id\" \"g\"\n\"1\" \"y\" \"b\"\n\"2\" \"x\" \"a\"\n",
        "\"id\"\t\"g\"\n\"1\"\t\"y\"\t\"b\"\n\"2\"\t\"x\"\t\"a\"\n",
        "\"id\",\"g\"\n\"1\",\"y\",\"b\"\n\"2\",\"x\",\"a\"\n", "id g\n1 y b\n2 x a\n",
        "\"g\"\n\"y\" \"b\"\n\"x\" \"a\"\n",
        "\"note\" \"g\"\n\"y\" \"\" \"b\"\n\"x\" \"ill, then well\" \"a\"\n"}) {
    EXPECT_EQ(groups(trees, sheet), "ab") << sheet;
  }
  EXPECT_THAT(groups(trees, "\"id\",\"g\"\n\"x\",0,5\n\"y\",2,5\n"), HasSubstr("has 3 cells"));
}

}  // namespace
}  // namespace treeatlas::test::metadata_test
