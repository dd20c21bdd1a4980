#include "points/sample_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "metrics/cost.hpp"
#include "space/drivers.hpp"
#include "stats/undefined.hpp"
#include "treeatlas/base/matrix.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// The square matrix, and half as much again for minimax linkage or for distances on their way in.
constexpr double kBytesPerCell = 1.5 * sizeof(double);
/// A sample's matrix is also kept whole, for the placing.
constexpr double kBytesPerSampledCell = kBytesPerCell + sizeof(double);
/// The parts of the limit of work that the sample's pairs, and the distances to landmarks, aim at.
constexpr double kSamplePart = 1.0 / 15;
constexpr double kPlacingPart = 2.0 / 15;
constexpr std::size_t kFewestLandmarks = 8;
constexpr std::size_t kFewestSampled = 200;
constexpr std::size_t kMostSampled = 4000;

double pairs_among(std::size_t points) { return std::pow(static_cast<double>(points), 2) / 2; }

/// In the units of --memory.
std::string bytes_text(double bytes) {
  return bytes < 0x1p30 ? fmt::format("{:.{}f} MB", bytes / 0x1p20, bytes < 10 * 0x1p20 ? 1 : 0)
                        : fmt::format("{:.1f} GB", bytes / 0x1p30);
}

std::string time_text(double seconds) {
  const auto [unit, length] = seconds < 2 * 3600    ? std::pair("minute", 60)
                              : seconds < 48 * 3600 ? std::pair("hour", 3600)
                                                    : std::pair("day", 24 * 3600);
  return fmt::format("roughly {} on one core",
                     counted(static_cast<std::size_t>(std::lround(seconds / length)), unit));
}

void require_budget(double bytes, std::size_t points, std::string_view remedy,
                    const Context& context) {
  const std::string what = fmt::format("comparing {} trees in all their pairs", points);
  if (context.memory > 0 && bytes > context.memory) {
    throw InputError(fmt::format("{} needs {} of memory, but --memory allows {}; raise that, or {}",
                                 what, bytes_text(bytes), bytes_text(context.memory), remedy));
  }
  require_memory(bytes, what, remedy);
}

double matrix_bytes(std::size_t points, double per_cell) {
  return 2 * pairs_among(points) * per_cell;
}

std::size_t affordable_size(const SamplePlan& plan, const Context& context) {
  const Workload& workload = plan.workload;
  // The program itself, a batch of distances to landmarks, and the page.
  constexpr double kOtherBytes = 32e6;
  const double room = std::max(0.0, context.memory_budget() - workload.tree_bytes - kOtherBytes);
  const double by_memory = std::sqrt(room / kBytesPerSampledCell);
  const double by_work = std::sqrt(2 * kSamplePart * plan.most_seconds /
                                   (workload.distance_seconds + workload.statistics_seconds));
  return std::clamp(static_cast<std::size_t>(std::min(by_memory, by_work)), kFewestSampled,
                    kMostSampled);
}

std::size_t affordable_landmarks(const SamplePlan& plan, double distance_seconds) {
  constexpr double kMost = 256;
  return static_cast<std::size_t>(
      std::min(kMost, kPlacingPart * plan.most_seconds /
                          (static_cast<double>(plan.workload.points) * distance_seconds)));
}

/// One way to place the trees outside a sample.
struct PlacingRoute {
  /// Empty for the true metric.
  std::string guide;
  PrepareDistances prepare;
  Matrix distances;
  std::size_t affordable = 0;
};

/// By the true metric if that affords enough landmarks or has no guide, and otherwise by each
/// guide.
std::vector<PlacingRoute> placing_routes(const SamplePlan& plan, KnownSample& sample,
                                         const Points& points, const Context& context) {
  const TreeSet trees = points.trees_of_points();
  const std::size_t affordable = affordable_landmarks(plan, plan.workload.distance_seconds);
  std::vector<PlacingRoute> routes;
  for (const MetricChoice& guide : affordable < kFewestLandmarks
                                       ? guides_for(trees, *points.metric, context)
                                       : std::vector<MetricChoice>()) {
    const PrepareDistances prepare = prepare_on_demand(trees, guide, context);
    Matrix distances = square_matrix(*prepare(sample.points), context, guide.name + " distances");
    estimate_undefined(distances);
    const double seconds = seconds_per_pair(trees, guide.name, guide.options, context);
    routes.push_back(
        {guide.name, prepare, std::move(distances), affordable_landmarks(plan, seconds)});
  }
  if (routes.empty()) routes.push_back({"", {}, std::move(sample.distances), affordable});
  return routes;
}

}  // namespace

