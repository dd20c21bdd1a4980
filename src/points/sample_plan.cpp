#include "points/sample_plan.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/memory.hpp"
#include "base/time_left.hpp"
#include "metrics/cost.hpp"
#include "space/drivers.hpp"
#include "treeatlas/base/matrix.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// The square matrix, and half as much again for minimax linkage or for distances on their way in.
constexpr double kBytesPerCell = 1.5 * sizeof(double);
/// A sample's matrix is also kept whole, for the placing.
constexpr double kBytesPerSampledCell = kBytesPerCell + sizeof(double);
/// The part of the limit of work that the sample's pairs aim at.
constexpr double kSamplePart = 1.0 / 15;
/// The program itself, a batch of distances to landmarks, and the page.
constexpr double kOtherBytes = 32e6;
constexpr std::size_t kFewestSampled = 200;
constexpr std::size_t kMostSampled = 4000;

double pairs_among(std::size_t points) { return std::pow(static_cast<double>(points), 2) / 2; }

std::string time_text(double seconds) {
  return fmt::format("roughly {} on one core", duration_text(seconds));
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

/// The program's own needs are not asked of a budget that is too small for them in any case.
bool is_within(double bytes, const Context& context) {
  const double budget = context.memory_budget();
  return bytes + (budget < kLeastMemory ? 0 : kOtherBytes) <= budget;
}

std::size_t size_within_memory(const Workload& workload, const Context& context) {
  // The rest is for what the allocator cannot reuse, and for trees on their way from the disk.
  constexpr double kUsable = 0.75;
  const double room =
      kUsable * std::max(0.0, context.memory_budget() - workload.held_bytes - kOtherBytes);
  // The positive root of: bytes for each cell * size^2 + bytes for each prepared tree * size =
  // room.
  const double half = workload.tree_bytes / static_cast<double>(workload.points) / 2;
  const double size =
      (std::sqrt(half * half + kBytesPerSampledCell * room) - half) / kBytesPerSampledCell;
  return static_cast<std::size_t>(std::min<double>(size, kMostSampled));
}

std::size_t affordable_size(const SamplePlan& plan) {
  const Workload& workload = plan.workload;
  const double by_work = std::sqrt(2 * kSamplePart * plan.most_seconds /
                                   (workload.distance_seconds + workload.statistics_seconds));
  return std::max(kFewestSampled, static_cast<std::size_t>(
                                      std::min(by_work, static_cast<double>(plan.most_in_memory))));
}

PrepareDistances prepare_among(std::shared_ptr<const TreeSet> trees, std::vector<Index> chosen,
                               const MetricChoice& metric, const Context& context) {
  const Metric& found = find_metric(metric.name);
  const Context quiet = context.quiet();
  if (found.unlabelled) {
    // Dated tips are aligned across a whole set, so two parts of it would not agree.
    const std::shared_ptr<const Distances> whole =
        found.prepare(trees->subset(chosen), metric.options, quiet);
    return [whole](std::span<const Index> points) {
      return std::make_shared<Reindexed>(whole, std::vector(points.begin(), points.end()));
    };
  }
  return [trees = std::move(trees), chosen = std::move(chosen), prepare = found.prepare,
          options = metric.options, quiet](std::span<const Index> points) {
    return std::shared_ptr<const Distances>(
        prepare(trees->subset(pick(chosen, points)), options, quiet));
  };
}

}  // namespace

double Workload::seconds() const {
  return pairs_among(distinct) * distance_seconds + pairs_among(points) * statistics_seconds;
}

double Workload::bytes() const { return tree_bytes + matrix_bytes(points, kBytesPerCell); }

std::size_t trees_per_batch(const TreeSet& trees, const Context& context) {
  constexpr double kMostLeaves = 500'000;
  // A prepared leaf takes up to about 100 bytes, and a batch has a tenth of the budget.
  const double leaves = std::min(kMostLeaves, context.memory_budget() / 1000);
  return std::clamp<std::size_t>(static_cast<std::size_t>(leaves) / most_leaves(trees), 64, 4096);
}

Workload workload_of(const Points& points, const Context& context) {
  const TreeSet trees = points.trees_of_sample();
  const MetricChoice& metric = *points.metric;
  constexpr double kStatisticsSeconds = 1e-6;
  // A node, and about as much again for its tree's prepared form and its share of the results.
  constexpr double kBytesPerNode = 2.5 * sizeof(Node);
  // Its record in each copy of the set, its place on the maps, and its rows in the tables.
  constexpr double kBytesPerTree = 1500;
  Workload workload{
      .points = trees.size(),
      .distinct = trees.size(),
      .distance_seconds = seconds_per_pair(trees, metric.name, metric.options, context),
      .statistics_seconds = kStatisticsSeconds,
      .batch = trees_per_batch(trees, context)};
  double nodes = 0;
  for (const Tree& tree : trees.trees()) nodes += tree.root() + 1;
  const double records = kBytesPerTree * static_cast<double>(trees.size());
  workload.tree_bytes = nodes * kBytesPerNode;
  // The nodes beyond this are on disk.
  const double most_held = 3 * kShareForMappedTrees * context.memory_budget();
  workload.held_bytes = records + std::min(nodes * sizeof(Node), most_held);
  return workload;
}

