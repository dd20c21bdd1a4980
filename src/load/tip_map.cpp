#include "load/tip_map.hpp"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <boost/regex.hpp>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <utility>

#include "load/tip_rows.hpp"
#include "load/tree_keys.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// The new name of each tip of some trees.
struct TipNames {
  Taxa names;
  /// For each tip, or `kNone` if it has no name, or has different ones in different trees.
  std::vector<TaxonId> of_tip;
  /// The names that tips have in particular trees, by the tree's key.
  std::map<std::string, std::map<TaxonId, TaxonId>> in_tree;
  /// The end of the message about a tip with no name.
  std::string if_nameless;

  /// Sets the entry of each tip of the `tree`, from its own rows before any others.
  void look_up(const TreeSet& trees, std::size_t tree, std::vector<TaxonId>& name_of) const {
    std::vector<const std::map<TaxonId, TaxonId>*> own_rows;
    for (const std::string& key :
         in_tree.empty() ? std::vector<std::string>() : keys_of(trees, tree)) {
      if (const auto found = in_tree.find(identifier_form(key)); found != in_tree.end())
        own_rows.push_back(&found->second);
    }
    for (const Node& node : trees[tree].nodes()) {
      if (!node.is_leaf()) continue;
      const auto own = std::ranges::find_if(
          own_rows, [&](const auto* rows) { return rows->contains(node.taxon); });
      name_of[node.taxon] = own == own_rows.end() ? of_tip[node.taxon] : (*own)->at(node.taxon);
      if (name_of[node.taxon] != kNone) continue;
      throw trees.error(tree, fmt::format("has the tip {}, {}",
                                          excerpt(trees.taxa().name(node.taxon)), if_nameless));
    }
  }
};

/// A tip that is in no row may still be a new name already.
TipNames names_by_map(const Taxa& tips, const std::string& path, const Context& context) {
  TipNames result{.if_nameless = fmt::format("which has no role for it in {}; add a row", path)};
  std::map<std::string, TaxonId> name_of_spelling;
  // For each spelling of a tip, its name in each tree.
  std::map<std::string, std::map<std::string, TaxonId>> rows_of_tip;
  for (const TipRow& row : read_tip_rows(path, context)) {
    const auto [spelled, is_new] = name_of_spelling.try_emplace(identifier_form(row.name));
    if (is_new) spelled->second = result.names.intern(composed(row.name), true);
    auto& own = rows_of_tip[identifier_form(row.tip)];
    if (own.try_emplace(identifier_form(row.tree), spelled->second).first->second ==
        spelled->second)
      continue;
    throw InputError(row.where, fmt::format("{} has two roles; keep one, or add a column tree; "
                                            "without a header, the tips must come first",
                                            excerpt(row.tip)));
  }
  for (TaxonId tip = 0; tip < tips.size(); ++tip) {
    const std::string key = identifier_form(tips.name(tip));
    const std::map<std::string, TaxonId>& own = rows_of_tip[key];
    const auto is_as_first = [&](const auto& row) { return row.second == own.begin()->second; };
    if (!own.empty() && std::ranges::all_of(own, is_as_first)) {
      result.of_tip.push_back(own.begin()->second);
      continue;
    }
    for (const auto& [tree, name] : own) result.in_tree[tree][tip] = name;
    const auto named = name_of_spelling.find(key);
    result.of_tip.push_back(named == name_of_spelling.end() ? kNone : named->second);
  }
  return result;
}

TipNames names_by_pattern(const Taxa& tips, const std::string& pattern) {
  constexpr std::string_view kExample = "'^[^_]+' takes what comes before the first underscore";
  TipNames result{.if_nameless =
                      fmt::format("in which --tip-pattern {} finds no name; for example, {}",
                                  excerpt(pattern), kExample)};
  try {
    const boost::regex expression(pattern);
    for (const std::string& tip : tips.names()) {
      boost::smatch match;
      const std::string name = boost::regex_search(tip, match, expression)
                                   ? match.str(expression.mark_count() > 0 ? 1 : 0)
                                   : "";
      if (!utf8::is_valid(name)) {
        throw InputError(
            fmt::format("--tip-pattern cuts a letter of {} in two; match up to a "
                        "separator, not by a number of letters",
                        excerpt(tip)));
      }
      result.of_tip.push_back(name.empty() ? kNone : result.names.intern(name));
    }
  } catch (const InputError&) {
    throw;
  } catch (const std::runtime_error&) {
    throw InputError(fmt::format(
        "--tip-pattern {} is not a regular expression, or is too involved; for example, {}",
        excerpt(pattern), kExample));
  }
  return result;
}

/// Checks every tree, and says for each name whether a tip has it.
std::vector<bool> names_in_use(const TreeStream& trees, const TipNames& names, bool several_tips) {
  std::vector<bool> is_used(names.names.size());
  std::vector<TaxonId> name_of(names.of_tip.size());
  std::vector<TaxonId> holder(is_used.size(), kNone);
  trees.for_each([&](const TreeSet& batch) {
    for (std::size_t tree = 0; tree < batch.size(); ++tree) {
      names.look_up(batch, tree, name_of);
      const std::vector<TaxonId> tips = batch[tree].taxa();
      for (const TaxonId tip : tips) {
        is_used[name_of[tip]] = true;
        const TaxonId other = std::exchange(holder[name_of[tip]], tip);
        if (other == kNone || several_tips) continue;
        throw batch.error(
            tree, fmt::format("has two tips for {}: {} and {}; give each its own name, or use "
                              "weights, support, explore or summarize --method quartet, which take "
                              "several tips for a species",
                              excerpt(names.names.name(name_of[tip])),
                              excerpt(batch.taxa().name(other)), excerpt(batch.taxa().name(tip))));
      }
      for (const TaxonId tip : tips) holder[name_of[tip]] = kNone;
    }
  });
  return is_used;
}

/// Drops the names that are not in use, so that no analysis takes them for missing taxa.
void keep_names(TipNames& names, const std::vector<bool>& is_used) {
  const Taxa all = std::exchange(names.names, {});
  std::vector<TaxonId> moved_to(all.size(), kNone);
  for (TaxonId name = 0; name < all.size(); ++name) {
    if (is_used[name]) moved_to[name] = names.names.intern(all.name(name));
  }
  for (TaxonId& name : names.of_tip) name = name == kNone ? kNone : moved_to[name];
  for (auto& [tree, rows] : names.in_tree) {
    for (auto& [tip, name] : rows) name = moved_to[name];
  }
}

}  // namespace

TreeStream rename_tips(const TreeStream& trees, const TipNaming& naming, const Context& context) {
  if (!naming.map.empty() && !naming.pattern.empty())
    throw InputError("give --tip-map or --tip-pattern, not both");
  std::shared_ptr<TipNames> names;
  trees.for_each([&](const TreeSet& batch) {
    if (names) return;
    names = std::make_shared<TipNames>(naming.map.empty()
                                           ? names_by_pattern(batch.taxa(), naming.pattern)
                                           : names_by_map(batch.taxa(), naming.map, context));
  });
  keep_names(*names, names_in_use(trees, *names, naming.several_tips));
  return trees.changed([names](const TreeSet& batch) {
    TreeSet renamed({names, &names->names}, {batch.runs().begin(), batch.runs().end()});
    std::vector<TaxonId> name_of(batch.taxa().size());
    for (std::size_t tree = 0; tree < batch.size(); ++tree) {
      names->look_up(batch, tree, name_of);
      renamed.add(relabelled(batch[tree], name_of), batch.info(tree));
    }
    return renamed;
  });
}

}  // namespace treeatlas
