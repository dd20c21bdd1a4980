#include "treeatlas/analysis/inventory.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "treeatlas/base/text.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kMostListed = 8;

/// Each of the rarest taxa is compared with all the others, which keeps the time linear.
std::vector<std::pair<std::string, std::string>> find_alike_names(
    const TreeSet& trees, std::span<const std::size_t> counts) {
  constexpr std::size_t kMostComparisons = 1'000'000;
  std::vector<TaxonId> partial;
  for (TaxonId taxon = 0; taxon < counts.size(); ++taxon) {
    if (counts[taxon] > 0 && counts[taxon] < trees.size()) partial.push_back(taxon);
  }
  std::ranges::stable_sort(partial, {}, [&](TaxonId taxon) { return counts[taxon]; });
  const auto ever_meet = [&](TaxonId a, TaxonId b) {
    return std::ranges::any_of(trees.trees(), [&](const Tree& tree) {
      return std::ranges::count_if(tree.nodes(), [&](const Node& node) {
               return node.taxon == a || node.taxon == b;
             }) == 2;
    });
  };
  std::vector<std::pair<std::string, std::string>> alike;
  const Taxa& taxa = trees.taxa();
  for (std::size_t i = 0; i < partial.size() && i * partial.size() < kMostComparisons; ++i) {
    for (const TaxonId other : std::span(partial).subspan(i + 1)) {
      if (counts[partial[i]] + counts[other] > trees.size() || alike.size() == kMostListed) break;
      if (spelled_alike(taxa.name(partial[i]), taxa.name(other)) && !ever_meet(partial[i], other)) {
        alike.emplace_back(taxa.name(partial[i]), taxa.name(other));
      }
    }
  }
  return alike;
}

std::string how_many(std::size_t count, std::size_t total) {
  if (count == 0) return "none";
  return count == total ? "all" : std::to_string(count);
}

std::string describe(const Run& run) {
  std::string line =
      fmt::format("{}: {}, {}", run.name, run.format, counted(run.trees_read, "tree"));
  if (!run.sampler.empty()) line += fmt::format(", a {} trace", run.sampler);
  if (run.burnin > 0) line += fmt::format(", {} dropped as burn-in", run.burnin);
  return line;
}

}  // namespace

Inventory take_inventory(const TreeSet& trees, const Context& context) {
  Inventory found{.trees = trees.size(), .runs = {trees.runs().begin(), trees.runs().end()}};
  const std::vector<std::size_t> counts = trees.taxon_counts();
  for (TaxonId taxon = 0; taxon < counts.size(); ++taxon) {
    if (counts[taxon] == 0) continue;
    found.taxa.push_back(trees.taxa().name(taxon));
    found.missing_from.push_back(trees.size() - counts[taxon]);
  }
  found.alike_names = find_alike_names(trees, counts);
  found.unique_topologies = distinct_topologies(trees, false, context).first_tree.size();
  found.fewest_leaves = found.taxa.size();
  for (std::size_t i = 0; i < trees.size(); ++i) {
    const Tree& tree = trees[i];
    const auto is_negative = [](const Node& node) { return node.length < 0; };
    found.fewest_leaves = std::min(found.fewest_leaves, tree.leaf_count());
    found.most_leaves = std::max(found.most_leaves, tree.leaf_count());
    found.rooted += tree.is_rooted() ? 1 : 0;
    found.with_lengths += tree.has_branch_lengths() ? 1 : 0;
    found.with_negative_lengths += std::ranges::any_of(tree.nodes(), is_negative) ? 1 : 0;
    found.with_polytomies += tree.has_polytomy(tree.is_rooted()) ? 1 : 0;
    found.weighted += trees.info(i).weight != 1 ? 1 : 0;
  }
  return found;
}

std::string ask_about_spelling(std::string_view rare, std::string_view common) {
  return fmt::format("Is {} a misspelling of {}? No tree has both.", excerpt(rare),
                     excerpt(common));
}

std::string list_missing_taxa(const Inventory& inventory, std::size_t most) {
  std::vector<Index> order = all_indices(inventory.taxa.size());
  std::erase_if(order, [&](Index taxon) { return inventory.missing_from[taxon] == 0; });
  std::ranges::stable_sort(order, std::greater(),
                           [&](Index taxon) { return inventory.missing_from[taxon]; });
  std::vector<std::string> items;
  items.reserve(order.size());
  for (const Index taxon : order) {
    items.push_back(fmt::format("{} ({})", inventory.taxa[taxon], inventory.missing_from[taxon]));
  }
  return listed(items, most);
}

std::vector<std::string> describe(const Inventory& inventory) {
  const std::size_t trees = inventory.trees;
  std::vector<std::string> lines{fmt::format(
      "{}, {}, {}", counted(trees, "tree"), counted(inventory.taxa.size(), "taxon", "taxa"),
      counted(inventory.unique_topologies, "distinct topology", "distinct topologies"))};
  for (const Run& run :
       std::span(inventory.runs).first(std::min(inventory.runs.size(), kMostListed))) {
    lines.push_back("  " + describe(run));
  }
  if (inventory.runs.size() > kMostListed) {
    lines.push_back(fmt::format("  and {} more", inventory.runs.size() - kMostListed));
  }
  lines.push_back("Rooted: " + how_many(inventory.rooted, trees));
  lines.push_back("With branch lengths: " + how_many(inventory.with_lengths, trees));
  if (inventory.with_negative_lengths > 0) {
    lines.push_back("With negative lengths: " + how_many(inventory.with_negative_lengths, trees));
  }
  lines.push_back("With polytomies: " + how_many(inventory.with_polytomies, trees));
  if (inventory.weighted > 0) lines.push_back("Weighted: " + how_many(inventory.weighted, trees));
  lines.push_back("Taxa: " + listed(inventory.taxa, kMostListed));
  if (inventory.fewest_leaves < inventory.taxa.size()) {
    lines.push_back(fmt::format("Trees have {} to {} of them. Missing (from how many trees): {}",
                                inventory.fewest_leaves, inventory.most_leaves,
                                list_missing_taxa(inventory, kMostListed)));
  }
  for (const auto& [one, other] : inventory.alike_names) {
    lines.push_back(ask_about_spelling(one, other));
  }
  return lines;
}

}  // namespace treeatlas
