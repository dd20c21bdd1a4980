#include "tree/branch_fit.hpp"

#include <algorithm>
#include <functional>
#include <ranges>

namespace treeatlas {

void BranchFitter::assign(const Clades& tree, std::span<const double> weights) {
  tree_ = &tree;
  const Index leaves = tree.leaf_count();
  spans_.resize(leaves + tree.clades.size());
  counts_.resize(spans_.size());
  marks_.assign(spans_.size(), 0);
  mark_ = 0;
  joins_.resize(leaves);
  // For each leaf, the last leaf of the largest clade so far that starts there and has no gap.
  reach_.resize(leaves);
  before_.assign(leaves + 1, 0);
  for (Index leaf = 0; leaf < leaves; ++leaf) {
    spans_[leaf] = {.low = leaf, .high = leaf, .weight = weights.empty() ? 1 : weights[leaf]};
    before_[leaf + 1] = before_[leaf] + spans_[leaf].weight;
    reach_[leaf] = leaf;
  }
  for (Index node = leaves; node < spans_.size(); ++node) {
    Span span{.low = kNone, .size = tree.clades[node - leaves].size(), .weight = 0};
    for (const Index child : children_of(node)) {
      span.low = std::min(span.low, spans_[child].low);
      span.high = std::max(span.high, spans_[child].high);
      span.weight += spans_[child].weight;
      spans_[child].parent = node;
    }
    spans_[node] = span;
    if (!span.has_no_gap()) continue;
    for (Index leaf = reach_[span.low]; leaf < span.high; leaf = reach_[leaf + 1])
      joins_[leaf] = node;
    reach_[span.low] = span.high;
  }
}

/// The smallest clade without a gap that holds runs 0 to 2. The top clade always does.
Index BranchFitter::node_holding(const FourRuns& runs) const {
  const auto& cuts = runs.cuts;
  Index node = joins_[std::min(cuts[1], cuts[3] - 1) - 1];
  while (spans_[node].low > cuts[0] || spans_[node].high + 1 < cuts[3] ||
         !spans_[node].has_no_gap())
    node = spans_[node].parent;
  return node;
}

void BranchFitter::mark_paths(Index first, Index end, Index top) {
  marks_[top] = ++mark_;
  for (Index leaf = first; leaf < end; ++leaf) {
    for (Index node = leaf; marks_[node] != mark_; node = spans_[node].parent) marks_[node] = mark_;
  }
}

/// Also sets the counts of their children that lie within one run.
void BranchFitter::find_mixed_nodes(const FourRuns& runs) {
  constexpr Index kMuchLarger = 4;
  const std::array<Index, 4> cuts = runs.cuts;
  const auto cuts_passed = [&](Index leaf) {
    return Index{leaf >= cuts[0]} + Index{leaf >= cuts[1]} + Index{leaf >= cuts[2]} +
           Index{leaf >= cuts[3]};
  };
  const Index top = node_holding(runs);
  // Run 3 lies on both sides of the others, so many clades within it may seem to be mixed. Where
  // it is most of the clade, it is quicker to mark the paths to the other runs.
  const bool is_marked = spans_[top].size > kMuchLarger * (cuts[3] - cuts[0]);
  if (is_marked) mark_paths(cuts[0], cuts[3], top);
  mixed_.assign(1, top);
  for (std::size_t next = 0; next < mixed_.size(); ++next) {
    for (const Index child : children_of(mixed_[next])) {
      const Span& span = spans_[child];
      const bool is_outside = is_marked && marks_[child] != mark_;
      const Index passed = is_outside ? 0 : cuts_passed(span.low);
      if (!is_outside && passed != cuts_passed(span.high)) {
        mixed_.push_back(child);
        continue;
      }
      // A table, since which run it is cannot be predicted.
      static constexpr std::array<Counts, 5> kRunOf{
          {{0, 0, 0, 1}, {1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
      for (Index run = 0; run < 4; ++run) counts_[child][run] = span.weight * kRunOf[passed][run];
    }
  }
}

/// Three leaves from runs 0, 1 and 2 meet at one node, and a leaf of run 3 goes with the one in
/// whose direction it lies. So each resolved quartet is counted at one node, even at polytomies.
void BranchFitter::add_quartets_at(Index node, const Counts& totals,
                                   std::array<double, 3>& quartets) const {
  const Counts& below = counts_[node];
  const Counts above{totals[0] - below[0], totals[1] - below[1], totals[2] - below[2],
                     totals[3] - below[3]};
  // For each arrangement, the pairs from the two other runs that lie in one direction.
  std::array<double, 3> together{};
  const auto add_pairs = [&](const Counts& way) {
    for (Index k = 0; k < 3; ++k) together[k] += way[(k + 1) % 3] * way[(k + 2) % 3];
  };
  const auto add_quartets = [&](const Counts& way) {
    for (Index k = 0; k < 3; ++k) {
      const Index x = (k + 1) % 3;
      const Index y = (k + 2) % 3;
      const double apart =
          (totals[x] - way[x]) * (totals[y] - way[y]) - together[k] + way[x] * way[y];
      quartets[k] += apart * way[k] * way[3];
    }
  };
  add_pairs(above);
  for (const Index child : children_of(node)) add_pairs(counts_[child]);
  add_quartets(above);
  for (const Index child : children_of(node)) add_quartets(counts_[child]);
}

BranchFit BranchFitter::fit(const FourRuns& runs, bool with_quartets) {
  find_mixed_nodes(runs);
  const auto& cuts = runs.cuts;
  const double leaves = before_.back();
  const auto between = [&](Index i, Index j) { return before_[cuts[j]] - before_[cuts[i]]; };
  const Counts totals{between(0, 1), between(1, 2), between(2, 3), leaves - between(0, 3)};
  // The leaves on the side of arrangement k that lacks the anchor.
  const auto inside = [](const Counts& counts, Index k) {
    return counts[0] + counts[1] + counts[2] - counts[k];
  };
  const double side = inside(totals, runs.own);
  BranchFit fit{.transfer = std::min(side, leaves - side) - 1};
  const auto try_transfer = [&](Index node) {
    const double moved = side + spans_[node].weight - 2 * inside(counts_[node], runs.own);
    fit.transfer = std::min({fit.transfer, moved, leaves - moved});
  };
  conflicts_.clear();
  for (const Index node : mixed_ | std::views::reverse) {
    Counts sum{};
    Index ways_in = 0;
    for (const Index child : children_of(node)) {
      for (Index run = 0; run < 4; ++run) sum[run] += counts_[child][run];
      ways_in += counts_[child][0] + counts_[child][1] + counts_[child][2] > 0 ? 1 : 0;
      try_transfer(child);
    }
    counts_[node] = sum;
    for (Index k = 0; k < 3; ++k) {
      const double held = inside(sum, k);
      const bool contradicts = held > 0 && held < inside(totals, k) && held < spans_[node].weight;
      fit.is_contradicted[k] |= contradicts;
      if (contradicts && k == runs.own) conflicts_.push_back(node - tree_->leaf_count());
    }
    if (with_quartets && ways_in > 1) add_quartets_at(node, totals, fit.quartets);
  }
  try_transfer(mixed_.front());
  if (!with_quartets) return fit;
  const double all = std::ranges::fold_left(totals, 1.0, std::multiplies());
  // Weights that are not whole may be rounded to just below 0.
  for (double& quartets : fit.quartets) quartets = std::max(0.0, quartets / all);
  return fit;
}

}  // namespace treeatlas
