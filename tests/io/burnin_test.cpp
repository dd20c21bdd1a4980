#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/trees.hpp"

namespace treeatlas::test::burnin_test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const ReadOptions kCustomary{.burnin = {Burnin::Unit::kCustomary}};

std::string trace(std::string_view prefix, std::size_t trees) {
  std::string text = "#NEXUS\nbegin trees;\n";
  for (std::size_t i = 0; i < trees; ++i)
    text += fmt::format("tree {}{} = (a,b,c);\n", prefix, 10 * i);
  return text + "end;\n";
}

TEST(Burnin, IsCustomaryOnlyForRecognisedTraces) {
  EXPECT_EQ(parse_trees(trace("gen.", 101), kCustomary).size(), 76U);
  EXPECT_EQ(parse_trees(trace("rep.", 101), kCustomary).size(), 76U);
  EXPECT_EQ(parse_trees(trace("STATE_", 101), kCustomary).size(), 91U);
  EXPECT_EQ(parse_trees(trace("tree_", 101), kCustomary).size(), 101U);
  EXPECT_EQ(parse_trees(trace("gen.", 101)).size(), 101U);
  const std::string shuffled = trace("gen.", 20) + "begin trees; tree gen.15 = (a,b,c); end;";
  EXPECT_EQ(parse_trees(shuffled, kCustomary).size(), 21U);
}

TEST(Burnin, SaysWhatItDroppedByDefault) {
  std::string notice;
  parse_trees(trace("gen.", 8), kCustomary,
              {.on_notice = [&](const Notice& told) { notice = told.text; }});
  EXPECT_THAT(notice, HasSubstr("25% of each MrBayes run as burn-in (2 trees)"));
}

TEST(Burnin, TakesEachUnitAndThenThins) {
  const auto kept = [](std::string_view burnin, std::size_t thin) {
    return parse_trees(trace("gen.", 7), {.burnin = Burnin::parse(burnin), .thin = thin}).names();
  };
  EXPECT_THAT(kept("50%", 2), ElementsAre("gen.30", "gen.50"));
  EXPECT_THAT(kept("5trees", 1), ElementsAre("gen.50", "gen.60"));
  EXPECT_THAT(kept("20 States", 4), ElementsAre("gen.20", "gen.60"));
  EXPECT_THAT(kept("0", 100), ElementsAre("gen.0"));
  EXPECT_EQ(parse_trees(trace("x", 100), {.burnin = Burnin::parse("29%")}).size(), 71U);
}

TEST(Burnin, AppliesToEachRunOfAFile) {
  std::string table = "Iteration\tReplicate_ID\ttree\n";
  for (int i = 0; i < 40; ++i) table += fmt::format("{}\t{}\t(a,b,c);\n", i / 2, i % 2);
  const TreeSet replicates = parse_trees(table, kCustomary);
  ASSERT_EQ(replicates.runs().size(), 2U);
  EXPECT_EQ(replicates.size(), 36U);
  EXPECT_EQ(replicates.info(1).run, 1U);
  EXPECT_EQ(replicates.info(1).state, 2U);

  const TreeSet joined = parse_trees(trace("gen.", 8) + trace("gen.", 4), kCustomary);
  ASSERT_EQ(joined.runs().size(), 2U);
  EXPECT_EQ(joined.size(), 9U);
}

TEST(Burnin, RefusesWhatIsAmbiguousOrLeavesNothing) {
  for (const char* const text : {"10", "0.25", "100%", "-1%", "1.5trees", "ten%", ""}) {
    EXPECT_THAT(error_of([&] { Burnin::parse(text); }), HasSubstr("write 10%")) << text;
  }
  const auto error_with = [](std::string_view burnin) {
    return error_of([&] { parse_trees("(a,b,c);(a,b,c);", {.burnin = Burnin::parse(burnin)}); });
  };
  EXPECT_THAT(error_with("2trees"), HasSubstr("leaves none of the 2 trees"));
  EXPECT_THAT(error_with("5states"), HasSubstr("no MCMC state"));
}

}  // namespace
}  // namespace treeatlas::test::burnin_test
