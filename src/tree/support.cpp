#include "treeatlas/tree/support.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "tree/collapse.hpp"
#include "tree/edge_notes.hpp"
#include "tree/support_fields.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

constexpr double kPercent = 100;

std::optional<double> last_support(std::string_view text) {
  std::vector<double> fields = support_fields(text);
  std::erase_if(fields, [](double field) { return std::isnan(field); });
  return fields.empty() ? std::nullopt : std::optional(fields.back());
}

/// For each node, its support or `kNA`. Unless the tree is dated, the two edges at a root are one
/// split, so if only one has a support it serves for both.
std::vector<double> supports_of(const Tree& tree, const FieldChoice& choice, bool dated) {
  std::vector<double> supports = choice.supports_of(tree);
  if (dated || tree.root_degree() != 2) return supports;
  const std::span<const Node> nodes = tree.nodes();
  const auto first =
      static_cast<Index>(std::ranges::find(nodes, tree.root(), &Node::parent) - nodes.begin());
  for (const Index i : {first, tree.root() - 1}) {
    if (std::isnan(supports[i]) && !nodes[i].is_leaf())
      supports[i] = std::fmax(supports[first], supports[tree.root() - 1]);
  }
  return supports;
}

/// Whether a tree's supports are percentages; none if it has no others than 0 and 1.
std::optional<bool> are_percentages(const TreeSet& trees, std::size_t index,
                                    std::span<const double> supports) {
  std::optional<bool> percentages;
  for (const double support : supports) {
    if (support < 0 || support > kPercent) {
      throw trees.error(index,
                        fmt::format("has the support {}, which is neither a percentage nor a "
                                    "proportion; leave out --collapse-support",
                                    support));
    }
    if (support > 1) percentages = true;
    if (support > 0 && support < 1 && !percentages) percentages = false;
  }
  return percentages;
}

Tree without_edges_below(const Tree& tree, std::span<const double> supports, double least,
                         bool dated) {
  std::vector<bool> goes(tree.nodes().size());
  for (Index i = 0; i < tree.root(); ++i) goes[i] = supports[i] < least;
  return without_edges(tree, goes, dated);
}

/// What the trees' supports are like.
struct SupportCensus {
  bool any_in_percent = false;
  std::size_t supported = 0;
  /// The edges below the threshold, if trees with only 0 and 1 have proportions or percentages.
  std::array<std::size_t, 2> weak{};
};

double least_support(SupportThreshold threshold, bool in_percent) {
  // 70% of 100 must not come out above 70.
  constexpr double kRounding = 1 - 1e-12;
  return threshold.share * (in_percent ? kPercent : 1) * kRounding;
}

void take_census(const TreeSet& trees, const CollapseOptions& options, const FieldChoice& choice,
                 SupportCensus& census) {
  for (std::size_t i = 0; i < trees.size(); ++i) {
    const std::vector<double> supports = supports_of(trees[i], choice, options.dated);
    const std::optional<bool> percentages = are_percentages(trees, i, supports);
    census.any_in_percent = census.any_in_percent || percentages == true;
    for (const double support : supports) {
      census.supported += std::isnan(support) ? 0 : 1;
      for (const bool usual : {false, true}) {
        if (support < least_support(options.threshold, percentages.value_or(usual)))
          ++census.weak[usual ? 1 : 0];
      }
    }
  }
}

}  // namespace

std::optional<double> support_in_label(std::string_view label) { return last_support(label); }

SupportThreshold SupportThreshold::parse(std::string_view text) {
  std::string_view rest = trim(text);
  const double value = take_number(rest).value_or(-1);
  if (value < 0 || value > kPercent || (!rest.empty() && rest != "%")) {
    throw InputError(fmt::format(
        "--collapse-support takes a support such as 70, 70% or 0.7, not {}", excerpt(text)));
  }
  // Bootstrap supports as low as 3 or 5 are in use as limits, but 1.5 or 7.5 is as likely a slip
  // for a proportion.
  constexpr double kLeastFractionalPercentage = 10;
  if (rest.empty() && value > 1 && value < kLeastFractionalPercentage &&
      value != std::floor(value)) {
    throw InputError(
        fmt::format("--collapse-support {0} is ambiguous; give a proportion from 0 to 1, or write "
                    "{0}% if that is meant",
                    trim(text)));
  }
  return {value > 1 || rest == "%" ? value / kPercent : value, value == 1 && rest.empty()};
}

TreeStream collapse_weak_edges(const TreeStream& trees, const CollapseOptions& options,
                               const Context& context) {
  const SupportThreshold threshold = options.threshold;
  const FieldChoice choice(trees, options.field);
  SupportCensus census;
  std::string file;
  const auto survey = [&](const TreeSet& batch) {
    if (file.empty()) file = batch.origin(0).file;
    take_census(batch, options, choice, census);
  };
  trees.for_each(survey, TreeStream::Notes::kNeeded);
  if (threshold.is_bare_one && census.any_in_percent) {
    throw InputError(
        "--collapse-support 1 is ambiguous, since the supports are percentages; write 1% or 100%");
  }
  if (census.supported == 0)
    throw InputError({file}, "the trees have no support values; leave out --collapse-support");
  for (const std::string& remark : choice.remarks()) context.notice(remark);
  context.notice(fmt::format("collapsed {} of the {} that have a support, for being below {:g}%",
                             census.weak[census.any_in_percent ? 1 : 0],
                             counted(census.supported, "edge"), threshold.share * kPercent));
  const auto collapse = [options, choice, usual = census.any_in_percent](const TreeSet& batch) {
    TreeSet collapsed = batch.empty_copy();
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const std::vector<double> supports = supports_of(batch[i], choice, options.dated);
      const bool in_percent = are_percentages(batch, i, supports).value_or(usual);
      const double least = least_support(options.threshold, in_percent);
      collapsed.add(without_edges_below(batch[i], supports, least, options.dated), batch.info(i));
    }
    return collapsed;
  };
  return trees.changed(collapse, TreeStream::Notes::kNeeded);
}

TreeSet collapse_weak_edges(const TreeSet& trees, const CollapseOptions& options,
                            const Context& context) {
  return collapse_weak_edges(TreeStream(trees), options, context).collect();
}

}  // namespace treeatlas
