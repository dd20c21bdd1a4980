#include "treeatlas/analysis/converge.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "commands/converge/words.hpp"
#include "naive/splits.hpp"
#include "present/markers.hpp"
#include "stats/autocorrelation.hpp"
#include "stats/descriptive.hpp"
#include "support/trees.hpp"
#include "tree/split_tracer.hpp"

namespace treeatlas::converge_test {
namespace {

class OnALine final : public Distances {
 public:
  OnALine(std::vector<double> places, std::size_t side) : places_(std::move(places)), side_(side) {}

  std::size_t size() const override { return places_.size(); }
  std::size_t tile_side() const override { return side_; }
  void fill(const Tile& tile) const override {
    tile.fill_with([&](Index a, Index b) { return std::abs(places_[a] - places_[b]); });
  }

 private:
  std::vector<double> places_;
  std::size_t side_;
};

std::vector<double> autoregression(std::size_t size, double memory, std::uint64_t seed) {
  RandomStream random(seed, 0);
  std::vector<double> chain{0};
  while (chain.size() < size) chain.push_back(memory * chain.back() + random.uniform() - 0.5);
  return chain;
}

/// Geyer's initial monotone sequence, from every autocorrelation up to the lag `size - 6`.
double naive_ess(const std::vector<double>& rho, std::size_t size) {
  std::vector<double> pairs;
  for (std::size_t s = 0; s + 1 < rho.size() && rho[s] + rho[s + 1] >= 0; s += 2)
    pairs.push_back(rho[s] + rho[s + 1]);
  double total = 0;
  for (auto pair = pairs.begin(); pair != pairs.end(); ++pair)
    total += *std::min_element(pairs.begin(), pair + 1);
  return static_cast<double>(size) / (2 * total - 1 < 0 ? 1 : 2 * total - 1);
}

double naive_frechet_ess(const std::vector<double>& x) {
  const auto variance = [&](std::size_t begin, std::size_t m) {
    double sum = 0;
    for (std::size_t i = begin; i < begin + m; ++i) {
      for (std::size_t j = begin; j < i; ++j) sum += (x[i] - x[j]) * (x[i] - x[j]);
    }
    return sum / static_cast<double>(m * (m - 1));
  };
  std::vector<double> rho{1};
  for (std::size_t s = 1; s + 6 <= x.size(); ++s) {
    const std::size_t m = x.size() - s;
    double apart = 0;
    for (std::size_t i = 0; i < m; ++i) apart += (x[i] - x[i + s]) * (x[i] - x[i + s]);
    const double v1 = variance(s, m);
    const double v2 = variance(0, m);
    rho.push_back((v1 + v2 - apart / static_cast<double>(m)) / (2 * std::sqrt(v1 * v2)));
  }
  return naive_ess(rho, x.size());
}

double naive_effective_size(std::vector<double> x) {
  subtract_mean(x);
  const auto product = [&](std::size_t s) {
    double sum = 0;
    for (std::size_t i = s; i < x.size(); ++i) sum += x[i] * x[i - s];
    return sum;
  };
  std::vector<double> rho;
  for (std::size_t s = 0; s + 6 <= x.size(); ++s) rho.push_back(product(s) / product(0));
  return naive_ess(rho, x.size());
}

TEST(EffectiveSize, MatchesTheDefinitions) {
  std::uint64_t seed = 0;
  for (const std::size_t size : {10U, 16U, 17U, 64U, 101U}) {
    for (const double memory : {-0.9, 0.0, 0.6, 1.0}) {
      const std::vector<double> x = autoregression(size, memory, ++seed);
      EXPECT_NEAR(
          frechet_ess(chain_squares(OnALine(x, 16), all_indices(size))) / naive_frechet_ess(x), 1,
          1e-9)
          << size << " " << memory;
      EXPECT_NEAR(effective_size(x) / naive_effective_size(x), 1, 1e-9) << size << " " << memory;
    }
  }
  const std::vector<double> still(50, 0.1);
  EXPECT_EQ(frechet_ess(chain_squares(OnALine(still, 16), all_indices(50))), 1);
  EXPECT_EQ(effective_size(still), 1);
}

TEST(EffectiveSize, IsEstimatedWellFromSomeLagsOnAnyThreads) {
  // As in `converge`, the stride leaves 1000 of the long lags.
  const std::vector<Index> chain = all_indices(3000);
  for (const double memory : {0.0, 0.9, 0.999}) {
    const OnALine line(autoregression(chain.size(), memory, 7), 50);
    const double estimate = frechet_ess(chain_squares(line, chain, 3));
    EXPECT_NEAR(estimate / frechet_ess(chain_squares(line, chain)), 1, 0.02) << memory;
    EXPECT_EQ(estimate, frechet_ess(chain_squares(line, chain, 3, {.threads = 1})));
  }
}

TEST(CommonSplits, AreCountedAsInEachTreeByItself) {
  const TreeSet trees = test::similar_trees(40, 9, 2, 3, {.polytomy = 0.2});
  std::vector<std::vector<Index>> groups(2);
  for (Index tree = 0; tree < trees.size(); ++tree) groups[tree < 10 ? 0 : 1].push_back(tree);
  for (const bool rooted : {false, true}) {
    std::map<naive::Side, std::vector<double>> counted;
    for (Index tree = 0; tree < trees.size(); ++tree) {
      for (const naive::Side& side : naive::edges_of(trees[tree], all_indices(9), rooted).splits())
        ++counted.try_emplace(side, 2).first->second[tree < 10 ? 0 : 1];
    }
    for (auto& [side, in] : counted) in = {in[0] / 10, in[1] / 30};
    std::erase_if(counted, [](const auto& entry) { return std::ranges::max(entry.second) < 0.1; });
    const std::vector<SplitTally> found = tally_splits(trees, groups, rooted, 0.1);
    EXPECT_EQ(found.size(), counted.size());
    for (const SplitTally& split : found) {
      naive::Side side(rooted ? 10 : 9);
      for (const TaxonId taxon : split.side) side[taxon] = true;
      if (side.back()) side.flip();
      EXPECT_EQ(split.frequencies, counted[side]);
      EXPECT_TRUE(rooted || split.side.size() <= 4);
    }
  }
}

TEST(SplitTracer, MarksTheTreesThatHaveEachSplitHoweverTheyAreBatched) {
  const TreeSet trees = test::similar_trees(150, 9, 2, 3, {.polytomy = 0.2});
  const std::vector<std::vector<Index>> all{all_indices(trees.size())};
  for (const bool rooted : {false, true}) {
    std::vector<std::vector<TaxonId>> sides;
    for (const SplitTally& split : tally_splits(trees, all, rooted, 0.05))
      sides.push_back(split.side);
    const auto tracer = SplitTracer::of_sides(trees[0], sides, rooted);
    BitTraces traces;
    tracer.extend(traces, trees, std::span(all[0]).first(70), {});
    tracer.extend(traces, trees, std::span(all[0]).subspan(70), {});
    ASSERT_EQ(traces.steps, trees.size());
    for (Index tree = 0; tree < trees.size(); ++tree) {
      const auto own = naive::edges_of(trees[tree], all_indices(9), rooted).splits();
      for (std::size_t i = 0; i < sides.size(); ++i) {
        naive::Side side(rooted ? 10 : 9);
        for (const TaxonId taxon : sides[i]) side[taxon] = true;
        if (side.back()) side.flip();
        EXPECT_EQ(traces.events[i][tree / 64] >> tree % 64 & 1U, std::ranges::count(own, side));
      }
    }
  }
}

TEST(ConvergeWords, NeverRoundANumberAcrossItsLimit) {
  EXPECT_EQ(number_beside(0.0123, 0.01, 2), "0.012");
  EXPECT_EQ(number_beside(0.00999, 0.01, 2), "0.00999");
  EXPECT_EQ(number_beside(0.01004, 0.01, 2), "0.01004");
  EXPECT_EQ(number_beside(-10234.4, -10234.1), "-10234.4");
  EXPECT_EQ(ess_in_words(199.7), "199");
  EXPECT_EQ(rhat_in_words(1.00996, 1.01), "1.009");
  EXPECT_EQ(rhat_in_words(1.0057, 1.0055), "1.0057");
}

TEST(Markers, GroupsInOnePlaceAreRingsWithAreasByFrequency) {
  Figure figure;
  add_by_frequency(figure, {{.name = "a", .colour = 1, .x = {0, 0, 0, 1}, .y = {0, 0, 0, 0}},
                            {.name = "b", .colour = 2, .x = {0}, .y = {0}}});
  std::vector<std::tuple<int, double, double>> drawn;
  for (const Series& series : figure.series) {
    if (series.name.empty()) drawn.emplace_back(series.colour, series.x[0], series.sizes[0]);
  }
  using testing::FieldsAre;
  EXPECT_THAT(drawn,
              testing::ElementsAre(FieldsAre(1, 0, 16), FieldsAre(1, 1, 8), FieldsAre(2, 0, 8)));
}

TEST(Converge, FindsTheTutorialRunsTooShortForTheirRootHeight) {
  const auto first = test::public_data("runs/beast2_tutorial.run3.trees");
  const auto second = test::public_data("runs/beast2_tutorial.run4.trees");
  if (!first || !second) GTEST_SKIP() << "no public data";
  const Convergence result =
      converge(load_chains({.paths = {*first, *second}, .read = {Burnin::parse("10%")}}));
  const ParameterDiagnosis& root = result.parameters.front();
  EXPECT_EQ(root.name, "root_height");
  EXPECT_TRUE(root.fails_ess);
  EXPECT_NEAR(root.runs[0].ess, 38.2, 0.05);
  EXPECT_NEAR(root.runs[1].ess, 103.8, 0.05);
  const auto rate = std::ranges::find(result.parameters, "rateGT", &ParameterDiagnosis::name);
  ASSERT_NE(rate, result.parameters.end());
  EXPECT_NEAR(rate->runs[0].ess, 52.6, 0.05);
}

TEST(Converge, FindsTheFungusRunsApart) {
  const auto first = test::public_data("sets/mrbayes_fungus.run1.t");
  const auto second = test::public_data("sets/mrbayes_fungus.run2.t");
  if (!first || !second) GTEST_SKIP() << "no public data";
  const Convergence result =
      converge(load_chains({.paths = {*first, *second}, .read = {Burnin::parse("25%")}}));
  EXPECT_TRUE(result.on(Criterion::kAsdsf).shows_disagreement);
  EXPECT_TRUE(result.on(Criterion::kSplitDifference).shows_disagreement);
  EXPECT_EQ(result.splits.size(), 169U);
  // The effective sizes are those of the R package treess.
  EXPECT_NEAR(result.asdsf, 0.2199391, 1e-7);
  EXPECT_NEAR(result.max_split_difference, 0.828229, 1e-6);
  EXPECT_NEAR(result.runs[0].frechet_ess, 11.21546, 1e-5);
  EXPECT_NEAR(result.runs[1].frechet_ess, 392.4934, 1e-4);
}

}  // namespace
}  // namespace treeatlas::converge_test
