#include "genealogy/rebuilding.hpp"

#include <algorithm>
#include <atomic>
#include <boost/random/chi_squared_distribution.hpp>
#include <cmath>

#include "genealogy/populations.hpp"
#include "genealogy/upgma_of_paths.hpp"

namespace treeatlas {
namespace {

template <typename Body>
void for_each_replicate(std::size_t leaves, const Replicates& replicates, const Context& context,
                        const Body& body) {
  constexpr std::size_t kCellsPerBlock = 200'000;
  const auto run_block = [&](std::size_t begin, std::size_t end) {
    const Context serial = context.serial();
    for (std::size_t i = begin; i < end; ++i) {
      // Replicate 0 is the stream that breaks ties in a user's own tree.
      RandomStream random(replicates.seed, i + 1);
      body(random, serial);
    }
  };
  parallel_blocks(context, replicates.count, 1 + kCellsPerBlock / (leaves * leaves), run_block,
                  "rebuilding");
}

}  // namespace

std::vector<std::size_t> count_wrong_clades(std::size_t leaves, double mu,
                                            const Replicates& replicates, const Context& context) {
  std::vector<std::atomic<std::size_t>> counts(leaves - 1);
  for_each_replicate(leaves, replicates, context, [&](RandomStream& random, const Context& serial) {
    History truth = sample_coalescent(leaves, random);
    mutate(truth.lengths, {mu}, random);
    const std::vector<Merge> rebuilt = upgma_of_paths(truth, random, serial);
    ++counts[leaves - 2 - Nesting(truth.merges).shared_with(rebuilt).size()];
  });
  return {counts.begin(), counts.end()};
}

ClockBootstrap bootstrap_clock(const History& tree, const ClockFit& observed, double mu,
                               const Replicates& replicates, const Context& context) {
  // A replicate that repeats the data must count, though its sums are rounded in another way.
  constexpr double kTied = 1 - 1e-9;
  const Nesting nesting(tree.merges);
  std::vector<std::atomic<std::size_t>> found(tree.merges.size() - 1);
  std::atomic<std::size_t> as_uneven = 0;
  std::atomic<std::size_t> as_misfit = 0;
  for_each_replicate(
      tree.merges.size() + 1, replicates, context,
      [&](RandomStream& random, const Context& serial) {
        using ChiSquared = boost::random::chi_squared_distribution<>;
        const double own_mu =
            std::isnan(mu) ? ChiSquared(static_cast<double>(observed.terms))(random) / observed.sum
                           : mu;
        History replicate = tree;
        // Its lengths are distances, and a distance is twice a time.
        mutate(replicate.lengths, {2 * own_mu}, random);
        const std::vector<Merge> rebuilt = upgma_of_paths(replicate, random, serial);
        for (const Index merge : nesting.shared_with(rebuilt)) ++found[merge];
        const ClockFit fit = fit_clock(replicate, rebuilt);
        if (fit.unevenness >= kTied * observed.unevenness) ++as_uneven;
        if (fit.misfit >= kTied * observed.misfit) ++as_misfit;
      });
  const auto count = static_cast<double>(replicates.count);
  ClockBootstrap result{{},
                        static_cast<double>(as_uneven + 1) / (count + 1),
                        static_cast<double>(as_misfit + 1) / (count + 1)};
  for (const std::size_t times : found)
    result.chance_wrong.push_back(static_cast<double>(replicates.count - times) / count);
  result.chance_wrong.push_back(0);
  return result;
}

}  // namespace treeatlas