double Workload::seconds() const {
  return pairs_among(distinct) * distance_seconds + pairs_among(points) * statistics_seconds;
}

double Workload::bytes() const { return tree_bytes + matrix_bytes(points, kBytesPerCell); }

Workload workload_of(const Points& points, const Context& context) {
  const TreeSet trees = points.trees_of_sample();
  const MetricChoice& metric = *points.metric;
  constexpr double kStatisticsSeconds = 1e-6;
  // A node, and about as much again for its tree's prepared form and its share of the results.
  constexpr double kBytesPerNode = 2.5 * sizeof(Node);
  constexpr std::size_t kLeavesPerBatch = 500'000;
  Workload workload{
      .points = trees.size(),
      .distinct = trees.size(),
      .distance_seconds = seconds_per_pair(trees, metric.name, metric.options, context),
      .statistics_seconds = kStatisticsSeconds,
      .batch = std::clamp<std::size_t>(kLeavesPerBatch / most_leaves(trees), 64, 4096)};
  for (const Tree& tree : trees.trees())
    workload.tree_bytes += static_cast<double>(tree.nodes().size()) * kBytesPerNode;
  return workload;
}

SamplePlan plan_sample(const Workload& workload, const SampleOptions& options,
                       const Context& context) {
  if (options.exact && options.size > 0) throw InputError("give either --exact or --sample");
  if (options.size > 0 && options.size < SampleOptions::kSmallest)
    throw InputError(fmt::format("--sample takes at least {} trees", SampleOptions::kSmallest));
  SamplePlan plan{workload, workload.points, options.most_seconds};
  Sampling sampling{Sampling::Reason::kAsked, workload.bytes(), workload.seconds(),
                    workload.points};
  if (options.exact || options.size >= workload.points) {
    require_budget(workload.bytes(), plan.size,
                   "leave out --exact and --sample, so that a sample that fits is taken", context);
  } else if (options.size > 0) {
    plan.size = options.size;
    require_budget(matrix_bytes(plan.size, kBytesPerSampledCell), plan.size,
                   "choose a smaller --sample", context);
  } else if (const bool fits = workload.bytes() <= context.memory_budget();
             !fits || workload.seconds() > options.most_seconds) {
    sampling.reason = fits ? Sampling::Reason::kWork : Sampling::Reason::kMemory;
    plan.size = std::min(plan.size, affordable_size(plan, context));
  }
  if (workload.tree_bytes > context.memory_budget()) {
    context.warn(fmt::format(
        "the trees alone take about {}, which is over the memory budget of {}; --thin keeps fewer",
        bytes_text(workload.tree_bytes), bytes_text(context.memory_budget())));
  }
  if (plan.size < workload.points) plan.sampling = sampling;
  return plan;
}

void require_affordable(const Workload& workload, const Context& context) {
  constexpr std::string_view kRemedy =
      "keep fewer with --thin, or use 'explore', which samples them and places every tree";
  require_budget(matrix_bytes(workload.points, kBytesPerCell), workload.points, kRemedy, context);
  if (workload.seconds() <= SampleOptions().most_seconds) return;
  context.notice(fmt::format("comparing {} trees in all their pairs takes {}; to be quicker, {}",
                             workload.points, time_text(workload.seconds()), kRemedy));
}

PrepareDistances prepare_on_demand(const TreeSet& trees, const MetricChoice& metric,
                                   const Context& context) {
  const Metric& found = find_metric(metric.name);
  const Context quiet = context.quiet();
  if (found.unlabelled) {
    // Dated tips are aligned across a whole set, so two parts of it would not agree.
    const std::shared_ptr<const Distances> whole = found.prepare(trees, metric.options, quiet);
    return [whole](std::span<const Index> points) {
      return std::make_shared<Reindexed>(whole, std::vector(points.begin(), points.end()));
    };
  }
  return [trees, prepare = found.prepare, options = metric.options,
          quiet](std::span<const Index> points) {
    return std::shared_ptr<const Distances>(prepare(trees.subset(points), options, quiet));
  };
}

