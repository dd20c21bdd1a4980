#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "commands/answers.hpp"
#include "commands/definitions.hpp"
#include "commands/options.hpp"
#include "treeatlas/analysis/input.hpp"
#include "treeatlas/analysis/ranked.hpp"
#include "treeatlas/analysis/tree_distances.hpp"
#include "treeatlas/load/cohort.hpp"
#include "treeatlas/load/covariates.hpp"
#include "treeatlas/points/points.hpp"

namespace treeatlas::commands {

/// The input of a command that drops the customary burn-in.
inline TreeInput input_after_burnin() { return {.read = {.burnin = {Burnin::Unit::kCustomary}}}; }

/// The files, and which of their trees to take. The help states `input`'s burn-in as the default.
std::vector<Option> input_options(TreeInput& input);
/// Adds the choice of metric, and the list of them.
void add_metric(Command& command, MetricChoice& metric, TreeInput& input);
/// Adds the options for ranking trees, and passes on the seed.
void add_reading(Command& command, ranked::Reading& reading);
std::vector<Option> model_options(ShapeModel& model);
std::vector<Option> cohort_options(CohortOptions& cohort);
std::vector<Option> sample_options(SampleOptions& sample);
Option positions_option(std::optional<std::string>& positions);
/// -m, for any metric of the registry.
Option metric_option(MetricChoice& metric, std::string help);

std::vector<Option> covariate_options(CovariateSources& sources);

/// Trees and a metric, or a ready matrix.
struct PointInput {
  TreeInput input = input_after_burnin();
  MetricChoice metric;
  std::string matrix;
};

/// For a command whose first option is the files.
void add_point_input(Command& command, PointInput& points);
Points load_points(const PointInput& points, const Context& context);

/// A command that starts with the options of `arguments->input`, and calls `run` with them.
template <typename Arguments, typename Run>
Command make_command(std::string name, std::string question,
                     const std::shared_ptr<Arguments>& arguments, Run run) {
  return {std::move(name), std::move(question), input_options(arguments->input),
          [arguments, run](const Invocation& invocation) { return run(*arguments, invocation); }};
}

/// What a command of a family, such as "ranked mean", works with.
template <typename Arguments>
struct JobWith {
  Arguments& arguments;
  const Invocation& invocation;
  const Context& context;

  TreeSet trees() const { return load_trees(arguments.input, context); }
};

/// The files of a command that gives its verdict with a report, besides P.html and P.json.
Command::Writes report_files(std::function<std::vector<std::string>()> endings);

}  // namespace treeatlas::commands
