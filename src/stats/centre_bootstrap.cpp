#include "treeatlas/stats/groups.hpp"

#include <vector>

#include "stats/centres.hpp"
#include "stats/panels.hpp"

namespace treeatlas {
namespace {

using Weightings = std::vector<std::vector<double>>;

/// `find(group, weightings)` gives a centre for each weighting, and `distance` compares two.
template <typename Find, typename Distance>
CentreBootstrap bootstrap(const Find& find, const Distance& distance, const Grouping& grouping,
                          const BootstrapOptions& options, const Context& context) {
  const std::size_t groups = grouping.group_count();
  CentreBootstrap result{Matrix(groups * (groups - 1) / 2, options.replicates),
                         Matrix(groups, options.replicates)};
  // Each replicate is also the one before's second resample, so a block needs only one more.
  const auto run_block = [&](std::size_t begin, std::size_t end) {
    std::vector<Weightings> weights(groups);
    for (std::size_t replicate = begin; replicate <= end; ++replicate) {
      const std::vector<double> draws =
          grouping.resampled({~options.seed, replicate}, options.subsample);
      for (Index group = 0; group < groups; ++group)
        weights[group].push_back(grouping.by_row(group, draws));
    }
    std::vector<decltype(find(0, weights[0]))> centres;
    for (Index group = 0; group < groups; ++group) centres.push_back(find(group, weights[group]));
    for (std::size_t i = 0; i < end - begin; ++i) {
      std::size_t pair = 0;
      for (std::size_t a = 0; a < groups; ++a) {
        result.within(a, begin + i) = distance(centres[a][i], centres[a][i + 1]);
        for (std::size_t b = a + 1; b < groups; ++b)
          result.between(pair++, begin + i) = distance(centres[a][i], centres[b][i]);
      }
    }
  };
  parallel_blocks(context, options.replicates, kPerPass - 1, run_block, "bootstrap");
  return result;
}

}  // namespace

CentreBootstrap bootstrap_centres(const CentreFinder& find,
                                  std::span<const std::unique_ptr<Centre>> centres,
                                  const Grouping& grouping, const BootstrapOptions& options,
                                  const Context& context) {
  const auto find_each = [&](Index group, const Weightings& weightings) {
    std::vector<std::unique_ptr<Centre>> found;
    for (const std::vector<double>& weights : weightings)
      found.push_back(find(weights, centres[group].get()));
    return found;
  };
  const auto distance = [](const auto& a, const auto& b) { return a->distance_to(*b); };
  return bootstrap(find_each, distance, grouping, options, context);
}

CentreBootstrap bootstrap_medoids(const Matrix& distances, const Grouping& grouping,
                                  const BootstrapOptions& options, const Context& context) {
  const auto find = [&](Index, const Weightings& weights) { return medoids(distances, weights); };
  return bootstrap(find, distances, grouping, options, context);
}

}  // namespace treeatlas
