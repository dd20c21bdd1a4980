#include "treeatlas/metrics/registry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <vector>

#include "metrics/metrics.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

using enum Metric::Lengths;

/// Overlaps are counted in 16 bits, and the root may be one more leaf. The metrics that look at
/// every pair of leaves would take too long with more.
constexpr std::size_t kMost = 65'000;
/// A geodesic takes about a byte for each pair of leaves.
constexpr std::size_t kMostForGeodesics = 30'000;

// clang-format off
constexpr std::array<Metric, 18> kMetrics{{
    {"cid", "clustering information distance", "Smith (2020)",
     prepare_cid, match_cid, kNever, false, kMost},
    {"quartet", "quartet distance", "Estabrook, McMorris & Meacham (1985)",
     prepare_quartet, nullptr, kNever, false, kMost},
    {"rf", "Robinson-Foulds distance", "Robinson & Foulds (1981)",
     prepare_rf, match_rf},
    {"pid", "phylogenetic information distance", "Smith (2020)",
     prepare_pid, match_pid, kNever, false, kMost},
    {"msid", "matching split information distance", "Smith (2020)",
     prepare_msid, match_msid, kNever, false, kMost},
    {"irf", "information-weighted Robinson-Foulds distance", "Smith (2020)",
     prepare_irf, match_irf},
    {"nye", "split similarity distance", "Nye, Lio & Gilks (2006)",
     prepare_nye, match_nye, kNever, false, kMost},
    {"ms", "matching split distance", "Bogdanowicz & Giaro (2012)",
     prepare_ms, match_ms, kNever, false, kMost},
    {"path", "path difference", "Steel & Penny (1993)",
     prepare_path, nullptr, kWithLengthsOption, false, kMost},
    {"kc", "Kendall-Colijn distance of rooted trees", "Kendall & Colijn (2016)",
     prepare_kc, nullptr, kWithLambda, true, kMost},
    {"sv", "split size vector distance", "Smith (2022)",
     prepare_sv, nullptr, kNever, false, kMost},
    {"wrf", "weighted Robinson-Foulds distance", "Robinson & Foulds (1979)",
     prepare_wrf, nullptr, kAlways},
    {"kf", "branch score distance", "Kuhner & Felsenstein (1994)",
     prepare_kf, nullptr, kAlways},
    {"bhv", "geodesic distance in tree space", "Billera, Holmes & Vogtmann (2001)",
     prepare_bhv, nullptr, kAlways, false, kMostForGeodesics, means_bhv, true},
    {"bhv-angle", "angle in tree space", "Zairis, Khiabanian, Blumberg & Rabadan (2016)",
     prepare_angle, nullptr, kAlways, false, kMostForGeodesics, means_angle, true, true},
    {"projective", "distance among trees of total length 1", "Zairis et al. (2016)",
     prepare_projective, nullptr, kAlways, false, kMostForGeodesics, means_projective, false, true,
          approximation_projective},
    {"ranked", "distance of ranked unlabelled shapes", "Kim, Rosenberg & Palacios (2020)",
     prepare_ranked, nullptr, kAlways, true, kMost, nullptr, false, false, caveat_of_ranking, true},
    {"genealogy", "distance of dated unlabelled trees", "Kim et al. (2020)",
     prepare_genealogy, nullptr, kAlways, true, kMost, nullptr, false, false, caveat_of_ranking,
     true},
}};
// clang-format on

template <typename Filter>
std::string names_of(const Filter& wanted) {
  std::vector<std::string> names;
  for (const Metric& metric : kMetrics) {
    if (wanted(metric)) names.emplace_back(metric.name);
  }
  return listed(names, names.size());
}

}  // namespace

MetricOptions Metric::settle(MetricOptions options) const {
  const auto refuse_unless = [&](Lengths kind, std::string_view option) {
    if (lengths == kind) return;
    throw InputError(fmt::format("{} is for -m {}, and not for '{}'", option,
                                 names_of([&](const Metric& m) { return m.lengths == kind; }),
                                 name));
  };
  if (options.lengths) refuse_unless(kWithLengthsOption, "--lengths");
  if (options.lambda != 0) refuse_unless(kWithLambda, "--lambda");
  if (std::isnan(options.lambda) || options.lambda < 0 || options.lambda > 1) {
    throw InputError("--lambda takes a number from 0 (topology alone) to 1 (lengths alone)");
  }
  if (!options.pendants && !can_omit_pendants) {
    throw InputError(fmt::format("--no-pendants is for {}, and not for '{}'",
                                 names_of([](const Metric& m) { return m.can_omit_pendants; }),
                                 name));
  }
  if (!unlabelled && (options.l1 || options.pairwise || options.reading.time_tolerance ||
                      options.reading.subsample_leaves > 0)) {
    throw InputError(fmt::format(
        "--l1, --pairwise, --time-tolerance and --subsample-leaves are for {}, and not for '{}'",
        names_of([](const Metric& m) { return m.unlabelled; }), name));
  }
  if (unlabelled && options.shared_taxa)
    throw InputError(fmt::format("'{}' ignores the taxa; leave out --shared-taxa", name));
  options.rooted = options.rooted || always_rooted;
  return options;
}

bool Metric::uses_lengths(const MetricOptions& options) const {
  return lengths == kAlways || options.lengths || options.lambda > 0;
}

std::span<const Metric> metrics() { return kMetrics; }

const Metric& find_metric(std::string_view name) {
  const auto* const found = std::ranges::find(kMetrics, lower_case(name), &Metric::name);
  if (found != kMetrics.end()) return *found;
  throw InputError(fmt::format("there is no metric {}; the choices are {}", excerpt(name),
                               names_of([](const Metric&) { return true; })));
}

std::unique_ptr<Distances> measure(const TreeSet& trees, std::string_view metric,
                                   const MetricOptions& options, const Context& context) {
  const Metric& found = find_metric(metric);
  check_trees(trees, found, found.settle(options));
  return found.prepare(trees, found.settle(options), context);
}

std::vector<MatchedSplits> match_splits(const TreeSet& trees, std::string_view metric,
                                        const MetricOptions& options) {
  const Metric& found = find_metric(metric);
  if (found.match == nullptr) {
    throw InputError(fmt::format("'{}' pairs no splits; the metrics that do are {}", found.name,
                                 names_of([](const Metric& m) { return m.match != nullptr; })));
  }
  if (trees.size() != 2) {
    throw InputError(
        fmt::format("a matching is of two trees, and not of {}; choose two, as with "
                    "--trees 1,2",
                    trees.size()));
  }
  check_trees(trees, found, found.settle(options));
  std::vector<MatchedSplits> matching = found.match(trees, found.settle(options));
  std::ranges::stable_sort(matching, std::greater(), &MatchedSplits::distance);
  return matching;
}

}  // namespace treeatlas
