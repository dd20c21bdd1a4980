#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "commands/support/support.hpp"
#include "present/genome_figure.hpp"
#include "present/page.hpp"
#include "present/tree_drawing.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// In the order of `kStanceNames`.
ColourKey key_of_stances(const BranchSupports& result) {
  return {.title = result.kind.are_genes() ? "Gene trees" : "Trees",
          .names = {"have the branch", "its commoner rival", "its other rival", "unresolved there",
                    "something else"},
          .colours = {std::string(kPalette[0]), std::string(kPalette[1]), std::string(kPalette[2]),
                      "#e4e8ec", "#8a949e"}};
}

std::vector<double> pie_of_branch(const BranchSupports& result, Index number) {
  const std::array<double, 5>& sums = result.tallies.branches[number].stances;
  if (std::ranges::max(sums) == 0) return {};
  std::vector<double> pie(std::from_range, sums);
  std::ranges::sort(pie.begin() + 1, pie.begin() + 3, std::greater());
  return pie;
}

std::string percent_on_branch(double share) {
  if (std::isnan(share)) return "NA";
  // Only a branch that every tree has gets 100.
  return fmt::format("{:.0f}", share < 1 ? std::min(100 * share, 99.0) : 100);
}

/// Its number, and the measures that lead for these trees.
std::string text_on_branch(const BranchSupports& result, Index number) {
  const ScoredBranch& branch = result.branches[number];
  std::string text = fmt::format("#{}: ", number + 1);
  if (result.kind.are_genes() && branch.around && branch.around->decisive > 0) {
    return text + percent_on_branch(branch.around->concordance[0]) + '/' +
           percent_on_branch(branch.genes.local_posterior);
  }
  text += percent_on_branch(branch.frequency);
  if (result.kind.kind == TreeKind::kBootstraps) text += '/' + percent_on_branch(branch.transfer);
  return text;
}

Figure figure_of_supports(const BranchSupports& result) {
  constexpr std::array kTitles{"#branch: % of genes / % local posterior",
                               "#branch: % of trees / % transfer support", "#branch: % of trees"};
  const Tree& tree = result.shape.tree;
  TreeDrawing drawing{.nodes = drawn_nodes(tree, result.reference.tree.taxa()),
                      .pies = key_of_stances(result),
                      .support_title = kTitles[std::to_underlying(result.kind.kind)]};
  for (Index number = 0; number < result.branches.size(); ++number) {
    DrawnNode& node = drawing.nodes[result.shape.branches[number].node];
    node.support = text_on_branch(result, number);
    node.pie = pie_of_branch(result, number);
    node.hint = branch_in_words(result, number);
  }
  if (!tree.is_rooted()) drawing.remarks = {"The tree is unrooted; --outgroup roots it"};
  return {.name = "support",
          .title = fmt::format("Support for {}", result.reference.title),
          .caption =
              "Each pie is of the trees that have a taxon in all four groups around the branch. A "
              "rival joins those groups in one of the two other ways. Point at a branch for their "
              "names.",
          .picture = draw_tree(drawing)};
}

Figure figure_along_genome(const BranchSupports& result, Index number, const Matrix& shares) {
  const ScoredBranch& branch = result.branches[number];
  return genome_figure(
      *result.places,
      {.name = fmt::format("genome_branch{}", number + 1),
       .title = fmt::format("Branch {} and its rivals along the genome", number + 1),
       .tracks = {arrangement_name(branch, 0), arrangement_name(branch, 1),
                  arrangement_name(branch, 2)},
       .shares = shares});
}

}  // namespace

std::vector<Figure> figures(const BranchSupports& result) {
  std::vector<Figure> all{figure_of_supports(result)};
  for (const auto& [number, shares] : result.along_genome)
    all.push_back(figure_along_genome(result, number, shares));
  return all;
}

std::string to_html(const BranchSupports& result, const Provenance& provenance) {
  return to_html({"How do the trees support each branch?", verdict(result),
                  to_json(result, provenance), tables(result), packed(figures(result))},
                 embedded_file("src/commands/support/page.html"),
                 embedded_file("src/commands/support/page.js"));
}

}  // namespace treeatlas
