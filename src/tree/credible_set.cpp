#include "tree/credible_set.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "tree/clade_counts.hpp"
#include "tree/split_table.hpp"
#include "tree/weights.hpp"
#include "treeatlas/tree/support.hpp"

namespace treeatlas {
namespace {

/// Sums of shares that differ by less are equal.
constexpr double kShareRounding = 1e-9;

std::vector<double> shares_of_trees(const TreeSet& trees) {
  std::vector<double> shares = weights_of(trees);
  const double total = std::reduce(shares.begin(), shares.end());
  for (double& share : shares) share /= total;
  return shares;
}

/// For each split, the share of the trees from `begin` to `end` that have it.
std::vector<double> split_shares(const SplitTable& splits, std::span<const double> shares,
                                 std::size_t begin, std::size_t end) {
  std::vector<double> sums(splits.size());
  for (std::size_t tree = begin; tree < end; ++tree) {
    for (const SplitId split : splits.of(tree)) sums[split] += shares[tree];
  }
  return sums;
}

/// For each sampled tree, -1, 0 or 1 as it is less probable than the given one, as probable, or
/// more so. The given one is the last in the table.
std::vector<int> compare_held_out(const SplitTable& splits, std::span<const double> shares) {
  constexpr std::size_t kFolds = 10;
  const std::size_t count = shares.size();
  const std::vector<double> all = split_shares(splits, shares, 0, count);
  // A clade that the other trees lack counts as half a tree.
  const double floor = 0.5 / static_cast<double>(count);
  std::vector<int> signs(count);
  // The folds are stretches, so that a tree's neighbours in a chain are held out with it.
  for (std::size_t fold = 0; fold < kFolds; ++fold) {
    const std::size_t begin = count * fold / kFolds;
    const std::size_t end = count * (fold + 1) / kFolds;
    const std::vector<double> own = split_shares(splits, shares, begin, end);
    const auto score = [&](std::size_t tree) {
      Credibility sum = 0;
      for (const SplitId split : splits.of(tree))
        sum += credibility_of(all[split] - own[split] + floor);
      return sum;
    };
    const Credibility given = score(count);
    for (std::size_t tree = begin; tree < end; ++tree) {
      const Credibility sampled = score(tree);
      signs[tree] = sampled == given ? 0 : (sampled > given ? 1 : -1);
    }
  }
  return signs;
}

std::vector<int> compare_counts(const RankedTopologies& ranked, double frequency) {
  std::vector<int> signs;
  signs.reserve(ranked.of_tree.size());
  for (const Index topology : ranked.of_tree) {
    const double gap = ranked.shares[topology] - frequency;
    signs.push_back(std::abs(gap) < kShareRounding ? 0 : (gap > 0 ? 1 : -1));
  }
  return signs;
}

void set_level(TreeStanding& standing, std::span<const int> signs, std::span<const double> shares) {
  double above = 0;
  standing.level = 0;
  for (std::size_t tree = 0; tree < signs.size(); ++tree) {
    standing.is_as_probable.push_back(signs[tree] >= 0 ? 1 : 0);
    if (signs[tree] >= 0) standing.level += shares[tree];
    if (signs[tree] > 0) above += shares[tree];
  }
  standing.level = std::min(standing.level, 1.0);
  if (above < kCredibleMass - kShareRounding) {
    standing.is_credible = true;
    return;
  }
  // Among fewer than 19 others, a tree comes last by chance more than one time in twenty.
  const auto size = static_cast<double>(weighed_size({shares.begin(), shares.end()}));
  if (size / (size + 1) >= kCredibleMass - kShareRounding) standing.is_credible = false;
}

bool can_be_ranked(const Tree& tree, const TreeSet& trees, std::span<const double> shares,
                   bool rooted) {
  double resolved = 0;
  for (std::size_t i = 0; i < trees.size(); ++i)
    resolved += trees[i].has_polytomy(rooted) ? 0 : shares[i];
  return !tree.has_polytomy(rooted) && resolved >= kCredibleMass;
}

/// Gives each clade of the tree the commonest of the `strong` splits that conflicts with it.
void find_rivals(const Clades& tree, std::span<const TaxonId> taxa,
                 std::span<const SplitTally> strong, std::vector<CladeStanding>& clades) {
  std::vector<Index> positions;
  tree.find_positions(positions);
  // For each position among the leaves, how many of the rival's come before it.
  std::vector<std::size_t> before;
  for (const SplitTally& rival : strong) {
    before.assign(positions.size() + 1, 0);
    for (const TaxonId taxon : rival.side)
      before[positions[static_cast<std::size_t>(std::ranges::lower_bound(taxa, taxon) -
                                                taxa.begin())] +
             1] = 1;
    std::partial_sum(before.begin(), before.end(), before.begin());
    for (std::size_t i = 0; i < clades.size(); ++i) {
      const Clade& clade = tree.clades[i];
      const std::size_t both = before[clade.end] - before[clade.begin];
      const bool conflicts = both > 0 && both < clade.size() && both < rival.side.size() &&
                             clade.size() + rival.side.size() - both < positions.size();
      if (!conflicts || rival.frequencies[0] <= clades[i].rival_frequency) continue;
      clades[i].rival = rival.side;
      clades[i].rival_frequency = rival.frequencies[0];
    }
  }
}

/// The clade, or the smaller side of the split.
std::vector<TaxonId> named_side(const Clades& tree, const Clade& clade,
                                const std::vector<TaxonId>& taxa, bool rooted) {
  std::vector<TaxonId> side = pick(taxa, tree.leaves_of(clade));
  std::ranges::sort(side);
  if (rooted || 2 * side.size() <= taxa.size()) return side;
  std::vector<TaxonId> others;
  std::ranges::set_difference(taxa, side, std::back_inserter(others));
  return others;
}

/// Finds the frequency and the rival of each clade of any tree in a table of splits.
class CladeJudge {
 public:
  /// The table starts with the `trees`.
  CladeJudge(const TreeSet& trees, const SplitTable& splits, bool rooted, const Context& context)
      : splits_(&splits),
        rooted_(rooted),
        taxa_(trees[0].taxa()),
        weights_(weights_of(trees)),
        total_(std::accumulate(weights_.begin(), weights_.end(), 0.0)),
        sums_(split_shares(splits, weights_, 0, trees.size())),
        strong_(tally_splits(trees, std::vector(1, all_indices(trees.size())), rooted,
                             CladeStanding::kStrongRival, context)) {}

