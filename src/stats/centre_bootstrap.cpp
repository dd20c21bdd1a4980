#include "treeatlas/stats/centre_bootstrap.hpp"

#include <vector>

#include "treeatlas/stats/centres.hpp"

namespace treeatlas {

CentreBootstrap bootstrap_centres(const CentreFinder& find,
                                  std::span<const std::unique_ptr<Centre>> centres,
                                  const Grouping& grouping, const BootstrapOptions& options,
                                  const Context& context) {
  // Each replicate is also the next one's second resample, so a block needs only one more.
  constexpr std::size_t kBlock = 25;
  const std::size_t groups = centres.size();
  const auto resample = [&](std::size_t replicate) {
    const std::vector<double> draws =
        grouping.resampled({~options.seed, replicate}, options.subsample);
    std::vector<std::unique_ptr<Centre>> found;
    for (Index group = 0; group < groups; ++group) {
      std::vector<double> weights = members_of(grouping.groups(), group);
      for (std::size_t point = 0; point < weights.size(); ++point) weights[point] *= draws[point];
      found.push_back(find(weights, centres[group].get()));
    }
    return found;
  };
  CentreBootstrap result{Matrix(groups * (groups - 1) / 2, options.replicates),
                         Matrix(groups, options.replicates)};
  const auto run_block = [&](std::size_t begin, std::size_t end) {
    auto current = resample(begin);
    for (std::size_t replicate = begin; replicate < end; ++replicate) {
      auto next = resample(replicate + 1);
      std::size_t pair = 0;
      for (std::size_t a = 0; a < groups; ++a) {
        result.within(a, replicate) = current[a]->distance_to(*next[a]);
        for (std::size_t b = a + 1; b < groups; ++b)
          result.between(pair++, replicate) = current[a]->distance_to(*current[b]);
      }
      current = std::move(next);
    }
  };
  parallel_blocks(context, options.replicates, kBlock, run_block, "bootstrap");
  return result;
}

}  // namespace treeatlas
