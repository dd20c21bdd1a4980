#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "commands/support/support.hpp"
#include "present/verdict.hpp"
#include "structure/association_words.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kMostBranchesTold = 3;
constexpr std::size_t kMostTaxaTold = 3;

std::size_t count_standing(const BranchSupports& result, Standing standing) {
  return static_cast<std::size_t>(
      std::ranges::count(result.branches, standing, &ScoredBranch::standing));
}

std::string so_many_are(std::size_t count) {
  return fmt::format("{} {}", count, count == 1 ? "is" : "are");
}

std::string share_in_words(double share) { return share == 0 ? "none" : percent(share); }

/// "branch 3", or "branches 3 and 7".
std::string numbered_branches(std::span<const Index> branches) {
  constexpr std::size_t kMostNumbers = 6;
  std::vector<std::string> numbers;
  for (const Index branch : branches) numbers.push_back(std::to_string(branch + 1));
  return (numbers.size() == 1 ? "branch " : "branches ") + listed(numbers, kMostNumbers);
}

std::string what_was_scored(const BranchSupports& result) {
  constexpr std::array kNouns{"gene tree", "bootstrap tree", "posterior tree"};
  return fmt::format("Scored the {} of {} by {}.",
                     counted(result.branches.size(), "inner branch", "inner branches"),
                     result.reference.title,
                     counted(result.trees.size(), kNouns[std::to_underlying(result.kind.kind)]));
}

std::string standings_among_genes(const BranchSupports& result) {
  const auto in_few = std::ranges::count_if(result.branches, [](const ScoredBranch& branch) {
    return branch.standing == Standing::kClear && branch.frequency <= 0.5;
  });
  const std::size_t clear = count_standing(result, Standing::kClear);
  std::string words = "The genes clearly favour ";
  if (clear == result.branches.size()) {
    words += clear == 1 ? "it" : "them all";
  } else {
    words += clear == 0 ? "none of them" : fmt::format("{} of them", clear);
  }
  if (in_few > 0)
    words += fmt::format(", though {} in no more than half of the genes", so_many_are(in_few));
  words += '.';
  if (const std::size_t count = count_standing(result, Standing::kContradicted); count > 0)
    words += fmt::format(" {} contradicted: the genes favour a rival.", so_many_are(count));
  if (const std::size_t count = count_standing(result, Standing::kInDoubt); count > 0)
    words += fmt::format(" {} in doubt.", so_many_are(count));
  return words;
}

std::string standings_among_replicates(const BranchSupports& result) {
  std::string words = fmt::format("{} in {} of the trees or more.",
                                  so_many_are(count_standing(result, Standing::kClear)),
                                  percent(clear_threshold(result.kind.kind)));
  if (const std::size_t count = count_standing(result, Standing::kNearly); count > 0) {
    words +=
        fmt::format(" {} nearly there, but for a few stray taxa (transfer support {} or more).",
                    so_many_are(count), percent(clear_threshold(result.kind.kind)));
  }
  if (const std::size_t count = count_standing(result, Standing::kContradicted); count > 0)
    words += fmt::format(" {} contradicted by most of the trees.", so_many_are(count));
  if (const std::size_t count = count_standing(result, Standing::kInDoubt); count > 0)
    words += fmt::format(" {} in doubt.", so_many_are(count));
  return words;
}

/// "A goes with B in 45% of 424 trees, and with C in 30%; B goes with C in 20%."
std::string arrangements_in_words(const ScoredBranch& branch, const std::array<double, 3>& shares,
                                  const std::string& whole) {
  const auto& [mover, sister, neighbour, rest] = branch.group_names;
  return fmt::format(
      "{} goes with {} in {} of {}, and with {} in {}; the last two go together in {}.", mover,
      sister, share_in_words(shares[0]), whole, neighbour, share_in_words(shares[1]),
      share_in_words(shares[2]));
}

/// Empty unless a split that is neither of the two rivals is the commonest against the branch.
std::string other_conflict_in_words(const BranchSupports& result, Index number) {
  const BranchTally& tally = result.tallies.branches[number];
  if (tally.conflict.empty() ||
      tally.whole_conflicting <= std::max({tally.stances[1], tally.stances[2], 1.0}))
    return {};
  const bool are_all_whole = result.tallies.whole_trees == result.trees.size();
  return fmt::format(
      " Against it, {} of the trees{} group {}.",
      percent(result.branches[number].conflict_frequency), are_all_whole ? "" : " with every taxon",
      listed(pick(result.reference.tree.taxa().names(), tally.conflict), kMostTaxaTold));
}

