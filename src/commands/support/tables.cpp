#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "commands/support/support.hpp"
#include "tree/consensus.hpp"
#include "tree/labels.hpp"

namespace treeatlas {
namespace {

/// A column of numbers in the table of branches.
struct BranchMeasure {
  const char* name;
  double (*of)(const ScoredBranch&);
};

template <auto kShares, std::size_t kArrangement>
double share_around(const ScoredBranch& branch) {
  return branch.around ? ((*branch.around).*kShares)[kArrangement] : kNA;
}

using Branch = const ScoredBranch&;
constexpr auto kBranchMeasures = std::to_array<BranchMeasure>({
    {"informative", [](Branch b) { return static_cast<double>(b.informative); }},
    {"frequency", [](Branch b) { return b.frequency; }},
    {"transfer", [](Branch b) { return b.transfer; }},
    {"internode_certainty", [](Branch b) { return b.internode_certainty; }},
    {"decisive", [](Branch b) { return b.around ? static_cast<double>(b.around->decisive) : kNA; }},
    {"concordance", share_around<&Quadripartition::concordance, 0>},
    {"concordance_rival1", share_around<&Quadripartition::concordance, 1>},
    {"concordance_rival2", share_around<&Quadripartition::concordance, 2>},
    {"other", [](Branch b) { return b.around ? b.around->other : kNA; }},
    {"unresolved", [](Branch b) { return b.around ? b.around->unresolved : kNA; }},
    {"quartets", share_around<&Quadripartition::quartets, 0>},
    {"quartets_rival1", share_around<&Quadripartition::quartets, 1>},
    {"quartets_rival2", share_around<&Quadripartition::quartets, 2>},
    {"local_posterior", [](Branch b) { return b.genes.local_posterior; }},
    {"coalescent_length", [](Branch b) { return b.genes.coalescent_length; }},
    {"p_polytomy", [](Branch b) { return b.genes.p_polytomy; }},
    {"p_unequal", [](Branch b) { return b.genes.p_unequal; }},
});

std::string label_of_branch(const ScoredBranch& branch, Index number,
                            std::span<const std::string> labels) {
  std::string text;
  for (const std::string& label : labels) {
    if (!text.empty()) text += '/';
    if (label == "branch") {
      text += std::to_string(number + 1);
      continue;
    }
    const double value =
        std::ranges::find(kBranchMeasures, label, &BranchMeasure::name)->of(branch);
    if (std::isnan(value)) {
      text += "NA";
    } else {
      text +=
          value == std::round(value) ? std::to_string(std::lround(value)) : support_label(value);
    }
  }
  return text;
}

std::string comment_of_branch(const ScoredBranch& branch, Index number) {
  AnnotationWriter comment;
  comment.number("branch", number + 1);
  for (const auto& [name, of] : kBranchMeasures) {
    if (!std::isnan(of(branch))) comment.number(name, of(branch));
  }
  return comment.comment();
}

}  // namespace

Table branch_table(const BranchSupports& result) {
  const std::vector<ScoredBranch>& branches = result.branches;
  Table table;
  table.add("branch", branches.size(), [](std::size_t row) { return row + 1; });
  table.add_each("clade", branches, &ScoredBranch::name);
  table.add_each("taxa", branches, [](Branch b) { return b.clade.size; });
  table.add_each("standing", branches,
                 [](Branch b) { return kStandingNames[std::to_underlying(b.standing)]; });
  for (const auto& [name, of] : kBranchMeasures) table.add_each(name, branches, of);
  table.add_each("unequal", branches, [](Branch b) {
    return std::isnan(b.genes.p_unequal) ? kNA : (b.genes.is_unequal ? 1.0 : 0.0);
  });
  for (std::size_t i = 0; i < 3; ++i) {
    table.add_each(i == 0 ? "joins" : kArrangementNames[i], branches,
                   [&](Branch b) { return b.around ? arrangement_name(b, i) : "NA"; });
  }
  return table;
}

std::vector<NamedTable> tables(const BranchSupports& result) {
  return {{"branches", branch_table(result)}, {"genes", result.genes}};
}

std::vector<std::string> measure_names() {
  std::vector<std::string> names{"branch"};
  for (const BranchMeasure& measure : kBranchMeasures) names.emplace_back(measure.name);
  return names;
}

std::vector<std::string> leading_measures(TreeKind kind) {
  if (kind == TreeKind::kGenes) return {"concordance", "local_posterior"};
  if (kind == TreeKind::kBootstraps) return {"frequency", "transfer"};
  return {"frequency"};
}

TreeSet annotated_reference(const BranchSupports& result, std::span<const std::string> labels,
                            bool with_comments) {
  const Tree& tree = result.shape.tree;
  std::vector<NodeNote> notes(tree.nodes().size());
  // The names of clades stay, and the old supports go.
  for (const auto& [note, old] : std::views::zip(notes, label_parts(tree))) note.label = old.name;
  for (const auto& [note, number] : std::views::zip(notes, result.shape.branch_above)) {
    if (number == kNone) continue;
    if (!note.label.empty()) note.label += '/';
    note.label += label_of_branch(result.branches[number], number, labels);
    if (with_comments) note.node_comments = comment_of_branch(result.branches[number], number);
  }
  TreeSet one = result.reference.tree.empty_copy();
  one.add(Tree({std::from_range, tree.nodes()}, tree.is_rooted(), std::move(notes)),
          result.reference.tree.info(0));
  return one;
}

}  // namespace treeatlas
