#include "commands/support/support.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <utility>

#include "load/remarks.hpp"
#include "present/option.hpp"
#include "stats/three_ways.hpp"
#include "structure/group_names.hpp"
#include "tree/several_tips.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

double share_or_na(double part, double whole) { return whole > 0 ? part / whole : kNA; }

/// Of A to D, numbered from 0: the group that stands for the rest of the tree.
Index outer_group(const ReferenceBranches& shape, const ReferenceBranch& branch) {
  const std::array<LeafRun, 4>& groups = *branch.groups;
  const bool is_at_root = shape.tree.nodes()[branch.node].parent == shape.tree.root();
  if (shape.tree.is_rooted() && !is_at_root) return 3;
  Index largest = 3;
  for (Index group = 3; group-- > 0;) {
    if (groups[group].size > groups[largest].size) largest = group;
  }
  return largest;
}

/// The exclusive or of two groups' numbers is 1 for the branch, 2 for AC|BD and 3 for BC|AD.
Quadripartition quadripartition_of(const ReferenceBranches& shape, const ReferenceBranch& branch,
                                   const BranchTally& tally) {
  const auto strength = [&](Index k) { return std::pair(tally.stances[k], tally.quartets[k]); };
  const Index first = strength(2) > strength(1) ? 2 : 1;
  const std::array<Index, 3> order{0, first, 3 - first};
  const Index outer = outer_group(shape, branch);
  const Index neighbour = outer ^ 1U;
  const Index mover = neighbour ^ (first + 1);
  const std::array<LeafRun, 4>& groups = *branch.groups;
  Quadripartition around{{groups[mover], groups[mover ^ 1U], groups[neighbour], groups[outer]}};
  const double decisive = std::reduce(tally.stances.begin(), tally.stances.end());
  const double resolved = std::reduce(tally.quartets.begin(), tally.quartets.end());
  for (std::size_t i = 0; i < 3; ++i) {
    around.stances[i] = static_cast<Stance>(order[i]);
    around.trees[i] = tally.stance_trees[order[i]];
    around.concordance[i] = share_or_na(tally.stances[order[i]], decisive);
    around.quartets[i] = share_or_na(tally.quartets[order[i]], resolved);
  }
  around.decisive = std::reduce(tally.stance_trees.begin(), tally.stance_trees.end());
  around.other = share_or_na(tally.stances[std::to_underlying(Stance::kOther)], decisive);
  around.unresolved = share_or_na(tally.stances[std::to_underlying(Stance::kUnresolved)], decisive);
  return around;
}

/// Splits of trees that lack taxa cannot be counted as they stand, but the two rivals can.
double certainty_of(const BranchTally& tally, bool has_rivals) {
  if (!has_rivals) return internode_certainty(tally.whole_having, tally.whole_conflicting);
  return internode_certainty(
      tally.stances[0], std::max({tally.stances[1], tally.stances[2], tally.whole_conflicting}));
}

ScoredBranch scored_branch(const BranchSupports& result, Index number, const GroupNamer& namer) {
  const ReferenceBranches& shape = result.shape;
  const ReferenceBranch& branch = shape.branches[number];
  const BranchTally& tally = result.tallies.branches[number];
  ScoredBranch scored{
      .informative = tally.informative_trees,
      .frequency = share_or_na(tally.having, tally.informative),
      .transfer = share_or_na(tally.transfer, tally.informative),
      .internode_certainty = certainty_of(tally, branch.groups.has_value()),
      .conflict_frequency = share_or_na(tally.whole_conflicting, result.tallies.whole)};
  bool is_below = shape.tree.is_rooted() || 2 * branch.below.size <= shape.leaves.size();
  if (branch.groups) {
    is_below = outer_group(shape, branch) >= 2;
    scored.around = quadripartition_of(shape, branch, tally);
    for (const auto& [name, group] : std::views::zip(scored.group_names, scored.around->groups))
      name = namer.name(group.first, group.size);
  }
  scored.clade = is_below ? branch.below : shape.outside(branch.below);
  scored.name = namer.name(scored.clade.first, scored.clade.size);
  return scored;
}

