#include "treeatlas/analysis/audit.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "io/write_table.hpp"
#include "support/trees.hpp"

namespace treeatlas::audit_test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::vector<double> column(const Audit& result, double AuditScore::* member) {
  std::vector<double> values;
  values.reserve(result.scores.size());
  for (const AuditScore& score : result.scores) values.push_back(score.*member);
  return values;
}

TEST(Audit, CountsThePublishedFaultsOfMoves) {
  const std::vector<std::string> six{"cid", "quartet", "rf", "path", "kc", "sv"};
  const Audit lengths = audit({six, {"move-length"}});
  EXPECT_THAT(column(lengths, &AuditScore::score), ElementsAre(8, 94, 0, 126, 360, 188));
  EXPECT_THAT(column(lengths, &AuditScore::rank), ElementsAre(2, 3, 1, 4, 6, 5));
  const Audit leaves = audit({six, {"leaves-moved"}});
  EXPECT_THAT(column(leaves, &AuditScore::score), ElementsAre(0, 17, 289, 0, 11, 2));
  EXPECT_THAT(column(leaves, &AuditScore::rank), ElementsAre(1.5, 5, 6, 1.5, 4, 3));
}

TEST(Audit, SaturationOfRfMatchesItsExactChance) {
  // By inclusion and exclusion, of the trees of 11 leaves, those with no split of a caterpillar.
  constexpr double kChance = 29'752'066.0 / 34'459'425;
  const AuditScore score = audit({{"rf"}, {"saturation"}, 0.1}).scores[0];
  const double error = std::sqrt(10'000 * kChance * (1 - kChance));
  EXPECT_NEAR(score.score, 10'000 * kChance, 3 * error);
  EXPECT_NEAR(score.standard_error, error, 0.05 * error);
  EXPECT_TRUE(std::isnan(score.published));
}

TEST(Audit, AgreesWithThePublishedScoresWithinSamplingError) {
  const Audit result = audit({{"cid", "rf", "kc"}, {"shape", "balance", "spr-walk"}, 0.3});
  for (const AuditScore& score : result.scores)
    EXPECT_LT(std::abs(score.z), 3) << score.test << " of " << score.metric;
}

TEST(Audit, RanksCidAboveRfAndKc) {
  const Audit result = audit({{"kc", "rf", "cid"},
                              {"leaves-moved", "sensitivity", "bullseye-miscoded", "spr-walk"},
                              0.04});
  EXPECT_THAT(verdict(result), HasSubstr("best first: cid"));
}

TEST(Audit, RandomPairsSpreadAsPublished) {
  const AuditScore score = audit({{"path"}, {"random-pairs"}}).scores[0];
  EXPECT_LT(std::abs(score.z), 3);
  EXPECT_LT(score.standard_error, score.published / 20);
}

TEST(Audit, RecoversClustersAsOftenAsPublished) {
  const Audit result = audit({{"cid", "rf", "kc"}, {"clusters"}});
  for (const AuditScore& score : result.scores) EXPECT_LT(std::abs(score.z), 3) << score.metric;
  EXPECT_EQ(result.scores.front().rank, 1);
  EXPECT_EQ(result.scores.back().rank, 3);
}

TEST(Audit, TakesEveryLabelledMetric) {
  const Audit result = audit({{"all", " RF"}, {"move-length"}});
  EXPECT_EQ(result.scores.size(), std::ranges::count(metrics(), false, &Metric::unlabelled));
  // With edges of length 1, these are rf and its square root.
  EXPECT_THAT(column(audit({{"wrf", "kf"}, {"move-length", "leaves-moved"}}), &AuditScore::score),
              ElementsAre(0, 0, 289, 289));
  EXPECT_THAT(result.caveats, ::testing::Contains(HasSubstr("for 'bhv', every edge has length 1")));
}

TEST(Audit, ASeedFixesTheResultWhateverTheThreads) {
  AuditOptions options{{"kc"}, {"sensitivity", "balance", "bullseye-miscoded", "spr-walk"}, 0.03};
  const auto text = [&](unsigned threads) {
    return to_tsv(score_table(audit(options, {.threads = threads})));
  };
  const std::string first = text(1);
  EXPECT_EQ(text(3), first);
  options.seed = 2;
  EXPECT_NE(text(1), first);
}

TEST(Audit, RefusesWhatItCannotTest) {
  const auto error = [](const AuditOptions& options) {
    return test::error_of([&] { audit(options); });
  };
  EXPECT_THAT(error({{"rf", "ranked"}}), HasSubstr("'ranked' ignores the names of the leaves"));
  EXPECT_THAT(error({{"rff"}}), HasSubstr("there is no metric"));
  EXPECT_THAT(error({.metrics = {}}), HasSubstr("name a metric"));
  EXPECT_THAT(error({{"rf"}, {"speed"}}), HasSubstr("there is no test"));
  EXPECT_THAT(error({.scale = 0}), HasSubstr("--scale"));
}

}  // namespace
}  // namespace treeatlas::audit_test