std::vector<MetricChoice> guides_for(const TreeSet& trees, const MetricChoice& metric,
                                     const Context& context) {
  constexpr double kCheaper = 10;
  const Metric& own = find_metric(metric.name);
  if (own.unlabelled) return {};
  const MetricOptions options{.rooted = metric.options.rooted,
                              .normalize = metric.options.normalize,
                              .shared_taxa = metric.options.shared_taxa};
  std::vector<MetricChoice> guides{{"rf", options}, {"path", options}};
  // 'kf' needs the lengths of pendant edges, which trees compared without them may lack.
  if (own.uses_lengths(metric.options) && metric.options.pendants) guides = {{"kf", options}};
  const double limit = seconds_per_pair(trees, metric.name, metric.options, context) / kCheaper;
  std::erase_if(guides, [&](const MetricChoice& guide) {
    return most_leaves(trees) > find_metric(guide.name).most_leaves ||
           seconds_per_pair(trees, guide.name, options, context) > limit;
  });
  return guides;
}

std::vector<Place> place_all(Points& points, const SamplePlan& plan, KnownSample sample,
                             const std::vector<Index>& centres, const ScoredMap& map,
                             const Context& context) {
  // The regression needs several points to learn from for each landmark.
  constexpr std::size_t kPointsEach = 8;
  const auto fault = [](const PlacingError& error) {
    return std::pair(error.mislabelled, error.shift);
  };
  Sampling& sampling = *points.sampling;
  PlacingRoute best;
  std::vector<Index> landmarks;
  for (PlacingRoute& route : placing_routes(plan, sample, points, context)) {
    std::swap(sample.distances, route.distances);
    const std::size_t count =
        std::max({kFewestLandmarks, centres.size() + 2,
                  std::min(route.affordable, sample.points.size() / kPointsEach)});
    std::vector<Index> chosen = choose_landmarks(sample, centres, count, map.request.seed);
    const PlacingError error = test_placing(sample, chosen, map.in(2).axes,
                                            map.request.method == MapMethod::kPcoa, context);
    std::swap(sample.distances, route.distances);
    if (!landmarks.empty() && !(fault(error) < fault(sampling.placing))) continue;
    landmarks = std::move(chosen);
    sampling.placing = error;
    best = std::move(route);
  }
  sampling.landmarks = landmarks.size();
  sampling.guide = best.guide;
  sample.distances = std::move(best.distances);
  return place_points(sample, landmarks,
                      {plan.workload.points, plan.workload.batch, points.prepare, best.prepare},
                      context);
}

void extend_map(ScoredMap& map, std::span<const Place> places, std::span<const Index> sampled) {
  for (Embedding& fit : map.fits) {
    fit.axes = axes_at(places, fit.axes, map.request.method == MapMethod::kPcoa);
    for (Index& landmark : fit.landmarks) landmark = sampled[landmark];
  }
  std::vector<Index> neighbours(places.size(), kNone);
  for (std::size_t i = 0; i < map.spanning_tree.size(); ++i) {
    if (map.spanning_tree[i] != kNone) neighbours[sampled[i]] = sampled[map.spanning_tree[i]];
  }
  map.spanning_tree = std::move(neighbours);
}

std::vector<double> Sampling::membership(std::size_t count) const {
  std::vector<double> flags(count);
  for (const Index point : points) flags[point] = 1;
  return flags;
}

std::string why_sampled(const Sampling& sampling) {
  if (sampling.reason == Sampling::Reason::kAsked) return "As --sample asks,";
  return fmt::format("Large sample: all pairs would take {}, so",
                     sampling.reason == Sampling::Reason::kMemory
                         ? bytes_text(sampling.exact_bytes) + ", which is over the memory budget"
                         : time_text(sampling.exact_seconds) + " (--exact insists)");
}

std::string on_placing(const Sampling& sampling, bool with_clusters) {
  constexpr double kRough = 0.5;
  if (sampling.landmarks == 0) return {};
  const PlacingError& error = sampling.placing;
  std::vector<std::string> findings;
  if (with_clusters) findings.push_back(fmt::format("{} changed cluster", error.mislabelled));
  if (!std::isnan(error.shift)) {
    findings.push_back(fmt::format("they moved on the 2-D map by {:.1f}% ± {:.1f}% of its radius{}",
                                   100 * error.shift, 100 * error.shift_error,
                                   error.shift > kRough ? ", so places on it are only rough" : ""));
  }
  std::string line =
      fmt::format("Each tree outside the sample is placed by its {} to {} in it.",
                  sampling.guide.empty() ? "distances" : "quicker " + sampling.guide + " distances",
                  sampling.landmarks);
  if (findings.empty()) return line;
  return fmt::format("{} When {} sampled trees were held out and placed so, {}{}.", line,
                     error.held_out, findings.front(),
                     findings.size() > 1 ? " and " + findings.back() : "");
}

}  // namespace treeatlas
