#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

#include "treeatlas/base/context.hpp"
#include "treeatlas/space/distances.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

struct MetricOptions {
  /// Compare rooted trees, with the root as an extra leaf.
  bool rooted = false;
  /// Divide by the metric's own scale; see docs/distances.md.
  bool normalize = false;
};

struct Metric {
  using Prepare = std::unique_ptr<Distances> (*)(const TreeSet&, const MetricOptions&,
                                                 const Context&);

  std::string_view name;
  std::string_view title;
  std::string_view citation;
  /// Takes trees that `check_trees` has passed.
  Prepare prepare = nullptr;
  std::size_t most_leaves = SIZE_MAX;
};

/// Every metric. This list drives the help, the docs and the conformance tests.
std::span<const Metric> metrics();

/// Throws `InputError`, listing the choices, if there is none of that name.
const Metric& find_metric(std::string_view name);

/// Throws `InputError`, naming the tree and the remedy, unless the metric can compare these trees.
void check_trees(const TreeSet& trees, const Metric& metric, const MetricOptions& options);

/// Checks and prepares the trees. Hand the result to a driver such as `all_pairs`.
std::unique_ptr<Distances> measure(const TreeSet& trees, std::string_view metric,
                                   const MetricOptions& options = {}, const Context& context = {});

}  // namespace treeatlas
