#include "commands/support/reference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <ranges>
#include <utility>

#include "tree/quartet_median.hpp"
#include "tree/rooting.hpp"
#include "tree/sample.hpp"
#include "treeatlas/analysis/inventory.hpp"
#include "treeatlas/analysis/summarize.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/io/read_trees.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kFewestTaxaForBranch = 4;

/// The first tree of `read`, on the taxa of `trees` followed by any others of its own.
TreeSet on_taxa_of(const TreeSet& trees, const TreeSet& read) {
  const auto taxa = std::make_shared<Taxa>(trees.taxa());
  std::vector<TaxonId> renamed(read.taxa().size(), kNone);
  for (const TaxonId taxon : read[0].taxa()) {
    // An underscore that did not stand for a space must not come to do so.
    std::string spaced = read.taxa().name(taxon);
    std::ranges::replace(spaced, '_', ' ');
    renamed[taxon] = taxa->intern(read.taxa().name(taxon), read.taxa().find(spaced) != taxon);
  }
  TreeSet one(taxa);
  one.add(relabelled(read[0], renamed), {.name = "reference"});
  const std::vector<TaxonId> leaves = one[0].taxa();
  if (const auto twice = std::ranges::adjacent_find(leaves); twice != leaves.end()) {
    throw read.error(0, fmt::format("has two leaves that are both the trees' {}; rename one",
                                    excerpt(taxa->name(*twice))));
  }
  return one;
}

Reference read_reference(const TreeSet& trees, const std::string& path, const Context& context) {
  const TreeSet read = read_trees({&path, 1}, {.keep_notes = true}, context);
  Reference reference{on_taxa_of(trees, read), read.runs().front().file_name};
  if (read.size() > 1) {
    reference.caveats.push_back(fmt::format("only the first of the {} trees in {} is scored",
                                            read.size(), reference.title));
  }
  return reference;
}

Reference summary_reference(const TreeSet& trees, bool are_genes, const ReferenceOptions& options,
                            const Context& context) {
  if (most_leaves(trees) <= kFewestTaxaForBranch)
    throw InputError("the trees have no inner branch to score; use trees of 4 taxa or more");
  if (are_genes || !trees.all_have_same_taxa()) {
    TreeSet median = trees.empty_copy();
    median.add(quartet_median(trees, {}, context).tree);
    return {on_taxa_of(trees, median), "their quartet median"};
  }
  const Summary summary = summarize(trees, {.threshold = 0, .pooled = true, .seed = options.seed},
                                    context.without_notices(), options.outgroup);
  return {on_taxa_of(trees, plain_trees(summary)), "their greedy consensus"};
}

void replace_tree(Reference& reference, Tree tree) {
  TreeSet one = reference.tree.empty_copy();
  one.add(std::move(tree), reference.tree.info(0));
  reference.tree = std::move(one);
}

/// Returns each of the reference's taxa as itself if some tree has it, and as `kNone` otherwise.
std::vector<TaxonId> compare_taxa(Reference& reference, const TreeSet& trees) {
  const Taxa& taxa = reference.tree.taxa();
  std::vector<std::size_t> in_trees = trees.taxon_counts();
  in_trees.resize(taxa.size());
  const std::vector<std::size_t> in_reference = reference.tree.taxon_counts();
  std::vector<TaxonId> shared(taxa.size(), kNone);
  for (TaxonId taxon = 0; taxon < taxa.size(); ++taxon) {
    if (in_reference[taxon] == 0) {
      if (in_trees[taxon] > 0) reference.only_in_trees.push_back(taxa.name(taxon));
    } else if (in_trees[taxon] == 0) {
      reference.only_in_reference.push_back(taxa.name(taxon));
    } else {
      shared[taxon] = taxon;
    }
  }
  return shared;
}

void ask_about_unmatched_names(Reference& reference) {
  constexpr std::size_t kMostTried = 100;
  constexpr std::size_t kMostAsked = 3;
  std::size_t asked = 0;
  for (const std::string& name : reference.only_in_reference | std::views::take(kMostTried)) {
    const auto alike = std::ranges::find_if(
        reference.only_in_trees, [&](const auto& other) { return spelled_alike(name, other); });
    if (alike != reference.only_in_trees.end() && asked++ < kMostAsked)
      reference.caveats.push_back(ask_about_spelling(name, *alike));
  }
}

InputError too_few_shared(const Reference& reference, const std::string& path, std::size_t shared) {
  constexpr std::size_t kMostNamed = 3;
  if (reference.only_in_reference.empty() || reference.only_in_trees.empty()) {
    return {{path},
            fmt::format("it has {} in common with the trees, and an inner branch needs 4",
                        counted(shared, "taxon", "taxa"))};
  }
  return {
      {path},
      fmt::format("it has {} in common with the trees, and an inner branch needs 4: it has {}, "
                  "and they have {}; spell the names alike, or rename the trees' tips with "
                  "--tip-map",
                  counted(shared, "taxon", "taxa"), listed(reference.only_in_reference, kMostNamed),
                  listed(reference.only_in_trees, kMostNamed))};
}

}  // namespace

Reference find_reference(const TreeSet& trees, bool are_genes, const ReferenceOptions& options,
                         const Context& context) {
  Reference reference = options.path.empty() ? summary_reference(trees, are_genes, options, context)
                                             : read_reference(trees, options.path, context);
  const std::vector<TaxonId> kept = compare_taxa(reference, trees);
  const std::size_t shared = reference.tree[0].leaf_count() - reference.only_in_reference.size();
  if (shared < kFewestTaxaForBranch) throw too_few_shared(reference, options.path, shared);
  ask_about_unmatched_names(reference);

  if (std::ranges::any_of(options.outgroup, [&](const std::string& name) {
        const std::optional<TaxonId> taxon = reference.tree.taxa().find(name);
        return taxon && std::ranges::binary_search(reference.tree[0].taxa(), *taxon);
      }))
    replace_tree(reference, reference.tree[0].with_rooting(false));
  if (!reference.tree[0].is_rooted()) {
    reference.tree = with_outgroup_at_base(
        reference.tree, options.outgroup.empty() ? shared_outgroup(trees) : options.outgroup);
  }
  if (options.prune) {
    replace_tree(reference, relabelled(reference.tree[0], kept));
    reference.only_in_reference.clear();
  }
  return reference;
}

}  // namespace treeatlas