SamplePlan plan_sample(const Workload& workload, const SampleOptions& options,
                       const Context& context) {
  if (options.exact && options.size > 0) throw InputError("give either --exact or --sample");
  if (options.size > 0 && options.size < SampleOptions::kSmallest)
    throw InputError(fmt::format("--sample takes at least {} trees", SampleOptions::kSmallest));
  SamplePlan plan{workload, workload.points, options.most_seconds};
  plan.most_in_memory = size_within_memory(workload, context);
  Sampling sampling{Sampling::Reason::kAsked, workload.bytes(),          workload.seconds(),
                    options.most_seconds,     workload.distance_seconds, workload.points};
  if (options.exact || options.size >= workload.points) {
    require_budget(workload.bytes(), plan.size,
                   "leave out --exact and --sample, so that a sample that fits is taken", context);
  } else if (options.size > 0) {
    plan.size = options.size;
    require_budget(matrix_bytes(plan.size, kBytesPerSampledCell), plan.size,
                   "choose a smaller --sample", context);
  } else if (const bool fits = is_within(workload.bytes(), context);
             !fits || workload.seconds() > options.most_seconds ||
             workload.points > workload.most_points) {
    sampling.reason = fits ? Sampling::Reason::kWork : Sampling::Reason::kMemory;
    plan.size = std::min(plan.size, affordable_size(plan));
  }
  if (plan.size < workload.points) plan.sampling = sampling;
  return plan;
}

void announce_work(const SamplePlan& plan, const Context& context) {
  const Workload& workload = plan.workload;
  double seconds = workload.seconds();
  if (const std::optional<Sampling>& sampling = plan.sampling) {
    const auto others = static_cast<double>(workload.points - plan.size);
    seconds = pairs_among(plan.size) * (sampling->pair_seconds + workload.statistics_seconds) +
              std::min(kPlacingPart * plan.most_seconds,
                       others * kMostLandmarks * sampling->pair_seconds);
  }
  const unsigned threads = context.concurrency();
  if (seconds / threads <= kLongWaitSeconds) return;
  context.notice(fmt::format(
      "comparing {} takes roughly {} on {}",
      plan.sampling ? fmt::format("a sample of {} trees, and placing the rest,", plan.size)
                    : fmt::format("{} trees in all their pairs", plan.size),
      duration_text(seconds / threads), counted(threads, "thread")));
}

void require_affordable(const Workload& workload, const Context& context) {
  require_budget(matrix_bytes(workload.points, kBytesPerCell), workload.points,
                 "give SampleOptions, so that a sample that fits is taken", context);
  announce_work({workload, workload.points}, context);
}

PrepareDistances prepare_on_demand(const TreeSet& trees, const MetricChoice& metric,
                                   const Context& context) {
  return prepare_among(std::make_shared<const TreeSet>(trees), all_indices(trees.size()), metric,
                       context);
}

PrepareDistances prepare_on_demand(const Points& points, const MetricChoice& metric,
                                   const Context& context) {
  return prepare_among(points.trees, points.distinct.first_tree, metric, context);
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

std::string on_estimated_distances(const Sampling& sampling, std::string_view metric) {
  if (sampling.taxa_measured == 0) return {};
  return fmt::format(
      "The trees are so large that each distance is an estimate, from {} on {} of the taxa and "
      "the splits of all; it is typically off by {:.1f}%. With --sample N or --exact the "
      "distances are exact.",
      metric, sampling.taxa_measured, 100 * sampling.distance_error);
}

std::string on_sample_and_placing(const Points& points, std::string_view what, bool with_clusters) {
  const Sampling& sampling = *points.sampling;
  std::vector<std::string> parts{on_estimated_distances(sampling, points.metric->name)};
  if (sampling.points.size() < sampling.population) {
    parts.insert(
        parts.begin(),
        {fmt::format("{} {} estimated from {} of the {} distinct trees; another --seed "
                     "draws other trees.",
                     why_sampled(sampling), what, sampling.points.size(), sampling.population),
         on_placing(sampling, with_clusters)});
  }
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, " "));
}

std::string on_placing(const Sampling& sampling, bool with_clusters) {
  constexpr double kRough = 0.5;
  if (sampling.landmarks == 0 || sampling.points.size() == sampling.population) return {};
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
