#pragma once

// How a set of trees supports each branch of a reference tree. See docs/scoring.md.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "commands/support/reference.hpp"
#include "load/tree_kind.hpp"
#include "tree/branch_tally.hpp"
#include "treeatlas/analysis/input.hpp"
#include "treeatlas/base/table.hpp"
#include "treeatlas/present/figures.hpp"
#include "treeatlas/present/json.hpp"
#include "treeatlas/structure/conflicts.hpp"

namespace treeatlas {

struct SupportOptions {
  /// By default the trees decide.
  std::optional<TreeKind> kind;
  ReferenceOptions reference;
  /// The trees are independent, however alike neighbours are.
  bool unlinked = false;
  /// If not empty, the branch to tell of: its number, or taxa between commas that it holds.
  std::string branch;
  CovariateSources covariates;
};

/// The branch and its two rivals, the commoner rival first.
inline constexpr std::array kArrangementNames{"branch", "rival1", "rival2"};

/// What is known of a branch with four groups around it.
struct Quadripartition {
  /// The branch joins groups 0 and 1, its first rival 0 and 2, and its second 1 and 2. Group 3 has
  /// the root, or else is the largest.
  std::array<LeafRun, 4> groups;
  /// These four are for the branch and its rivals. Shares are of the decisive trees.
  std::array<Stance, 3> stances{};
  std::array<std::size_t, 3> trees{};
  std::array<double, 3> concordance{kNA, kNA, kNA};
  std::array<double, 3> quartets{kNA, kNA, kNA};
  std::size_t decisive = 0;
  /// The shares that have none of the three, and that do or do not contradict them all.
  double other = kNA;
  double unresolved = kNA;

  /// Which of its rivals the quartets favour: 1 or 2.
  std::size_t stronger_rival() const { return quartets[2] > quartets[1] ? 2 : 1; }
};

/// What the coalescent says of a branch. All is NA unless the trees may be genes.
struct GeneEvidence {
  double local_posterior = kNA;
  /// That of the rival with more quartets.
  double rival_posterior = kNA;
  double coalescent_length = kNA;
  double p_polytomy = kNA;
  double p_unequal = kNA;
  /// The same question, put to the quartets. See `test_genes`.
  double p_unequal_quartets = kNA;
  /// Both of those pass, allowing for the number of branches.
  bool is_unequal = false;
  /// How many neighbouring trees the tests take for one.
  double linked_run = 1;
};

enum class Standing : std::uint8_t {
  kClear,
  /// For bootstraps and posteriors: it is not often whole, but mostly is but for a few taxa.
  kNearly,
  kInDoubt,
  kContradicted,
  kUnscored,
};
inline constexpr std::array kStandingNames{"clear", "nearly", "in doubt", "contradicted",
                                           "unscored"};

struct ScoredBranch {
  /// The side away from the root, or else from the largest group.
  LeafRun clade;
  std::string name;
  /// The trees with two taxa on each side, of which the next two are shares.
  std::size_t informative = 0;
  double frequency = kNA;
  double transfer = kNA;
  double internode_certainty = kNA;
  /// Of the commonest contradicting split, among the trees that have every taxon.
  double conflict_frequency = kNA;
  std::optional<Quadripartition> around;
  /// The names of its four groups.
  std::array<std::string, 4> group_names;
  GeneEvidence genes;
  Standing standing = Standing::kUnscored;
};

struct BranchSupports {
  TreeSet trees;
  KindOfTrees kind;
  Reference reference;
  ReferenceBranches shape;
  BranchTallies tallies;
  std::vector<ScoredBranch> branches;
  /// Neighbouring trees are alike, and the tests allow for it.
  bool is_linked = false;
  /// The branch that was asked for, or `kNone`.
  Index chosen = kNone;
  /// A row for each tree.
  Table genes;
  /// `conflict` is a branch, and `split` one of its three arrangements.
  std::vector<ConflictAssociation> associations;
  /// The branches whose standing is changed by taking the trees' edges of length 0 for no split.
  std::vector<Index> on_zero_edges;
  /// The sentence on edges at a program's least length, if they are many.
  std::string least_length;
  /// If some tree has several tips of a taxon, how many times one tip of each was drawn.
  std::size_t draws = 0;
  /// If the trees have places in a genome: those, and the branches to plot along it, each with its
  /// `quartets_of_trees`.
  std::optional<GenomePlaces> places;
  std::vector<std::pair<Index, Matrix>> along_genome;
};

/// The trees keep their edges of length 0. The measures count those as they are written, as other
/// programs do, but such an edge is no evidence, and the standings are found without them.
/// Throws `InputError` if the reference has no inner branch that the trees could speak to.
BranchSupports score_branches(const TreeSet& trees, const SupportOptions& options,
                              const Context& context);

/// Sets each branch's `genes`, and whether the trees are linked.
void test_genes(BranchSupports& result, bool unlinked, const Context& context);
/// The rate of false discoveries among the branches whose rivals are called unequal.
inline constexpr double kUnequalRivalsRate = 0.05;

/// What it takes for a branch to be clear: the local posterior of genes, or else its frequency.
double clear_threshold(TreeKind kind);
/// The scored branches, from the one that fares worst against its rivals.
std::vector<Index> weakest_first(const BranchSupports& result);

/// "branch", "rival1", "rival2", "unresolved", "other", or empty if the tree says nothing.
std::string_view stance_name(const BranchSupports& result, std::size_t tree, Index branch);
inline constexpr std::array kStanceNames{"branch", "rival1", "rival2", "unresolved", "other"};

/// A row for each tree, with its quartets' shares for the branch and its rivals.
Matrix quartets_of_trees(const BranchSupports& result, Index branch, const Context& context);
/// Sets the table of genes, and what goes with the branches' arrangements.
void describe_genes(BranchSupports& result, const CovariateSources& sources,
                    const Context& context);

/// "A with B", for the branch or one of its rivals.
std::string arrangement_name(const ScoredBranch& branch, std::size_t arrangement);
std::vector<TaxonId> taxa_joined(const BranchSupports& result, const Quadripartition& around,
                                 std::size_t arrangement);

/// A sentence or two on its standing and its rivals.
std::string branch_in_words(const BranchSupports& result, Index number);
std::vector<std::string> verdict(const BranchSupports& result);
/// What the numbers leave out or only approximate.
std::vector<std::string> caveats_of(const BranchSupports& result);
Table branch_table(const BranchSupports& result);
std::vector<NamedTable> tables(const BranchSupports& result);
std::string to_json(const BranchSupports& result, const Provenance& provenance);

/// The columns of the table of branches that may label a tree, and those that suit these trees.
std::vector<std::string> measure_names();
std::vector<std::string> leading_measures(TreeKind kind);
/// The reference with these measures in its labels, and with all of them in comments if asked.
TreeSet annotated_reference(const BranchSupports& result, std::span<const std::string> labels,
                            bool with_comments);

std::vector<Figure> figures(const BranchSupports& result);
std::string to_html(const BranchSupports& result, const Provenance& provenance);

}  // namespace treeatlas
