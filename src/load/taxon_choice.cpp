#include "load/taxon_choice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>
#include <utility>

#include "io/lines.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// The taxa that one option names.
class NamedTaxa {
 public:
  NamedTaxa(const Taxa& taxa, std::string_view option, std::span<const std::string> items,
            const Context& context)
      : taxa_(&taxa), option_(option), is_named_(taxa.size()) {
    for (const std::string& item : items) {
      std::error_code no_such_file;
      const bool is_file = context.find_held<std::string>(item) != nullptr ||
                           (std::filesystem::exists(item, no_such_file) &&
                            !std::filesystem::is_directory(item, no_such_file));
      is_file && !find(item) ? add_file(item, context) : add_list(item, {});
    }
  }

  bool has(TaxonId taxon) const { return is_named_[taxon]; }

 private:
  /// The name may be in quotes, as in a tree or a spreadsheet.
  std::optional<TaxonId> find(std::string_view name) const {
    name = trim(name);
    if (const auto taxon = taxa_->find(name)) return taxon;
    const bool is_quoted =
        name.size() > 1 && name.front() == name.back() && (name[0] == '"' || name[0] == '\'');
    return is_quoted ? taxa_->find(name.substr(1, name.size() - 2)) : std::nullopt;
  }

  void add_file(const std::string& path, const Context& context) {
    TextSource source(path, context);
    LineReader reader(source);
    for (auto lines = reader.next_batch(); !lines.empty(); lines = reader.next_batch()) {
      for (const auto& [text, line] : lines) {
        if (!trim(text).starts_with('#') || find(text)) add_list(text, {path, line});
      }
    }
  }

  /// A name may itself hold commas, if it stands alone.
  void add_list(std::string_view list, const Location& where) {
    for (const std::string_view name : find(list) ? std::vector{list} : split(list, ",\t")) {
      if (trim(name).empty()) continue;
      const std::optional<TaxonId> taxon = find(name);
      if (!taxon) throw InputError(where, unknown(trim(name), where));
      is_named_[*taxon] = true;
    }
  }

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
