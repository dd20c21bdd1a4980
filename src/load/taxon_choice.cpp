#include "load/taxon_choice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "load/name_list.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// The taxa that one option names.
class NamedTaxa {
 public:
  NamedTaxa(const Taxa& taxa, std::string_view option, std::span<const std::string> items,
            const Context& context)
      : taxa_(&taxa), option_(option), is_named_(taxa.size()) {
    const auto is_known = [&](std::string_view name) { return taxa.find(name).has_value(); };
    for (const auto& [name, where] : read_name_list(items, is_known, context)) {
      const std::optional<TaxonId> taxon = taxa.find(name);
      if (!taxon) throw InputError(where, unknown(name, where));
      is_named_[*taxon] = true;
    }
  }

  bool has(TaxonId taxon) const { return is_named_[taxon]; }

 private:
  std::string unknown(std::string_view name, const Location& where) const {
    constexpr std::size_t kMostSuggestions = 3;
    std::string alike;
    std::size_t count = 0;
    for (const std::string& other : taxa_->names()) {
      if (count < kMostSuggestions && spelled_alike(name, other))
        alike += (count++ == 0 ? "" : " or ") + excerpt(other);
    }
    return fmt::format("{} names {}, which is in none of the trees{}; {}", option_, excerpt(name),
                       where.file.empty() && alike.empty() ? " and is not a file" : "",
                       alike.empty() ? "'treeatlas check --json' lists their taxa"
                                     : fmt::format("did you mean {}?", alike));
  }

  const Taxa* taxa_;
  std::string_view option_;
  std::vector<bool> is_named_;
};

struct TaxonPruning {
  std::shared_ptr<Taxa> kept = std::make_shared<Taxa>();
  /// For each of the old taxa, its number among the `kept`, or `kNone`.
  std::vector<TaxonId> renamed;

  TaxonPruning(const Taxa& taxa, const TaxonChoice& choice, const Context& context)
      : renamed(taxa.size(), kNone) {
    const NamedTaxa to_drop(taxa, "--drop-taxa", choice.drop, context);
    const NamedTaxa to_keep(taxa, "--keep-taxa", choice.keep, context);
    for (TaxonId taxon = 0; taxon < taxa.size(); ++taxon) {
      if (to_drop.has(taxon) || (!choice.keep.empty() && !to_keep.has(taxon))) continue;
      // An underscore that did not stand for a space must not come to do so.
      std::string spaced = taxa.name(taxon);
      std::ranges::replace(spaced, '_', ' ');
      renamed[taxon] = kept->intern(taxa.name(taxon), taxa.find(spaced) != taxon);
    }
  }

  bool leaves_enough(const Tree& tree) const {
    const auto left = std::ranges::count_if(tree.nodes(), [&](const Node& node) {
      return node.is_leaf() && renamed[node.taxon] != kNone;
    });
    return std::cmp_greater_equal(left, std::min(kFewestLeavesAfterPruning, tree.leaf_count()));
  }

  TreeSet pruned(const TreeSet& batch) const {
    TreeSet result(kept, {batch.runs().begin(), batch.runs().end()});
    for (std::size_t i = 0; i < batch.size(); ++i)
      result.add(relabelled(batch[i], renamed), batch.info(i));
    return result;
  }
};

}  // namespace

std::vector<TaxonId> named_taxa(const Taxa& taxa, std::string_view option,
                                std::span<const std::string> items, const Context& context) {
  const NamedTaxa named(taxa, option, items, context);
  std::vector<TaxonId> found = all_indices(taxa.size());
  std::erase_if(found, [&](TaxonId taxon) { return !named.has(taxon); });
  return found;
}

TreeStream choose_taxa(const TreeStream& trees, const TaxonChoice& choice, const Context& context) {
  if (choice.drop.empty() && choice.keep.empty()) return trees;
  std::shared_ptr<const TaxonPruning> pruning;
  std::vector<bool> stays;
  std::string first_left_out;
  trees.for_each([&](const TreeSet& batch) {
    if (!pruning) pruning = std::make_shared<const TaxonPruning>(batch.taxa(), choice, context);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      stays.push_back(pruning->leaves_enough(batch[i]));
      if (!stays.back() && first_left_out.empty())
        first_left_out = at(batch.origin(i), batch.describe(i));
    }
  });
  const auto left_out = static_cast<std::size_t>(std::count(stays.begin(), stays.end(), false));
  if (left_out == stays.size()) {
    throw InputError(fmt::format(
        "no tree has {} of the chosen taxa; {}", kFewestLeavesAfterPruning,
        choice.keep.empty() ? "name fewer in --drop-taxa" : "name more in --keep-taxa"));
  }
  if (left_out > 0) {
    context.warn(fmt::format("left out {} with fewer than {} of the chosen taxa; the first is {}",
                             counted(left_out, "tree"), kFewestLeavesAfterPruning, first_left_out));
  }
  return (left_out > 0 ? trees.subset(std::move(stays)) : trees)
      .changed([pruning](const TreeSet& batch) { return pruning->pruned(batch); });
}

TaxonChoice without_files(const TaxonChoice& choice, const TreeStream& pruned) {
  TaxonChoice named;
  if (choice.drop.empty() && choice.keep.empty()) return named;
  pruned.for_each([&](const TreeSet& batch) {
    if (named.keep.empty())
      named.keep.assign(batch.taxa().names().begin(), batch.taxa().names().end());
  });
  return named;
}

}  // namespace treeatlas