std::vector<Index> branches_to_tell(const BranchSupports& result) {
  if (result.chosen != kNone) return {result.chosen};
  std::vector<Index> told;
  for (const Index number : weakest_first(result)) {
    const ScoredBranch& branch = result.branches[number];
    // A clear branch is told only as the weakest of all, and not if every tree has it.
    if (told.size() == kMostBranchesTold ||
        (branch.standing == Standing::kClear && (!told.empty() || branch.frequency == 1)))
      break;
    // Among replicates, one split may stand against several branches, and is told once.
    const std::vector<TaxonId>& conflict = result.tallies.branches[number].conflict;
    const auto has_same = [&](Index i) { return result.tallies.branches[i].conflict == conflict; };
    if (result.kind.are_genes() || conflict.empty() || std::ranges::none_of(told, has_same))
      told.push_back(number);
  }
  return told;
}

std::string unequal_rivals_in_words(const BranchSupports& result) {
  std::vector<Index> found = all_indices(result.branches.size());
  std::erase_if(found, [&](Index i) {
    return !result.branches[i].genes.is_unequal || (result.chosen != kNone && i != result.chosen);
  });
  if (found.empty()) {
    const bool is_tested = std::ranges::any_of(
        result.branches, [](const ScoredBranch& branch) { return branch.genes.p_unequal < 1; });
    if (!is_tested) return {};
    return fmt::format(
        "{} outnumbers the other beyond chance, as gene flow would make it.",
        result.chosen == kNone ? "At no branch is there one rival that" : "Neither rival");
  }
  std::ranges::stable_sort(found, {}, [&](Index i) { return result.branches[i].genes.p_unequal; });
  const ScoredBranch& branch = result.branches[found.front()];
  std::string words = fmt::format(
      "At branch {}, {} goes {}with {} in {}, but with {} in {} (p = {:.2g}). Incomplete "
      "lineage sorting would make those equal, so suspect gene flow, or a bias in the gene trees.",
      found.front() + 1, branch.group_names[2], result.draws > 0 ? "mostly " : "",
      branch.group_names[0], counted(branch.around->trees[1], "tree"), branch.group_names[1],
      branch.around->trees[2] == 0 ? "none" : fmt::format("only {}", branch.around->trees[2]),
      std::max(branch.genes.p_unequal, 1e-300));
  if (found.size() > 1) {
    words += fmt::format(" The rivals are unequal at {} too.",
                         numbered_branches(std::span(found).subspan(1)));
  }
  return words;
}

std::vector<std::string> gene_associations_in_words(const BranchSupports& result) {
  constexpr std::size_t kMostColumnsTold = 2;
  std::vector<std::string> columns;
  std::vector<std::string> lines;
  for (const ConflictAssociation& found : result.associations) {
    if (lines.size() == kMostColumnsTold || std::ranges::contains(columns, found.column)) continue;
    columns.push_back(found.column);
    const auto& names = result.branches[found.conflict].group_names;
    lines.push_back(
        fmt::format("At branch {}, {} goes with {} in {} of {}, against {} of the others.",
                    found.conflict + 1, names[found.split == 2 ? 1 : 0],
                    names[found.split == 0 ? 1 : 2], share_in_words(found.inside),
                    trees_picked_out(result.trees, found), share_in_words(found.outside)));
  }
  return lines;
}

void add_caveats_on_taxa(const Reference& reference, std::vector<std::string>& caveats) {
  caveats.append_range(reference.caveats);
  if (!reference.only_in_trees.empty()) {
    caveats.push_back(fmt::format("left out of the trees, since the reference lacks them: {}",
                                  listed(reference.only_in_trees, kMostTaxaTold)));
  }
  if (!reference.only_in_reference.empty()) {
    caveats.push_back(fmt::format(
        "no tree has {}; --prune takes such taxa out, so that the branches beside them are scored",
        listed(reference.only_in_reference, kMostTaxaTold)));
  }
}

std::string linkage_in_words(const BranchSupports& result) {
  double longest = 1;
  for (const ScoredBranch& branch : result.branches)
    longest = std::max(longest, branch.genes.linked_run);
  return fmt::format(
      "neighbouring trees are alike, as along a genome, so the tests count up to {:.2g} of them as "
      "one. The local posteriors do not, and are too sure. If the trees were only sorted, add "
      "--unlinked",
      longest < 10 ? longest : std::round(longest));
}

}  // namespace

