#include "treeatlas/analysis/burnin.hpp"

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

/// The states that the trees kept of a run go through.
struct StateRange {
  Run run;
  std::size_t trees = 0;
  double first = 0;
  double last = 0;
};

std::vector<StateRange> state_ranges(const TreeStream& trees) {
  std::vector<StateRange> ranges;
  trees.for_each([&](const TreeSet& batch) {
    while (ranges.size() < batch.runs().size()) ranges.push_back({batch.runs()[ranges.size()]});
    for (std::size_t i = 0; i < batch.size(); ++i) {
      StateRange& range = ranges[batch.info(i).run];
      range.last = static_cast<double>(batch.info(i).state.value_or(0));
      if (range.trees++ == 0) range.first = range.last;
    }
  });
  return ranges;
}

}  // namespace

void warn_of_second_burnin(const TreeStream& trees, const ReadOptions& options,
                           const Context& context) {
  // Half of the smallest customary burn-in.
  constexpr double kLateShare = 0.05;
  if (options.burnin.unit != Burnin::Unit::kCustomary || options.keep_burnin) return;
  for (const auto& [run, count, first, last] : state_ranges(trees)) {
    if (run.burnin == 0 || count < 2) continue;
    const double step = (last - first) / static_cast<double>((count - 1) * options.thin);
    const double start = first - step * static_cast<double>(run.burnin);
    if (start < 2 * step || start < kLateShare * last) continue;
    context.warn(fmt::format(
        "{} starts near state {:.0f}, so its burn-in may be gone already; if so, add --burnin 0%",
        run.name, start));
  }
}

void warn_of_burnin_in_copy(const TreeSet& trees, const ReadOptions& options, bool keeps_names,
                            const Context& context) {
  const bool none_asked = options.burnin.unit == Burnin::Unit::kTrees && options.burnin.amount == 0;
  std::vector<std::string> never;
  bool twice = false;
  for (const std::vector<Index>& trace : traces_of(trees)) {
    const TreeInfo& first = trees.info(trace.front());
    const Run& run = trees.runs()[first.run];
    const bool stays_trace = keeps_names && run.format == "NEXUS";
    if (none_asked && !stays_trace) never.push_back(run.name);
    twice = twice || (stays_trace && run.burnin > 0);
  }
  if (!never.empty()) {
    context.warn(fmt::format(
        "the burn-in of {} is still in, and other commands will not find it in the output; drop it "
        "now with --burnin, or keep it with --burnin 0%",
        listed(never, kMostNamed)));
  }
  if (twice) {
    context.notice(
        "the output is still named like a trace; give other commands --burnin 0%, or they will "
        "drop a second burn-in");
  }
}

}  // namespace treeatlas
