#include "tree/matched_gaps.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <numbers>
#include <numeric>
#include <utility>

#include "treeatlas/base/random.hpp"

namespace treeatlas {
namespace {

using TaxonList = std::vector<TaxonId>;
using TreeList = std::vector<Index>;

TaxonList taxa_in_both(const TaxonList& first, const TaxonList& second) {
  TaxonList both;
  std::ranges::set_intersection(first, second, std::back_inserter(both));
  return both;
}

/// Sums over some trees of what describes their gaps: whether each taxon is there, then the number
/// of leaves, and then its squared distance from the usual number.
struct GapSums {
  static constexpr std::size_t kOverall = 2;

  explicit GapSums(std::size_t taxa) : sums(taxa + kOverall), squares(sums) {}

  void add(const TaxonList& taxa, double usual) {
    const auto add_to = [&](std::size_t i, double value) {
      sums[i] += value;
      squares[i] += value * value;
    };
    for (const TaxonId taxon : taxa) add_to(taxon, 1);
    const double excess = static_cast<double>(taxa.size()) - usual;
    add_to(sums.size() - 2, excess);
    add_to(sums.size() - 1, excess * excess);
    ++trees;
  }

  void add(const GapSums& other) {
    std::ranges::transform(sums, other.sums, sums.begin(), std::plus());
    std::ranges::transform(squares, other.squares, squares.begin(), std::plus());
    trees += other.trees;
  }

  double trees = 0;
  std::vector<double> sums;
  std::vector<double> squares;
};

/// About the chance that a random `part` of `all` the trees has gaps as unusual.
double chance_of_gaps(const GapSums& part, const GapSums& all) {
  constexpr double kRounding = 1e-9;
  const std::size_t taxa = all.sums.size() - GapSums::kOverall;
  double least = 1;
  for (std::size_t i = 0; i < all.sums.size(); ++i) {
    const double mean = all.sums[i] / all.trees;
    const double scatter = all.squares[i] - all.sums[i] * mean;
    if (scatter <= kRounding * all.squares[i]) continue;
    const double variance =
        scatter / (all.trees - 1) * part.trees * (all.trees - part.trees) / all.trees;
    const double z = std::abs(part.sums[i] - part.trees * mean) / std::sqrt(variance);
    const auto looks = static_cast<double>(i < taxa ? taxa : 1);
    least = std::min(least, looks * std::erfc(z / std::numbers::sqrt2));
  }
  return least;
}

/// The trees in classes whose gaps are alike. The most unusual group becomes a class of its own,
/// until those that are left are alike.
std::vector<TreeList> classes_by_gaps(std::vector<TreeList> groups,
                                      const std::vector<TaxonList>& present, std::size_t taxa) {
  constexpr double kUnusual = 0.1;
  // One tree has no pattern of gaps.
  std::erase_if(groups, [](const TreeList& group) { return group.size() < 2; });
  double usual = 0;
  for (const TaxonList& own : present)
    usual += static_cast<double>(own.size()) / static_cast<double>(present.size());
  std::vector<GapSums> sums(groups.size(), GapSums(taxa));
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (const Index tree : groups[group]) sums[group].add(present[tree], usual);
  }
  std::vector<TreeList> classes;
  while (groups.size() > 1) {
    GapSums all(taxa);
    for (const GapSums& own : sums) all.add(own);
    std::vector<double> chances;
    chances.reserve(sums.size());
    for (const GapSums& own : sums) chances.push_back(chance_of_gaps(own, all));
    const auto oddest = std::ranges::min_element(chances) - chances.begin();
    if (chances[oddest] * static_cast<double>(groups.size()) > kUnusual) break;
    classes.push_back(std::move(groups[oddest]));
    groups.erase(groups.begin() + oddest);
    sums.erase(sums.begin() + oddest);
  }
  TreeList& rest = classes.emplace_back();
  for (const TreeList& group : groups) rest.insert(rest.end(), group.begin(), group.end());
  return classes;
}

/// Each class is put in order of its trees' taxa, and each tree also takes the gaps of the trees
/// that are as far along in the other classes. Every class then has the same gaps, and the order
/// makes them overlap, so that little is lost.
std::vector<TaxonList> with_borrowed_gaps(std::vector<TreeList> classes,
                                          const std::vector<TaxonList>& present) {
  RandomStream random(kDefaultSeed, 0);
  for (TreeList& trees : classes) {
    random.shuffle(std::span(trees));
    std::ranges::stable_sort(trees, [&](Index a, Index b) {
      return present[a].size() != present[b].size() ? present[a].size() < present[b].size()
                                                    : present[a] < present[b];
    });
  }
  std::vector<TaxonList> kept = present;
  for (const TreeList& own : classes) {
    for (const TreeList& other : classes) {
      for (std::size_t i = 0; i < own.size(); ++i) {
        const Index partner = other[(2 * i + 1) * other.size() / (2 * own.size())];
        kept[own[i]] = taxa_in_both(kept[own[i]], present[partner]);
      }
    }
  }
  return kept;
}

/// The taxa that every group has, and those that only some have.
std::pair<TaxonList, TaxonList> shared_and_other_taxa(const std::vector<TreeList>& groups,
                                                      const std::vector<TaxonList>& present,
                                                      std::size_t taxa) {
  std::vector<std::size_t> groups_with(taxa);
  for (const TreeList& group : groups) {
    std::vector<bool> is_seen(taxa);
    for (const Index tree : group) {
      for (const TaxonId taxon : present[tree]) is_seen[taxon] = true;
    }
    for (TaxonId taxon = 0; taxon < taxa; ++taxon) groups_with[taxon] += is_seen[taxon] ? 1 : 0;
  }
  std::pair<TaxonList, TaxonList> found;
  for (TaxonId taxon = 0; taxon < taxa; ++taxon) {
    if (groups_with[taxon] > 0)
      (groups_with[taxon] == groups.size() ? found.first : found.second).push_back(taxon);
  }
  return found;
}

}  // namespace

std::optional<MatchedGaps> match_gaps(const TreeSet& trees, std::span<const Index> groups,
                                      std::size_t fewest, const Context& context) {
  if (trees.all_have_same_taxa()) return std::nullopt;
  const std::size_t taxa = trees.taxa().size();
  std::vector<TreeList> members(std::ranges::max(groups) + 1);
  std::vector<TaxonList> present;
  for (Index tree = 0; tree < trees.size(); ++tree) {
    members[groups[tree]].push_back(tree);
    present.push_back(trees[tree].taxa());
  }
  auto [shared, dropped] = shared_and_other_taxa(members, present, taxa);
  for (TaxonList& own : present) own = taxa_in_both(own, shared);
  std::vector<TreeList> classes = classes_by_gaps(members, present, taxa);
  MatchedGaps matched{.dropped = std::move(dropped), .has_borrowed_gaps = classes.size() > 1};
  if (matched.dropped.empty() && !matched.has_borrowed_gaps) return std::nullopt;
  if (matched.has_borrowed_gaps) present = with_borrowed_gaps(std::move(classes), present);
  matched.trees.resize(trees.size());
  parallel_for(context, trees.size(), [&](std::size_t tree) {
    if (present[tree].size() < fewest) return;
    TaxonList renamed(taxa, kNone);
    for (const TaxonId taxon : present[tree]) renamed[taxon] = taxon;
    matched.trees[tree] = relabelled(trees[tree], renamed);
  });
  return matched;
}

}  // namespace treeatlas
