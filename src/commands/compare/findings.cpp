// Decides from the tests what the groups differ in. The verdict, the JSON and the page all ask
// here.

#include <algorithm>
#include <cmath>
#include <utility>

#include "commands/compare/parts.hpp"
#include "tree/sample.hpp"

namespace treeatlas {
namespace {

bool main_test_rejects(const Comparison& result) {
  return result.tests.location.p_value <= kMainLevel ||
         result.tests.energy.p_value <= kFurtherLevel;
}

AspectFinding finding_on_topology(const Comparison& result) {
  AspectFinding found{Aspect::kTopology, !named_clades(result.clades).empty()};
  if (result.topology) {
    found.p_value = result.topology->p_value;
    if (!main_test_rejects(result)) found.level = kFurtherLevel;
    found.differs |= found.p_value <= found.level;
  } else {
    found.p_value = result.tests.location.p_value;
    found.differs |= main_test_rejects(result);
  }
  for (const LoneTree& lone : result.lone_trees) {
    found.differs |= lone.lacked > 0;
    if (reads_lengths(result.options.metric)) continue;
    found.p_value = std::fmin(found.p_value, lone.p_value);
    found.differs |= lone.p_value <= kMainLevel;
  }
  return found;
}

AspectFinding finding_on_lengths(const Comparison& result, bool topology_differs) {
  const bool dated = result.lengths ? result.lengths->dated : sample_of(result.cohort.trees).dated;
  AspectFinding found{dated ? Aspect::kHeights : Aspect::kLengths};
  if (result.lengths) found.p_value = result.lengths->test.p_value;
  found.level = level_for_lengths(result);
  found.differs = found.p_value <= found.level;
  // What a metric of lengths finds, and topology does not explain, is in the lengths.
  const bool takes_the_rest = reads_lengths(result.options.metric) && !topology_differs;
  if (takes_the_rest) {
    found.differs |= main_test_rejects(result);
    if (result.tests.location.p_value < found.p_value || std::isnan(found.p_value)) {
      found.p_value = result.tests.location.p_value;
      found.level = kMainLevel;
    }
  }
  for (const LoneTree& lone : result.lone_trees) {
    found.p_value = std::fmin(found.p_value, lone.extent_p_value);
    found.differs |= lone.extent_p_value <= level_for_lengths(result);
    if (!takes_the_rest || lone.p_value > kMainLevel) continue;
    found.differs = true;
    found.p_value = std::fmin(found.p_value, lone.p_value);
  }
  return found;
}

}  // namespace

std::string_view name_of(Aspect aspect) {
  constexpr std::array<std::string_view, 3> kNames{"topology", "heights", "lengths"};
  return kNames[std::to_underlying(aspect)];
}

double level_for_lengths(const Comparison& result) {
  // It is no further look if it only explains the main test, or if that had nothing to test.
  const bool explains = reads_lengths(result.options.metric) && main_test_rejects(result);
  const bool are_all_alike = result.tested_trees > 0 && std::isnan(result.tests.r_squared);
  return explains || are_all_alike ? kMainLevel : kFurtherLevel;
}

std::vector<AspectFinding> findings_of(const Comparison& result) {
  std::vector<AspectFinding> findings{finding_on_topology(result)};
  if (result.lengths || reads_lengths(result.options.metric))
    findings.push_back(finding_on_lengths(result, findings.front().differs));
  // Three leaves have one topology, unless they have a root.
  const std::size_t leaves = most_leaves(result.cohort.trees) - 1;
  if (findings.size() > 1 &&
      leaves < fewest_shared_taxa(result.options.metric.options.rooted, false))
    findings.erase(findings.begin());
  return findings;
}

std::vector<Aspect> differ_in(const Comparison& result) {
  std::vector<Aspect> aspects;
  for (const AspectFinding& finding : findings_of(result)) {
    if (finding.differs) aspects.push_back(finding.aspect);
  }
  return aspects;
}

}  // namespace treeatlas
