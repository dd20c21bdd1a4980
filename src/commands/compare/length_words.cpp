// The sentences of `compare` on ages and lengths, and on single trees.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "commands/compare/parts.hpp"
#include "present/short_number.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// The fewest digits, from three, that tell two numbers apart.
int digits_to_tell(double first, double second) {
  constexpr int kMostDigits = 9;
  int digits = 3;
  while (digits < kMostDigits && first != second &&
         short_number(first, digits) == short_number(second, digits))
    ++digits;
  return digits;
}

std::string on_measure(const Comparison& result, const LengthDifference& measure) {
  const double high = measure.medians[measure.high];
  const double low = measure.medians[measure.low];
  const int digits = digits_to_tell(high, low);
  const std::vector<std::string>& names = result.clades.short_names;
  return fmt::format("{} is {} in {}, {} against {}{}", name_of_measure(result, measure),
                     result.lengths->dated ? "older" : "longer", names[measure.high],
                     short_number(high, digits), short_number(low, digits),
                     names.size() > 2 ? " in " + names[measure.low] : "");
}

/// A metric of lengths can show a difference that is spread over several of them.
std::string on_nearest_measure(const Comparison& result) {
  const AspectFinding finding = findings_of(result).back();
  const LengthDifference& nearest = *std::ranges::max_element(
      result.lengths->measures, {}, [](const LengthDifference& own) { return own.test.statistic; });
  if (!finding.differs || !result.lone_trees.empty() ||
      !(nearest.medians[nearest.high] > nearest.medians[nearest.low]))
    return {};
  return fmt::format("No single {} differs clearly. The closest: {} (medians; p = {}).",
                     result.lengths->dated ? "age" : "length", on_measure(result, nearest),
                     p_value_text(nearest.test.p_value));
}

std::string on_lone_extent(const Comparison& result, const LoneTree& lone) {
  if (!result.lengths) return {};
  const auto [low, high] = lone.usual_extents;
  const int digits = std::max(digits_to_tell(lone.extent, low), digits_to_tell(lone.extent, high));
  return fmt::format(" Its {} is {}, where {:g}% of theirs are from {} to {} (p = {}).",
                     result.lengths->dated ? "root's age" : "length",
                     short_number(lone.extent, digits), 100 * result.options.level,
                     short_number(low, digits), short_number(high, digits),
                     p_value_text(lone.extent_p_value));
}

std::string on_lone_tree(const Comparison& result, const LoneTree& lone) {
  const std::vector<std::string>& names = result.clades.short_names;
  const std::size_t trees = result.groups[lone.against].trees;
  const int digits = digits_to_tell(lone.distance, lone.usual_distance);
  std::string text = fmt::format(
      "The tree {} lies {} the trees of {}: on average {} from them, and they {} from each other "
      "(p = {}).",
      names[lone.group], lone.p_value <= kMainLevel ? "outside" : "among", names[lone.against],
      short_number(lone.distance, digits), short_number(lone.usual_distance, digits),
      p_value_text(lone.p_value));
  if (1 / static_cast<double>(trees + 1) > kMainLevel)
    text += " They are too few for any tree to lie clearly outside.";
  if (lone.clades > 0) {
    text += fmt::format(" Most of them have {} of its {}, and {} of the {} its whole topology.",
                        lone.supported, counted(lone.clades, "clade"), lone.same_topology, trees);
  }
  if (lone.lacked > 0)
    text += fmt::format(" It lacks {} that nearly all have.", counted(lone.lacked, "clade"));
  return text + on_lone_extent(result, lone);
}

}  // namespace

std::string p_value_text(double p_value) {
  int digits = 2;
  for (const double level : {kMainLevel, kFurtherLevel}) {
    if (short_number(p_value, 2) == short_number(level, 2)) digits = digits_to_tell(p_value, level);
  }
  return short_number(p_value, digits);
}

std::string name_of_measure(const Comparison& result, const LengthDifference& measure) {
  constexpr std::size_t kMostTaxa = 3;
  const bool dated = result.lengths->dated;
  if (measure.side.empty()) return dated ? "the root" : "the whole tree";
  const std::string taxa =
      listed(pick(result.cohort.trees.taxa().names(), measure.side), kMostTaxa);
  if (dated) return fmt::format("the clade ({})", taxa);
  return measure.side.size() == 1 ? "the branch to " + taxa
                                  : fmt::format("the branch to ({})", taxa);
}

std::string on_lengths(const Comparison& result) {
  constexpr std::size_t kMostNamed = 3;
  if (!result.lengths || result.lengths->measures.empty()) return {};
  const LengthContrast& lengths = *result.lengths;
  const double level = level_for_lengths(result);
  std::vector<std::string> parts;
  std::size_t differing = 0;
  for (const LengthDifference& measure : lengths.measures) {
    if (measure.test.p_value > level) continue;
    differing += measure.side.empty() ? 0 : 1;
    if (parts.size() < kMostNamed && measure.medians[measure.high] > measure.medians[measure.low])
      parts.push_back(on_measure(result, measure));
  }
  if (parts.empty()) return on_nearest_measure(result);
  std::string text = as_sentence(fmt::format(
      "{} (medians{})", fmt::join(parts, "; "),
      lengths.sampled > 0 ? fmt::format(", in a sample of {} trees", lengths.sampled) : ""));
  if (lengths.measures.size() > kMostNamed + 1) {
    text += fmt::format(" Of {} shared {}, {} clearly {}.", lengths.measures.size() - 1,
                        lengths.dated ? "clades" : "branches", differing,
                        differing == 1 ? "differs" : "differ");
  }
  return text;
}

std::string on_large_trees(const Comparison& result) {
  constexpr std::size_t kMostNamed = 3;
  if (!result.large_trees) return {};
  const LargeTrees& large = *result.large_trees;
  const bool drive =
      result.tests.location.p_value <= kMainLevel && !(large.without.p_value <= kMainLevel);
  const auto outcome = [](const TestResult& test) {
    if (std::isnan(test.p_value)) return std::string("no test is possible");
    return fmt::format("{} (p = {})",
                       test.p_value <= kMainLevel ? "the groups differ" : "no difference is clear",
                       p_value_text(test.p_value));
  };
  return fmt::format(
      "The {} ({}) {} {}. Without {}, {}; as proportions, with every tree scaled to length 1, {}.",
      large.trees.size() == 1 ? "largest tree"
                              : fmt::format("{} largest trees", large.trees.size()),
      listed(pick(result.cohort.trees.names(), large.trees), kMostNamed),
      std::string(drive ? "drive" : "dominate") + (large.trees.size() == 1 ? "s" : ""),
      drive ? "the difference" : "the distances", large.trees.size() == 1 ? "it" : "them",
      outcome(large.without), outcome(large.proportions));
}

std::vector<std::string> on_lone_trees(const Comparison& result) {
  constexpr std::size_t kMostLines = 6;
  std::vector<LoneTree> lone = result.lone_trees;
  std::ranges::stable_sort(lone, {}, &LoneTree::p_value);
  std::vector<std::string> lines;
  for (const LoneTree& own : std::span(lone).first(std::min(kMostLines, lone.size())))
    lines.push_back(on_lone_tree(result, own));
  if (lone.size() > kMostLines)
    lines.push_back(fmt::format("The JSON has {} more like these.", lone.size() - kMostLines));
  return lines;
}

}  // namespace treeatlas
