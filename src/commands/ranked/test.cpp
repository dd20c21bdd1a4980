// The test of a sample of shapes against Kingman's model.

#include <fmt/core.h>

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cstdint>

#include "commands/ranked/shapes.hpp"
#include "ranked/models.hpp"
#include "space/drivers.hpp"
#include "stats/autocorrelation.hpp"
#include "tree/weights.hpp"
#include "treeatlas/base/matrix.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/metrics/registry.hpp"

namespace treeatlas {
namespace {

/// Every tree of a plain file, and of each trace those far enough apart to be independent.
std::vector<ranked::Genealogy> independent_shapes(const TreeSet& source,
                                                  std::span<const ranked::Code> codes,
                                                  const Context& context) {
  const std::vector<std::vector<Index>> of_run = source.trees_by_run();
  std::vector<ranked::Genealogy> kept;
  for (std::size_t run = 0; run < of_run.size(); ++run) {
    std::vector<ranked::Genealogy> chain;
    for (const Index tree : of_run[run]) chain.push_back(ranked::isochronous(codes[tree]));
    std::size_t lag = 1;
    if (!source.runs()[run].sampler.empty() && !chain.empty()) {
      const auto distances = measure(ranked::to_tree_set(chain), "ranked", {}, context);
      lag =
          independence_lag(square_matrix(*distances, context), all_indices(chain.size()), context);
    }
    for (std::size_t i = 0; i < chain.size(); i += lag) kept.push_back(chain[i]);
  }
  return kept;
}

/// The share of samples from the model, the observed one among them, that are as far from its mean.
double simulated_p_value(std::span<const ranked::Code> observed, std::size_t simulations,
                         std::uint64_t seed, const Context& context) {
  // The whole statistic is quadratic in the leaves. Where that would take much longer than drawing
  // the shapes, samples are put in order by its leading term, which is then nearly all of it. A
  // test by simulation has its stated level whichever it uses.
  constexpr std::size_t kFewLeaves = 200;
  const std::size_t leaves = observed.front().size() + 1;
  const auto statistic = leaves > kFewLeaves + 2 * observed.size() ? ranked::kingman_leading_term
                                                                   : ranked::kingman_statistic;
  std::vector<double> simulated(simulations);
  parallel_for(context, simulations, [&](std::size_t replicate) {
    // Its streams are apart from those that `simulate` draws from with the same seed.
    RandomStream random(mix_bits(seed), replicate);
    std::vector<ranked::Code> shapes(observed.size());
    for (ranked::Code& code : shapes) code = ranked::sample_kingman(leaves, random);
    simulated[replicate] = statistic(shapes);
  });
  const double least = statistic(observed) * (1 - 1e-12);
  const auto as_large =
      std::ranges::count_if(simulated, [&](double value) { return value >= least; });
  return static_cast<double>(1 + as_large) / static_cast<double>(1 + simulations);
}

void use_hotelling(RankedTest& result, std::span<const ranked::Genealogy> shapes) {
  const auto m = static_cast<double>(shapes.size());
  const auto p = static_cast<double>(result.degrees_of_freedom);
  if (m > p) require_memory(16 * p * p, "Hotelling's test", "leave out --hotelling");
  const std::optional<double> statistic =
      m > p ? ranked::hotelling_statistic(shapes) : std::nullopt;
  if (!statistic) {
    throw InputError(fmt::format(
        "{} cannot estimate the covariance of {} entries, as Hotelling's test needs; leave out "
        "--hotelling",
        counted(shapes.size(), "tree"), p));
  }
  result.method = "hotelling";
  result.statistic = *statistic;
  result.p_value = boost::math::ibeta((m - p) / 2, p / 2, (m - 1) / (m - 1 + *statistic));
}

}  // namespace

RankedTest ranked_test(const RankedSample& sample, const RankedTestOptions& options,
                       const Context& context) {
  // Rare entries make the statistic's tail heavier than the chi-square's, unless the trees far
  // outnumber the leaves.
  constexpr std::size_t kTreesPerLeaf = 20;
  constexpr std::size_t kSimulations = 999;
  if (!sample.source) throw InputError("a test needs trees, and not a model");
  require_equal_weights(*sample.source, "a test");
  const std::size_t leaves = sample.trees.front().leaf_count();
  if (leaves < 4)
    throw sample.source->error(0, "has the only shape of its size; a test needs four leaves");
  const std::vector<ranked::Genealogy> shapes =
      independent_shapes(*sample.source, codes_of(sample, "the test"), context);
  RankedTest result{"chi-square", sample.trees.size(), shapes.size(), ranked::free_entries(leaves)};
  if (options.hotelling) {
    if (options.simulations > 0) throw InputError("choose one of --hotelling and --simulations");
    use_hotelling(result, shapes);
    return result;
  }
  std::vector<ranked::Code> codes;
  for (const ranked::Genealogy& shape : shapes) codes.push_back(shape.code);
  result.statistic = ranked::kingman_statistic(codes);
  result.simulations = options.simulations;
  if (result.simulations == 0 && shapes.size() < kTreesPerLeaf * leaves)
    result.simulations = kSimulations;
  if (result.simulations == 0) {
    result.p_value = boost::math::gamma_q(static_cast<double>(result.degrees_of_freedom) / 2,
                                          result.statistic / 2);
    return result;
  }
  result.method = "simulated";
  result.p_value = simulated_p_value(codes, result.simulations, options.seed, context);
  return result;
}

Table table_of(const RankedTest& result) {
  Table table;
  table.add("method", Table::Texts{result.method});
  table.add("trees_used", Table::Numbers{static_cast<double>(result.trees_used)});
  table.add("statistic", Table::Numbers{result.statistic});
  table.add("degrees_of_freedom", Table::Numbers{static_cast<double>(result.degrees_of_freedom)});
  table.add("p_value", Table::Numbers{result.p_value});
  return table;
}

std::vector<std::string> verdict(const RankedTest& result) {
  std::vector<std::string> lines{fmt::format(
      "{} Kingman's model ({})",
      result.p_value <= 0.05 ? "the shapes differ from" : "no evidence that the shapes differ from",
      result.p_value > 0 ? fmt::format("p = {:.2g}", result.p_value) : "p < 1e-300")};
  if (result.trees_used < result.trees) {
    lines.push_back(
        fmt::format("the traces were thinned from {} trees to {} that are as good as independent",
                    result.trees, result.trees_used));
  }
  if (result.method == "hotelling")
    lines.emplace_back(
        "Hotelling's test rejects too often unless the trees far outnumber the entries");
  return lines;
}

}  // namespace treeatlas
