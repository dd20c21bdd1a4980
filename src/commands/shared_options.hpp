#pragma once

#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "commands/documents.hpp"
#include "commands/registry.hpp"
#include "load/covariates.hpp"
#include "treeatlas/analysis/input.hpp"
#include "treeatlas/analysis/ranked.hpp"
#include "treeatlas/analysis/tree_distances.hpp"
#include "treeatlas/load/cohort.hpp"
#include "treeatlas/points/points.hpp"

namespace treeatlas::commands {

/// The input of a command that drops the customary burn-in.
inline TreeInput input_after_burnin() { return {.read = {.burnin = {Burnin::Unit::kCustomary}}}; }

using Reads = Option::Reads;
using Scope = Option::Scope;
using Type = Option::Type;

inline constexpr const char* kTakesStandardInput = "- is standard input";

/// Makes `run` the command's work, and returns the arguments that it will be called with, for the
/// options to set. The command owns them.
template <typename Arguments>
auto& set_run(Command& command, Document (*run)(Arguments&, const Invocation&)) {
  const auto arguments = std::make_shared<std::remove_const_t<Arguments>>();
  command.run = [arguments, run](const Invocation& invocation) {
    return run(*arguments, invocation);
  };
  return *arguments;
}

/// How a command departs from the usual options for trees.
struct TreeSource {
  /// If set, the case in which it reads trees; in the other, it has something in their place.
  std::optional<Scope> scope;
  bool takes_chain = true;
};

/// Adds the files, and which of their trees to take.
void add_trees(Command& command, TreeInput& input, const TreeSource& source = {});

/// If set, the cases in which a command measures distances, and in which it heeds --rooted.
struct MetricScopes {
  std::optional<Scope> distances;
  std::optional<Scope> roots;
};

/// Adds the choice of metric, and its options.
void add_metric(Command& command, MetricChoice& metric, TreeInput& input,
                const MetricScopes& scopes = {});
/// -m, for any metric of the registry.
Option metric_option(MetricChoice& metric, std::string purpose);
/// Throws `InputError` if the metric is to use the roots that the `input` is to ignore.
void require_same_rooting(const MetricChoice& metric, const TreeInput& input);

std::vector<Option> ranking_options(ranked::Reading& reading);
Option leaves_option(ShapeModel& model);
Option beta_option(ShapeModel& model);
std::vector<Option> cohort_options(CohortOptions& cohort);
std::vector<Option> sample_options(SampleOptions& sample);
std::vector<Option> covariate_options(CovariateSources& sources);
Option positions_option(std::string names, std::optional<std::string>& positions,
                        std::string purpose);
/// --trees.
Option chosen_trees_option(std::optional<std::string>& positions);

/// Trees and a metric, or a ready matrix.
struct PointInput {
  TreeInput input = input_after_burnin();
  MetricChoice metric;
  std::string matrix;
  SampleOptions sample;
  std::uint64_t seed = kDefaultSeed;
};

/// Adds the options for trees, then the command's `own`, then --matrix and the metric.
void add_points(Command& command, PointInput& points, const std::vector<Option>& own);
Points load_points(const PointInput& points, const Context& context);

/// What a command of a family, such as "ranked mean", works with.
template <typename Arguments>
struct JobWith {
  Arguments& arguments;
  const Invocation& invocation;
  const Context& context;

  TreeSet trees() const { return load_trees(arguments.input, context); }
};

/// `set_run` for such a command.
template <typename Arguments>
Arguments& set_job(Command& command, Document (*work)(const JobWith<Arguments>&)) {
  const auto arguments = std::make_shared<Arguments>();
  command.run = [arguments, work](const Invocation& invocation) {
    return work({*arguments, invocation, invocation.context});
  };
  return *arguments;
}

/// The files of a command that gives its verdict with a report, besides P.html and P.json.
Command::Writes report_files(std::function<std::vector<std::string>()> endings);

}  // namespace treeatlas::commands
