#include "commands/extract/burnin.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kMostNamed = 3;

/// For each run that is a trace, its trees.
std::vector<std::vector<Index>> traces_of(const TreeSet& trees) {
  std::vector<std::vector<Index>> traces = trees.trees_by_run();
  std::erase_if(traces, [&](const std::vector<Index>& own) {
    return own.empty() || trees.runs()[trees.info(own.front()).run].sampler.empty();
  });
  return traces;
}

}  // namespace

void warn_of_burnin_in_copy(const TreeSet& trees, const ReadOptions& options, bool keeps_names,
                            const Context& context) {
  const bool none_asked = options.burnin.unit == Burnin::Unit::kTrees && options.burnin.amount == 0;
  std::vector<std::string> never;
  for (const std::vector<Index>& trace : traces_of(trees)) {
    const TreeInfo& first = trees.info(trace.front());
    const Run& run = trees.runs()[first.run];
    const bool stays_trace = keeps_names && run.format == "NEXUS" && first.state;
    if (none_asked && !stays_trace) never.push_back(run.name);
  }
  if (!never.empty()) {
    context.warn(fmt::format(
        "the burn-in of {} is still in, and other commands will not find it in the output; drop it "
        "now with --burnin, or keep it with --burnin 0%",
        listed(never, kMostNamed)));
  }
}

}  // namespace treeatlas
