#pragma once

#include <optional>
#include <string>
#include <vector>

#include "command.hpp"
#include "treeatlas/analysis/input.hpp"
#include "treeatlas/analysis/tree_distances.hpp"

namespace treeatlas::cli {

/// The files, and which of their trees to take. The help states `input`'s burn-in as the default.
std::vector<Option> input_options(TreeInput& input);
std::vector<Option> metric_options(MetricChoice& metric);
Option positions_option(std::optional<std::string>& positions);
Option output_option(std::string& path);

/// The registry, for the help.
std::string list_metrics();

/// Throws `InputError` if writing `output` would replace one of the `inputs`.
void protect_inputs(const std::string& output, const std::vector<std::string>& inputs);

}  // namespace treeatlas::cli