  std::vector<CladeStanding> clades_of(const Clades& tree, std::size_t place) const {
    std::vector<CladeStanding> clades;
    clades.reserve(tree.split_count());
    for (Index i = 0; i < tree.split_count(); ++i)
      clades.push_back({named_side(tree, tree.clades[i], taxa_, rooted_),
                        sums_[splits_->of(place)[i]] / total_});
    find_rivals(tree, taxa_, strong_, clades);
    return clades;
  }

  /// Over trees at even steps through the sample's weight. Each takes time quadratic in the taxa.
  double usually_rejected(std::span<const Clades> trees) const {
    constexpr std::size_t kMostTried = 20;
    constexpr std::size_t kMostWork = 20'000'000;
    const std::size_t tried =
        std::clamp<std::size_t>(kMostWork / (taxa_.size() * taxa_.size()), 1, kMostTried);
    const double step = total_ / static_cast<double>(tried);
    double passed = weights_[0];
    std::ptrdiff_t rejected = 0;
    for (std::size_t i = 0, tree = 0; i < tried; ++i) {
      while (passed < (static_cast<double>(i) + 0.5) * step) passed += weights_[++tree];
      rejected += std::ranges::count_if(clades_of(trees[tree], tree), &CladeStanding::is_rejected);
    }
    return static_cast<double>(rejected) / static_cast<double>(tried);
  }

 private:
  const SplitTable* splits_;
  bool rooted_;
  std::vector<TaxonId> taxa_;
  std::vector<double> weights_;
  double total_;
  std::vector<double> sums_;
  std::vector<SplitTally> strong_;
};

}  // namespace

RankedTopologies rank_topologies(const TreeSet& trees, bool rooted, const Context& context) {
  const Topologies distinct = distinct_topologies(trees, rooted, context);
  const std::vector<double> weights = weights_of(trees);
  std::vector<double> sums(distinct.first_tree.size());
  std::vector<std::size_t> counts(sums.size());
  for (std::size_t tree = 0; tree < trees.size(); ++tree) {
    sums[distinct.of_tree[tree]] += weights[tree];
    ++counts[distinct.of_tree[tree]];
  }
  std::vector<Index> order = all_indices(sums.size());
  std::ranges::stable_sort(order, std::greater(), [&](Index topology) { return sums[topology]; });
  std::vector<Index> rank_of(order.size());
  for (Index rank = 0; rank < order.size(); ++rank) rank_of[order[rank]] = rank;
  RankedTopologies ranked{{pick(distinct.first_tree, order), pick(rank_of, distinct.of_tree)},
                          pick(sums, order),
                          pick(counts, order)};
  const double total = std::reduce(weights.begin(), weights.end());
  for (double& share : ranked.shares) share /= total;
  // A file with weights lists each topology once, and says how often it came.
  if (first_unequal_weight(trees) == kNone)
    ranked.unrepeated =
        static_cast<double>(std::ranges::count(counts, 1)) / static_cast<double>(trees.size());
  for (double mass = 0; mass < kCredibleMass - kShareRounding;)
    mass += ranked.shares[ranked.holding_most++];
  if (ranked.unrepeated > 1 - kCredibleMass) return ranked;
  const double last = ranked.shares[ranked.holding_most - 1] - kShareRounding;
  ranked.credible = static_cast<std::size_t>(
      std::ranges::count_if(ranked.shares, [&](double share) { return share >= last; }));
  return ranked;
}

TreeStanding standing_of(const Tree& tree, const TreeSet& trees, bool rooted,
                         const Context& context) {
  const std::vector<double> shares = shares_of_trees(trees);
  TreeSet all = trees;
  all.add(tree);
  const std::vector<Clades> clades = clades_of(all, {.rooted = rooted}, context);
  const SplitTable splits(clades, context);
  const RankedTopologies ranked = rank_topologies(trees, rooted, context);
  TreeStanding standing{.is_counted = ranked.credible > 0};
  const Index first_alike = [&] {
    const Topologies distinct = distinct_topologies(all, rooted, context);
    return distinct.first_tree[distinct.of_tree.back()];
  }();
  if (first_alike < trees.size()) standing.frequency = ranked.shares[ranked.of_tree[first_alike]];
  if (can_be_ranked(tree, trees, shares, rooted) ||
      (standing.is_counted && standing.frequency > 0)) {
    set_level(standing,
              standing.is_counted ? compare_counts(ranked, standing.frequency)
                                  : compare_held_out(splits, shares),
              shares);
  }
  const CladeJudge judge(trees, splits, rooted, context);
  standing.clades = judge.clades_of(clades.back(), trees.size());
  std::ranges::sort(standing.clades, {}, [](const CladeStanding& clade) {
    return std::tuple(clade.frequency, clade.taxa.size(), clade.taxa);
  });
  standing.usually_rejected = judge.usually_rejected(clades);
  return standing;
}

}  // namespace treeatlas
