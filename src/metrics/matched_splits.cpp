#include "metrics/matched_splits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

std::vector<TaxonId> taxa_of(const Clades& tree, Index split, std::span<const TaxonId> taxa) {
  if (split == kNone) return {};
  const Clade& clade = tree.clades[split];
  const bool rooted = taxa.size() < tree.leaf_count();
  const bool flip = !rooted && 2 * clade.size() > tree.leaf_count();
  std::vector<TaxonId> side;
  for (Index at = 0; at < tree.leaf_count(); ++at) {
    if ((at >= clade.begin && at < clade.end) != flip) side.push_back(taxa[tree.order[at]]);
  }
  std::ranges::sort(side);
  return side;
}

}  // namespace

std::vector<MatchedSplits> spell_out(
    const TreeSet& trees, const MetricOptions& options,
    const std::function<Matching(const Clades&, const Clades&)>& match) {
  PairMask mask(trees.taxa().size(), {.rooted = options.rooted});
  if (!mask.apply(trees[0], trees[0].taxa(), trees[1], trees[1].taxa())) {
    throw trees.error(
        1, fmt::format("shares {} with {}, too few to have a split; choose another pair",
                       counted(mask.shared().size(), "taxon", "taxa"), trees.describe(0)));
  }
  const Clades& a = mask.first();
  const Clades& b = mask.second();
  const Matching matching = match(a, b);
  std::vector<MatchedSplits> rows;
  double totals = 0;
  for (const SplitPair pair : matching.pairs) {
    const Index x = pair.first == kNone ? 0 : a.clades[pair.first].size();
    const Index y = pair.second == kNone ? 0 : b.clades[pair.second].size();
    const double score = x > 0 && y > 0 ? matching.score(x, y, pair.overlap) : 0;
    std::vector<TaxonId> first = taxa_of(a, pair.first, mask.shared());
    std::vector<TaxonId> second = taxa_of(b, pair.second, mask.shared());
    const double both = (x > 0 ? matching.total(x) : 0) + (y > 0 ? matching.total(y) : 0);
    totals += both;
    if (score > 0) {
      rows.push_back({std::move(first), std::move(second), score, both - 2 * score});
      continue;
    }
    if (x > 0) rows.push_back({std::move(first), {}, 0, matching.total(x)});
    if (y > 0) rows.push_back({{}, std::move(second), 0, matching.total(y)});
  }
  if (options.normalize) {
    for (MatchedSplits& row : rows)
      row.distance /= std::isnan(matching.scale) ? totals : matching.scale;
  }
  return rows;
}

Matching match_equal_splits(const Clades& a, const Clades& b,
                            const std::function<double(Index)>& total) {
  Matching matching{.total = total, .score = [total](Index x, Index, Index) { return total(x); }};
  for (Index split = 0; split < a.split_count(); ++split)
    matching.pairs.push_back({split, kNone, 0});
  SplitMatcher matcher;
  const std::span<const Index> equal = matcher.match(a, b);
  for (Index split = 0; split < b.split_count(); ++split) {
    if (equal[split] == kNone) {
      matching.pairs.push_back({kNone, split, 0});
    } else {
      matching.pairs[equal[split]].second = split;
    }
  }
  return matching;
}

}  // namespace treeatlas
