#include "tree/annotated_tree.hpp"

#include <algorithm>
#include <cmath>

#include "tree/annotations.hpp"
#include "tree/consensus.hpp"

namespace treeatlas {
namespace {

/// A fossil is drawn as an ancestor if that is more likely than not.
constexpr double kLikelyAncestor = 0.5;

void add_spread(AnnotationWriter& out, const std::string& name, const Spread& spread) {
  if (std::isnan(spread.mean)) return;
  out.number(name, spread.mean);
  out.number(name + "_median", spread.median);
  out.numbers(name + "_95%_HPD", spread.hpd);
  out.numbers(name + "_range", spread.range);
}

void add_support(AnnotationWriter& out, const NodeSummary& node) {
  if (node.frequency == 0) return;
  out.number("posterior", node.frequency);
  std::vector<double> by_run = node.run_frequencies;
  std::erase_if(by_run, [](double frequency) { return std::isnan(frequency); });
  if (by_run.size() > 1) out.numbers("posterior_by_run", by_run);
}

/// Adds the input's annotations, and ends the comment.
std::string finish_comment(AnnotationWriter& out, const AnnotationSummary& annotations) {
  for (const auto& [name, spread] : annotations.numbers) add_spread(out, name, spread);
  for (const Trait& trait : annotations.traits) {
    out.text(trait.name, trait.mode());
    out.number(trait.name + ".prob", trait.mode_probability());
    out.numbers(trait.name + ".set.prob", trait.probabilities);
  }
  std::string comment = out.comment();
  for (const Trait& trait : annotations.traits)
    append_texts(comment, trait.name + ".set", trait.states);
  return comment;
}

/// From the leaves up, puts each node where the `rule` wants it, or at its oldest child if that is
/// older. A node that joins a likely sampled ancestor to its descendants is that fossil, and so
/// goes to the fossil's age.
void place_nodes(std::span<const Node> nodes, std::span<const NodeSummary> summaries, Heights rule,
                 AnnotatedTree& placed) {
  const auto wanted = [&](Index node) {
    const Spread& height = height_under(rule, summaries[node]);
    return rule == Heights::kMedian ? height.median : height.mean;
  };
  const auto is_ancestor = [&](Index node) {
    return summaries[node].sampled_ancestor > kLikelyAncestor;
  };
  std::vector<double>& heights = placed.heights;
  std::vector<Index> oldest_child(nodes.size(), kNone);
  std::vector<Index> children(nodes.size());
  for (Index i = 0; i < nodes.size(); ++i) {
    const Index oldest = oldest_child[i];
    if (children[i] == 2 && is_ancestor(oldest)) placed.height_from[i] = oldest;
    heights.push_back(wanted(placed.height_from[i]));
    if (oldest != kNone) heights[i] = std::max(heights[i], heights[oldest]);
    const Index parent = nodes[i].parent;
    if (parent == kNone) break;
    ++children[parent];
    const auto rank = [&](Index node) { return std::pair(heights[node], is_ancestor(node)); };
    if (oldest_child[parent] == kNone || rank(i) > rank(oldest_child[parent]))
      oldest_child[parent] = i;
  }
  for (Index i = 0; i + 1 < nodes.size(); ++i) {
    const Index source = placed.height_from[nodes[i].parent];
    placed.negative_edges += wanted(placed.height_from[i]) > wanted(source) ? 1 : 0;
    if (is_ancestor(i) && source != i) placed.unplaced_ancestors.push_back(nodes[i].taxon);
  }
}

}  // namespace

const Spread& height_under(Heights rule, const NodeSummary& node) {
  return rule == Heights::kCommonAncestor ? node.ancestor_height : node.height;
}

AnnotatedTree annotated(const Tree& target, std::span<const NodeSummary> summaries, Heights rule,
                        const TimeScale& scale) {
  std::vector<Node> nodes(target.nodes().begin(), target.nodes().end());
  std::vector<NodeNote> notes(nodes.size());
  AnnotatedTree result{.tree = target, .height_from = all_indices(nodes.size())};
  if (rule < Heights::kKeep) place_nodes(nodes, summaries, rule, result);
  if (rule == Heights::kKeep && !std::isnan(summaries.back().height.mean))
    scale.find_heights(target, result.heights);
  const bool has_ancestors = std::ranges::any_of(
      summaries, [](const NodeSummary& node) { return node.sampled_ancestor > 0; });
  nodes.back().length = kNA;
  for (Index i = 0; i < nodes.size(); ++i) {
    const NodeSummary& own = summaries[i];
    const Spread& height = height_under(rule, summaries[result.height_from[i]]);
    AnnotationWriter out;
    if (!nodes[i].is_leaf()) add_support(out, own);
    if (nodes[i].is_leaf() && has_ancestors) out.number("sampled_ancestor", own.sampled_ancestor);
    add_spread(out, "height", height);
    if (result.height_from[i] != i || (rule == Heights::kCommonAncestor && own.is_sometimes_absent))
      add_spread(out, "clade_height", own.height);
    add_spread(out, "date", scale.dates_of(height));
    add_spread(out, "length", own.length);
    notes[i].edge_comments = finish_comment(out, own.annotations);
    if (i == target.root()) break;
    if (!nodes[i].is_leaf()) notes[i].label = support_label(own.frequency);
    if (rule < Heights::kKeep)
      nodes[i].length = result.heights[nodes[i].parent] - result.heights[i];
    if (rule == Heights::kNotDated) nodes[i].length = own.length.median;
    if (nodes[i].length < 0) {
      nodes[i].length = 0;
      ++result.negative_edges;
    }
  }
  result.tree = Tree(std::move(nodes), target.is_rooted(), std::move(notes));
  return result;
}

}  // namespace treeatlas
