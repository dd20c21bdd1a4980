#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "load/metadata.hpp"
#include "load/tree_keys.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

class TipMap {
 public:
  explicit TipMap(const Sheet& sheet) : roles_(std::make_shared<Taxa>()) {
    const auto tip = find_any_column(
        sheet.columns,
        std::vector<std::string>{"tip", "sample", "sample id", "leaf", "taxon", "label"});
    const auto role = find_column(sheet.columns, "role");
    const auto tree = find_any_column(
        sheet.columns,
        std::vector<std::string>{"tree", "patient", "patient id", "case", "case id", "file"});
    if (!tip || !role) {
      throw InputError(
          {sheet.file},
          "a tip map needs a header with the columns tip and role, and tree if tips' names repeat");
    }
    for (const Sheet::Row& row : sheet.rows) {
      const std::string& name = row.cells[*role];
      if (row.is_missing(*role)) {
        throw InputError({sheet.file, row.line},
                         fmt::format("{} has no role; give it one", excerpt(row.cells[*tip])));
      }
      const auto [spelled, is_new] = role_of_spelling_.try_emplace(identifier_form(name));
      if (is_new) spelled->second = roles_->intern(name, true);
      const std::string key = identifier_form(row.cells[*tip]);
      const std::pair place{tree ? identifier_form(row.cells[*tree]) : "", key};
      if (role_in_tree_.try_emplace(place, spelled->second).first->second != spelled->second) {
        throw InputError({sheet.file, row.line},
                         fmt::format("{} has two roles; keep one, or add a column tree",
                                     excerpt(row.cells[*tip])));
      }
      roles_anywhere_[key].insert(spelled->second);
    }
  }

  std::shared_ptr<const Taxa> roles() const { return roles_; }

  /// By the tree's own row, or else by the tip's only role anywhere; a role's name stands for it.
  std::optional<TaxonId> role_of(std::span<const std::string> tree_keys,
                                 std::string_view tip) const {
    const std::string key = identifier_form(tip);
    for (const std::string& tree : tree_keys) {
      if (const auto found = role_in_tree_.find({identifier_form(tree), key});
          found != role_in_tree_.end())
        return found->second;
    }
    if (const auto found = roles_anywhere_.find(key);
        found != roles_anywhere_.end() && found->second.size() == 1) {
      return *found->second.begin();
    }
    const auto found = role_of_spelling_.find(key);
    return found == role_of_spelling_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  std::shared_ptr<Taxa> roles_;
  std::map<std::string, TaxonId> role_of_spelling_;
  std::map<std::pair<std::string, std::string>, TaxonId> role_in_tree_;
  std::map<std::string, std::set<TaxonId>> roles_anywhere_;
};

TreeSet renamed_by(const TipMap& map, const std::string& path, const TreeSet& trees) {
  TreeSet renamed(map.roles(), {trees.runs().begin(), trees.runs().end()});
  std::vector<TaxonId> role_of_taxon(trees.taxa().size());
  for (std::size_t tree = 0; tree < trees.size(); ++tree) {
    const std::vector<std::string> keys = keys_of(trees, tree);
    std::map<TaxonId, TaxonId> holder;
    for (const TaxonId taxon : trees[tree].taxa()) {
      const std::string& tip = trees.taxa().name(taxon);
      const std::optional<TaxonId> role = map.role_of(keys, tip);
      if (!role)
        throw trees.error(tree,
                          fmt::format("has the tip {}, which has no role for it in {}; add a row",
                                      excerpt(tip), path));
      if (const auto [other, is_new] = holder.try_emplace(*role, taxon); !is_new) {
        throw trees.error(
            tree, fmt::format("has two tips with the role {}: {} and {}; give each its own in {}",
                              excerpt(map.roles()->name(*role)),
                              excerpt(trees.taxa().name(other->second)), excerpt(tip), path));
      }
      role_of_taxon[taxon] = *role;
    }
    renamed.add(relabelled(trees[tree], role_of_taxon), trees.info(tree));
  }
  return renamed;
}

}  // namespace

TreeStream rename_tips(const TreeStream& trees, const std::string& path, const Context& context) {
  const auto map =
      std::make_shared<const TipMap>(read_sheet(path, std::vector<std::string>{"role"}, context));
  return trees.changed([map, path](const TreeSet& batch) { return renamed_by(*map, path, batch); });
}

}  // namespace treeatlas
