#include "treeatlas/metrics/registry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "metrics.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// Overlaps are counted in 16 bits, and the root may be one more leaf.
constexpr std::size_t kMostForOverlaps = 65'000;

constexpr std::array kMetrics{
    Metric{.name = "cid",
           .title = "clustering information distance",
           .citation = "Smith (2020)",
           .prepare = prepare_clustering_information,
           .most_leaves = kMostForOverlaps},
    Metric{.name = "quartet",
           .title = "quartet distance",
           .citation = "Estabrook, McMorris & Meacham (1985)",
           .prepare = prepare_quartet,
           .most_leaves = kMostForOverlaps},
    Metric{.name = "rf",
           .title = "Robinson-Foulds distance",
           .citation = "Robinson & Foulds (1981)",
           .prepare = prepare_robinson_foulds},
};

}  // namespace

std::span<const Metric> metrics() { return kMetrics; }

const Metric& find_metric(std::string_view name) {
  const auto* const found = std::ranges::find(kMetrics, lower_case(name), &Metric::name);
  if (found != kMetrics.end()) return *found;
  std::vector<std::string> names;
  for (const Metric& metric : kMetrics) names.emplace_back(metric.name);
  throw InputError(fmt::format("there is no metric {}; the choices are {}", excerpt(name),
                               listed(names, names.size())));
}

std::unique_ptr<Distances> measure(const TreeSet& trees, std::string_view metric,
                                   const MetricOptions& options, const Context& context) {
  const Metric& found = find_metric(metric);
  check_trees(trees, found, options);
  return found.prepare(trees, options, context);
}

}  // namespace treeatlas