std::string branch_in_words(const BranchSupports& result, Index number) {
  constexpr std::array kStandings{"is clear", "is nearly there", "is in doubt", "is contradicted",
                                  "has no score"};
  const ScoredBranch& branch = result.branches[number];
  std::string words =
      fmt::format("Branch {} {}: ", number + 1, kStandings[std::to_underlying(branch.standing)]);
  if (branch.standing == Standing::kUnscored)
    return words + fmt::format("no tree has the taxa to test the group {}.", branch.name);
  if (!branch.around || branch.around->decisive == 0) {
    return words +
           fmt::format("{} is a group in {} of {}.", branch.name, share_in_words(branch.frequency),
                       counted(branch.informative, "tree")) +
           other_conflict_in_words(result, number);
  }
  const Quadripartition& around = *branch.around;
  if (result.draws > 0 && !std::isnan(around.quartets[0])) {
    return words + arrangements_in_words(
                       branch, around.quartets,
                       fmt::format("the choices of tips in {}", counted(around.decisive, "tree")));
  }
  words += arrangements_in_words(branch, around.concordance, counted(around.decisive, "tree"));
  if (!result.kind.are_genes()) return words + other_conflict_in_words(result, number);
  // Where many trees have none of the three, the standing rests on what is told next.
  constexpr double kManyOthers = 0.25;
  if (around.other + around.unresolved < kManyOthers || std::isnan(around.quartets[0]))
    return words;
  return words + fmt::format(" Taking one taxon from each group at a time, that is {}, {} and {}.",
                             share_in_words(around.quartets[0]), share_in_words(around.quartets[1]),
                             share_in_words(around.quartets[2]));
}

std::vector<std::string> caveats_of(const BranchSupports& result) {
  std::vector<std::string> caveats;
  if (!result.kind.are_genes() && result.kind.may_be_genes()) {
    caveats.push_back(fmt::format(
        "the trees were taken for bootstraps, since {}; if they are of different genes, add --kind "
        "genes",
        result.kind.evidence == KindOfTrees::Evidence::kFileName
            ? "their file is named so"
            : "they have the same taxa, nearly the same length, and no supports of their own"));
  }
  if (!result.on_zero_edges.empty()) {
    caveats.push_back(fmt::format(
        "the trees' edges of length 0 are no evidence, which changes the standing of {}. The "
        "numbers count them, as other programs do, unless you add --collapse-length 0",
        numbered_branches(result.on_zero_edges)));
  }
  add_caveats_on_taxa(result.reference, caveats);
  if (const std::size_t count = count_standing(result, Standing::kUnscored); count > 0) {
    caveats.push_back(
        fmt::format("no tree has the taxa to test {}", counted(count, "branch", "branches")));
  }
  const auto at_polytomies = static_cast<std::size_t>(std::ranges::count_if(
      result.branches, [](const ScoredBranch& branch) { return !branch.around; }));
  if (at_polytomies > 0 && result.kind.are_genes()) {
    caveats.push_back(fmt::format(
        "{} of the branches {} at a polytomy, and so judged only by whether most genes have {}",
        at_polytomies, at_polytomies == 1 ? "is" : "are", at_polytomies == 1 ? "it" : "them"));
  }
  if (result.draws > 0) {
    caveats.push_back(fmt::format(
        "some taxa have several tips, so the shares of trees are means over {} random choices of "
        "one tip each; the quartets are exact",
        result.draws));
  }
  if (result.is_linked && result.kind.are_genes()) caveats.push_back(linkage_in_words(result));
  return caveats;
}

std::vector<std::string> verdict(const BranchSupports& result) {
  const bool are_genes = result.kind.are_genes();
  std::vector<std::string> lines{what_was_scored(result), are_genes
                                                              ? standings_among_genes(result)
                                                              : standings_among_replicates(result)};
  for (const Index number : branches_to_tell(result))
    lines.push_back(branch_in_words(result, number));
  if (are_genes) lines.push_back(unequal_rivals_in_words(result));
  lines.append_range(gene_associations_in_words(result));
  lines.push_back(result.least_length);
  std::string unseen = "Not looked at: where the root is, and ";
  unseen += are_genes ? "whether the genes disagree by history or by error in their trees."
                      : "which taxa stray ('treeatlas rogues' names them).";
  if (result.kind.evidence == KindOfTrees::Evidence::kNothing && !result.places)
    unseen += " If these are not gene trees, add --kind bootstraps or --kind posterior.";
  return verdict_of(std::move(lines), caveats_of(result), unseen);
}

}  // namespace treeatlas