Standing standing_among_genes(const ScoredBranch& branch, bool is_linked) {
  constexpr double kLevel = 0.05;
  const GeneEvidence& genes = branch.genes;
  if (std::isnan(genes.local_posterior))
    return branch.around->decisive > 0 ? Standing::kInDoubt : Standing::kUnscored;
  // The local posterior takes every tree for independent evidence.
  if (is_linked && !(genes.p_polytomy <= kLevel)) return Standing::kInDoubt;
  const double threshold = clear_threshold(TreeKind::kGenes);
  if (genes.local_posterior >= threshold) return Standing::kClear;
  return genes.rival_posterior >= threshold ? Standing::kContradicted : Standing::kInDoubt;
}

Standing standing_of(const BranchSupports& result, const ScoredBranch& branch) {
  constexpr double kMost = 0.5;
  const bool are_genes = result.kind.are_genes();
  if (are_genes && branch.around) return standing_among_genes(branch, result.is_linked);
  if (std::isnan(branch.frequency)) return Standing::kUnscored;
  const double threshold = clear_threshold(result.kind.kind);
  if (are_genes ? branch.frequency > kMost : branch.frequency >= threshold) return Standing::kClear;
  const bool is_whole = result.tallies.whole > kMost * static_cast<double>(result.trees.size());
  if ((is_whole && branch.conflict_frequency > kMost) ||
      (branch.around && branch.around->concordance[1] > kMost))
    return Standing::kContradicted;
  return !are_genes && branch.transfer >= threshold ? Standing::kNearly : Standing::kInDoubt;
}

/// The branch with the smallest clade that holds all these taxa.
Index branch_holding(const BranchSupports& result, const std::vector<std::string>& names) {
  const std::vector<TaxonId>& leaves = result.shape.leaves;
  std::vector<std::size_t> places;
  for (const std::string& name : names) {
    const auto leaf = std::ranges::find(leaves, result.reference.tree.taxa().find(name));
    if (leaf == leaves.end()) {
      throw InputError(fmt::format(
          "--branch names {}, which is not in the reference; give a branch's number, or two or "
          "more of its taxa",
          excerpt(name)));
    }
    places.push_back(static_cast<std::size_t>(leaf - leaves.begin()));
  }
  Index best = kNone;
  for (Index number = 0; number < result.branches.size(); ++number) {
    const LeafRun clade = result.branches[number].clade;
    const auto holds = [&](std::size_t place) {
      return (place + leaves.size() - clade.first) % leaves.size() < clade.size;
    };
    if (std::ranges::all_of(places, holds) &&
        (best == kNone || clade.size < result.branches[best].clade.size))
      best = number;
  }
  if (best == kNone) {
    throw InputError(
        "no clade of the reference holds all the taxa of --branch; name taxa from the branch's "
        "other side, or give its number");
  }
  return best;
}

Index chosen_branch(const BranchSupports& result, const std::string& asked) {
  if (asked.empty()) return kNone;
  if (!is_whole_number(trim(asked))) return branch_holding(result, parse_list("--branch", asked));
  return static_cast<Index>(parse_count("--branch", asked, 1, result.branches.size()) - 1);
}

/// With 50 trees or more, a share then has a standard error of 0.005 at most.
std::size_t draws_for(const TreeSet& trees) {
  constexpr std::size_t kTreesDrawn = 10'000;
  constexpr std::size_t kMostDraws = 200;
  return std::min(kMostDraws, (kTreesDrawn + trees.size() - 1) / trees.size());
}

/// How much the branch is contested: among genes, by how far a rival's quartets outnumber its own,
/// and otherwise by the frequency of the commonest split against it.
double contest_at(const BranchSupports& result, const ScoredBranch& branch) {
  const double conflict = std::fmax(branch.conflict_frequency, 0);
  if (!branch.around) return conflict - (result.kind.are_genes() ? branch.frequency : 0);
  const Quadripartition& around = *branch.around;
  if (!result.kind.are_genes()) return std::fmax(conflict, around.concordance[1]);
  const double ahead = around.quartets[around.stronger_rival()] - around.quartets[0];
  return std::isnan(ahead) ? 0 : ahead;
}

