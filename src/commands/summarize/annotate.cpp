#include "commands/summarize/annotate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/memory.hpp"
#include "commands/summarize/node_table.hpp"
#include "commands/time_scale.hpp"
#include "tree/annotations.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

using AnnotationKeys = std::set<std::string, std::less<>>;

void name_left_out(SummaryPart& part, const AnnotationKeys& keys, std::string_view reason) {
  constexpr std::size_t kMostNamed = 8;
  if (keys.empty()) return;
  part.left_out.assign(keys.begin(), keys.end());
  part.input_caveats.push_back(fmt::format("left out the {} {}: {}",
                                           keys.size() == 1 ? "annotation" : "annotations",
                                           listed(part.left_out, kMostNamed), reason));
}

void remark_on_annotations(SummaryPart& part, std::span<const NodeSummary> summaries,
                           const SummaryOptions& options) {
  AnnotationKeys left_out;
  for (const NodeSummary& node : summaries) left_out.insert_range(node.annotations.left_out);
  name_left_out(
      part, left_out,
      "a summary keeps the values that are numbers, lists of numbers or states, unless they "
      "only number the nodes or are summaries already");
  for (const std::string& key : options.discrete) {
    const auto has_it = [&](const NodeSummary& node) {
      return std::ranges::contains(node.annotations.traits, key, &Trait::name);
    };
    if (std::ranges::none_of(summaries, has_it))
      part.input_caveats.push_back(
          fmt::format("--discrete names {}, which no node has as a single value", excerpt(key)));
  }
}

void remark_on_heights(SummaryPart& part, const AnnotatedTree& placed, Heights rule,
                       const Taxa& taxa) {
  constexpr std::size_t kMostNamed = 3;
  if (placed.negative_edges > 0) {
    part.caveats.push_back(fmt::format(
        "{} would be negative, and {} 0{}", counted(placed.negative_edges, "branch", "branches"),
        placed.negative_edges == 1 ? "is" : "are",
        rule == Heights::kMedian || rule == Heights::kMean
            ? ": each node was raised to its oldest child, which --heights ca never needs"
            : ""));
  }
  if (placed.unplaced_ancestors.empty()) return;
  const bool is_one = placed.unplaced_ancestors.size() == 1;
  part.caveats.push_back(
      fmt::format("{} {} in most trees, but on {} here, since {} is older or unresolved",
                  listed(pick(taxa.names(), placed.unplaced_ancestors), kMostNamed),
                  is_one ? "is a sampled ancestor" : "are sampled ancestors",
                  is_one ? "a side branch" : "side branches",
                  is_one ? "its sister group" : "each one's sister group"));
}

void remark_on_origin(SummaryPart& part, std::span<const NodeSummary> summaries,
                      const TimeScale& scale, const Taxa& taxa) {
  std::vector<std::string> names;
  std::vector<Spread> heights;
  for (Index i = 0; i < summaries.size(); ++i) {
    if (!part.tree.nodes()[i].is_leaf()) continue;
    names.push_back(taxa.name(part.tree.nodes()[i].taxon));
    heights.push_back(summaries[i].height);
  }
  if (names.size() < 2) return;
  std::string caveat = on_moving_origin(scale, names, heights, summaries.back().height.mean);
  if (!caveat.empty()) part.input_caveats.push_back(std::move(caveat));
}

}  // namespace

bool has_heights(const SummaryOptions& options, const Survey& survey) {
  return options.heights < Heights::kKeep ||
         (options.heights == Heights::kKeep && options.metric.options.rooted &&
          !survey.without_lengths);
}

void annotate(SummaryPart& part, const CladeStream& stream, const Survey& survey,
              const SummaryOptions& options, const TimeScale& scale) {
  const Heights rule = options.heights.value_or(Heights::kNotDated);
  const std::vector<NodeSummary> summaries =
      summarize_nodes(part.tree, stream, survey,
                      {.dated = has_heights(options, survey),
                       .of_ancestors = rule == Heights::kCommonAncestor,
                       .by_run = options.node_table,
                       .scale = scale,
                       .discrete = options.discrete,
                       .memory = static_cast<std::size_t>(std::min<double>(
                           NodeSummaryOptions().memory,
                           std::max(kLeastMemory, stream.context().memory_budget()) / 8))});
  const AnnotatedTree placed = annotated(part.tree, summaries, rule, scale);
  part.tree = placed.tree;
  remark_on_heights(part, placed, rule, survey.first.taxa());
  remark_on_annotations(part, summaries, options);
  if (options.node_table) part.nodes = node_table(placed, summaries, rule, scale, survey);
  if (placed.heights.empty()) return;
  part.root_height = placed.heights.back();
  part.root_heights = height_under(rule, summaries[placed.height_from.back()]);
  remark_on_origin(part, summaries, scale, survey.first.taxa());
}

void leave_out_annotations(SummaryPart& part, const TreeStream& trees) {
  AnnotationKeys keys;
  std::vector<Annotation> annotations;
  const auto add_keys = [&](const TreeSet& batch) {
    for (const Tree& tree : batch.trees()) {
      annotations.clear();
      for (const NodeNote& note : tree.notes()) {
        if (!note.node_comments.empty()) read_every_annotation(note.node_comments, annotations);
        if (!note.edge_comments.empty()) read_every_annotation(note.edge_comments, annotations);
      }
      for (const Annotation& annotation : annotations) {
        if (!keys.contains(annotation.key)) keys.emplace(annotation.key);
      }
    }
  };
  trees.for_each(add_keys, TreeStream::Notes::kNeeded);
  name_left_out(part, keys, "the trees' taxa differ, so their nodes do not match");
}

}  // namespace treeatlas
