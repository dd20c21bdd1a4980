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

/// The cost of comparing one value for each pair of leaves.
constexpr PairCost kLeafPairCost{
    .leaf = 1, .leaf_squared = 0.05, .leaf_squared_if_taxa_differ = 0.5};
constexpr PairCost kMatchingCost{.leaf = 10, .split_squared = 2, .split_cubed = 0.005};
constexpr PairCost kSplitInformationCost{.leaf = 10,
                                         .leaf_squared = 0.4,
                                         .leaf_squared_if_taxa_differ = 1,
                                         .split_squared = 3,
                                         .split_cubed = 0.01};
constexpr PairCost kGeodesicCost{.leaf = 30, .split_squared = 5};

// clang-format off
constexpr std::array<Metric, 18> kMetrics{{
    {.name = "cid", .title = "clustering information distance", .citation = "Smith (2020)",
     .prepare = prepare_cid, .match = match_cid,
     .cost = kMatchingCost,
     .most_leaves = kMost, .matches_information = true},
    {.name = "quartet", .title = "quartet distance",
     .citation = "Estabrook, McMorris & Meacham (1985)", .prepare = prepare_quartet,
     .cost = {.leaf = 10, .leaf_squared_if_taxa_differ = 1, .split_squared = 0.6,
              .split_if_large = 750},
     .most_leaves = kMost, .second_opinion = "cid"},
    {.name = "rf", .title = "Robinson-Foulds distance", .citation = "Robinson & Foulds (1981)",
     .prepare = prepare_rf, .match = match_rf, .cost = {.leaf = 1}, .counts_splits = true},
    {.name = "pid", .title = "phylogenetic information distance", .citation = "Smith (2020)",
     .prepare = prepare_pid, .match = match_pid, .cost = kSplitInformationCost,
     .most_leaves = kMost, .matches_information = true},
    {.name = "msid", .title = "matching split information distance", .citation = "Smith (2020)",
     .prepare = prepare_msid, .match = match_msid, .cost = kSplitInformationCost,
     .most_leaves = kMost, .matches_information = true},
    {.name = "irf", .title = "information-weighted Robinson-Foulds distance",
     .citation = "Smith (2020)", .prepare = prepare_irf, .match = match_irf, .cost = {.leaf = 1}},
    {.name = "nye", .title = "split similarity distance", .citation = "Nye, Lio & Gilks (2006)",
     .prepare = prepare_nye, .match = match_nye,
     .cost = kMatchingCost, .most_leaves = kMost},
    {.name = "ms", .title = "matching split distance", .citation = "Bogdanowicz & Giaro (2012)",
     .prepare = prepare_ms, .match = match_ms,
     .cost = kMatchingCost, .most_leaves = kMost},
    {.name = "path", .title = "path difference", .citation = "Steel & Penny (1993)",
     .prepare = prepare_path, .cost = kLeafPairCost, .most_leaves = kMost,
     .lengths = kWithLengthsOption},
    {.name = "kc", .title = "Kendall-Colijn distance of rooted trees",
     .citation = "Kendall & Colijn (2016)", .prepare = prepare_kc, .cost = kLeafPairCost,
     .most_leaves = kMost, .lengths = kWithLambda, .always_rooted = true},
    {.name = "sv", .title = "split size vector distance", .citation = "Smith (2022)",
     .prepare = prepare_sv, .cost = kLeafPairCost, .most_leaves = kMost},
    {.name = "wrf", .title = "weighted Robinson-Foulds distance",
     .citation = "Robinson & Foulds (1979)", .prepare = prepare_wrf, .cost = {.leaf = 2},
     .lengths = kAlways},
    {.name = "kf", .title = "branch score distance", .citation = "Kuhner & Felsenstein (1994)",
     .prepare = prepare_kf, .cost = {.leaf = 2}, .lengths = kAlways},
    {.name = "bhv", .title = "geodesic distance in tree space",
     .citation = "Billera, Holmes & Vogtmann (2001)", .prepare = prepare_bhv, .means = means_bhv,
     .cost = kGeodesicCost, .most_leaves = kMostForGeodesics, .lengths = kAlways,
     .space = Metric::Space::kBhv, .can_omit_pendants = true},
    {.name = "bhv-angle", .title = "angle in tree space",
     .citation = "Zairis, Khiabanian, Blumberg & Rabadan (2016)", .prepare = prepare_angle,
     .means = means_angle, .cost = kGeodesicCost, .most_leaves = kMostForGeodesics,
     .lengths = kAlways, .can_omit_pendants = true, .scales_trees = true},
    {.name = "projective", .title = "distance among trees of total length 1",
     .citation = "Zairis et al. (2016)", .prepare = prepare_projective, .means = means_projective,
     .approximation = approximation_projective, .cost = kGeodesicCost,
     .most_leaves = kMostForGeodesics, .lengths = kAlways, .space = Metric::Space::kProjective,
     .scales_trees = true},
    {.name = "ranked", .title = "distance of ranked unlabelled shapes",
     .citation = "Kim, Rosenberg & Palacios (2020)", .prepare = prepare_ranked, .means = means_ranked,
     .approximation = caveat_of_ranking, .cost = kLeafPairCost, .most_leaves = kMost,
     .second_opinion = "genealogy", .lengths = kAlways, .always_rooted = true, .unlabelled = true,
     .has_slow_mean = true},
    {.name = "genealogy", .title = "distance of dated unlabelled trees",
     .citation = "Kim et al. (2020)", .prepare = prepare_genealogy,
     .means = means_genealogy,
     .approximation = caveat_of_ranking, .cost = kLeafPairCost, .most_leaves = kMost,
     .second_opinion = "ranked", .lengths = kAlways, .always_rooted = true, .unlabelled = true,
     .with_times = true, .has_slow_mean = true},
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

MetricOptions Metric::checked_options(MetricOptions options) const {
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
  check_trees(trees, found, found.checked_options(options));
  return found.prepare(trees, found.checked_options(options), context);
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
  check_trees(trees, found, found.checked_options(options));
  std::vector<MatchedSplits> matching = found.match(trees, found.checked_options(options));
  std::ranges::stable_sort(matching, std::greater(), &MatchedSplits::distance);
  return matching;
}

}  // namespace treeatlas