/// Sets the tallies, and the branches with their standings.
void measure_branches(BranchSupports& result, const SupportOptions& options,
                      const Context& context) {
  using enum KindOfTrees::Evidence;
  const TreeSet& trees = result.trees;
  result.draws = has_several_tips(trees) ? draws_for(trees) : 0;
  result.tallies = result.draws == 0 ? tally_branches(result.shape, trees, context)
                                     : tally_with_several_tips(result.shape, trees, result.draws,
                                                               options.reference.seed, context);
  const GroupNamer namer(result.reference.tree, {}, result.shape.leaves);
  for (Index number = 0; number < result.shape.branches.size(); ++number)
    result.branches.push_back(scored_branch(result, number, namer));
  if (result.kind.may_be_genes())
    test_genes(result, options.unlinked || result.kind.evidence == kFileName, context);
  // Windows along a genome may be as equal in length as bootstraps are.
  if (result.is_linked && result.kind.evidence == kLengths)
    result.kind = {TreeKind::kGenes, kNothing};
  for (ScoredBranch& branch : result.branches) branch.standing = standing_of(result, branch);
}

/// `analysed` are the result's trees without their edges of length 0.
void discount_zero_edges(BranchSupports& result, const TreeSet& analysed,
                         const SupportOptions& options, const Context& context) {
  const auto nodes = [](const Tree& tree) { return tree.nodes().size(); };
  if (std::ranges::equal(result.trees.trees(), analysed.trees(), {}, nodes, nodes)) return;
  BranchSupports strict{analysed, result.kind, result.reference, result.shape};
  measure_branches(strict, options, context);
  for (Index number = 0; number < result.branches.size(); ++number) {
    ScoredBranch& branch = result.branches[number];
    if (branch.standing != strict.branches[number].standing) result.on_zero_edges.push_back(number);
    branch.standing = strict.branches[number].standing;
    branch.genes.is_unequal &= strict.branches[number].genes.is_unequal;
  }
}

}  // namespace

double clear_threshold(TreeKind kind) {
  // The customary limits: Hillis & Bull's (1993) for bootstraps, and 0.95 for a probability.
  constexpr double kBootstrap = 0.7;
  constexpr double kProbability = 0.95;
  return kind == TreeKind::kBootstraps ? kBootstrap : kProbability;
}

BranchSupports score_branches(const TreeSet& trees, const SupportOptions& options,
                              const Context& context) {
  const TreeSet analysed = as_analysed(trees);
  const KindOfTrees kind = kind_of_trees(analysed, options.kind);
  const Reference reference =
      find_reference(analysed, kind.are_genes(), options.reference, context);
  BranchSupports result{trees, kind, reference, ReferenceBranches(reference.tree[0])};
  if (result.shape.branches.empty()) {
    throw InputError(fmt::format(
        "{} has no inner branch to score; give a resolved tree with --tree", reference.title));
  }
  measure_branches(result, options, context);
  discount_zero_edges(result, analysed, options, context);
  if (result.kind.are_genes()) result.least_length = remark_on_least_length(analysed);
  result.chosen = chosen_branch(result, options.branch);
  describe_genes(result, options.covariates, context);
  return result;
}

std::vector<Index> weakest_first(const BranchSupports& result) {
  std::vector<Index> order = all_indices(result.branches.size());
  std::erase_if(order, [&](Index i) { return result.branches[i].standing == Standing::kUnscored; });
  std::ranges::stable_sort(order, {}, [&](Index i) {
    const ScoredBranch& branch = result.branches[i];
    return std::pair(-std::to_underlying(branch.standing), -contest_at(result, branch));
  });
  return order;
}

std::string_view stance_name(const BranchSupports& result, std::size_t tree, Index branch) {
  const Stance stance = result.tallies.stance(tree, branch);
  if (stance == Stance::kSilent) return {};
  const std::optional<Quadripartition>& around = result.branches[branch].around;
  if (around && stance == around->stances[1]) return kStanceNames[1];
  if (around && stance == around->stances[2]) return kStanceNames[2];
  return kStanceNames[std::to_underlying(stance)];
}

std::string arrangement_name(const ScoredBranch& branch, std::size_t arrangement) {
  return fmt::format("{} with {}", branch.group_names[arrangement == 2 ? 1 : 0],
                     branch.group_names[arrangement == 0 ? 1 : 2]);
}

std::vector<TaxonId> taxa_joined(const BranchSupports& result, const Quadripartition& around,
                                 std::size_t arrangement) {
  std::vector<TaxonId> taxa = result.shape.taxa_of(around.groups[arrangement == 2 ? 1 : 0]);
  taxa.append_range(result.shape.taxa_of(around.groups[arrangement == 0 ? 1 : 2]));
  return taxa;
}

}  // namespace treeatlas
