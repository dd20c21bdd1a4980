#include <algorithm>
#include <cmath>

#include "tree/node_summaries.hpp"
#include "tree/partial_consensus.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas {
namespace {

void add_spread(AnnotationWriter& out, const std::string& name, const Spread& spread) {
  if (std::isnan(spread.mean)) return;
  out.number(name, spread.mean);
  out.number(name + "_median", spread.median);
  out.numbers(name + "_95%_HPD", spread.hpd);
  out.numbers(name + "_range", spread.range);
}

std::string comment_on(const NodeSummary& node, bool is_leaf) {
  AnnotationWriter out;
  if (!is_leaf && node.frequency > 0) {
    out.number("posterior", node.frequency);
    std::vector<double> by_run = node.run_frequencies;
    std::erase_if(by_run, [](double frequency) { return std::isnan(frequency); });
    if (by_run.size() > 1) out.numbers("posterior_by_run", by_run);
  }
  add_spread(out, "height", node.height);
  add_spread(out, "length", node.length);
  for (const auto& [name, spread] : node.annotations) add_spread(out, name, spread);
  return out.comment();
}

/// Sets the lengths, raising any node that is below a child, and says how many edges that mends.
std::size_t place_nodes(std::vector<Node>& nodes, std::span<const NodeSummary> summaries,
                        Heights rule) {
  std::vector<double> wanted;
  for (const NodeSummary& node : summaries) {
    const double own = rule == Heights::kMedian ? node.height.median : node.height.mean;
    wanted.push_back(rule == Heights::kCommonAncestor ? node.ancestor_height : own);
  }
  std::vector<double> heights = wanted;
  std::size_t negative = 0;
  for (std::size_t i = 0; i + 1 < nodes.size(); ++i) {
    negative += wanted[i] > wanted[nodes[i].parent] ? 1 : 0;
    heights[nodes[i].parent] = std::max(heights[nodes[i].parent], heights[i]);
  }
  for (std::size_t i = 0; i + 1 < nodes.size(); ++i)
    nodes[i].length = heights[nodes[i].parent] - heights[i];
  return negative;
}

}  // namespace

AnnotatedTree annotated(const Tree& target, std::span<const NodeSummary> summaries,
                        Heights heights) {
  std::vector<Node> nodes(target.nodes().begin(), target.nodes().end());
  std::vector<NodeNote> notes(nodes.size());
  const bool by_lengths = heights == Heights::kKeep || heights == Heights::kNotDated;
  std::size_t negative = by_lengths ? 0 : place_nodes(nodes, summaries, heights);
  nodes.back().length = kNA;
  for (Index i = 0; i < nodes.size(); ++i) {
    notes[i].edge_comments = comment_on(summaries[i], nodes[i].is_leaf());
    if (i == target.root()) break;
    if (!nodes[i].is_leaf()) notes[i].label = support_label(summaries[i].frequency);
    if (heights == Heights::kNotDated) nodes[i].length = summaries[i].length.median;
    if (nodes[i].length < 0) {
      nodes[i].length = 0;
      ++negative;
    }
  }
  return {Tree(std::move(nodes), target.is_rooted(), std::move(notes)), negative};
}

}  // namespace treeatlas
