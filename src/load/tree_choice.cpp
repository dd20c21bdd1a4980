#include "load/tree_choice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <utility>
#include <vector>

#include "load/name_list.hpp"
#include "load/tree_keys.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// The places in a stream of the trees that go by each name.
class TreesByName {
 public:
  explicit TreesByName(const TreeStream& trees) {
    trees.for_each([&](const TreeSet& batch) {
      if (size_ == 0) first_name_ = batch.info(0).name;
      for (std::size_t i = 0; i < batch.size(); ++i, ++size_) {
        const std::vector<std::string> keys = keys_of(batch, i);
        by_own_name_[keys.front()].push_back(size_);
        for (const std::string& key : keys) by_any_name_[identifier_form(key)].push_back(size_);
      }
    });
  }

  std::size_t size() const { return size_; }
  const std::string& first_name() const { return first_name_; }

  /// Those with just this name, or else those that a table could mean by it.
  std::span<const Index> find(std::string_view name) const {
    if (const auto own = by_own_name_.find(std::string(name)); own != by_own_name_.end())
      return own->second;
    const auto any = by_any_name_.find(identifier_form(name));
    return any == by_any_name_.end() ? std::span<const Index>() : any->second;
  }

 private:
  Index size_ = 0;
  std::string first_name_;
  std::unordered_map<std::string, std::vector<Index>> by_own_name_;
  std::unordered_map<std::string, std::vector<Index>> by_any_name_;
};

std::size_t count_left_out(const std::vector<bool>& stays) {
  return static_cast<std::size_t>(std::count(stays.begin(), stays.end(), false));
}

}  // namespace

TreeStream without_named_trees(const TreeStream& trees, std::span<const std::string> items,
                               const Context& context) {
  if (items.empty()) return trees;
  const TreesByName by_name(trees);
  std::vector<bool> stays(by_name.size(), true);
  const auto is_known = [&](std::string_view name) { return !by_name.find(name).empty(); };
  for (const auto& [name, where] : read_name_list(items, is_known, context)) {
    if (!is_known(name)) {
      throw InputError(
          where,
          fmt::format("--drop-trees names {}, which is none of the trees kept{}; their names "
                      "are like {}",
                      excerpt(name), where.file.empty() ? " and is not a file" : "",
                      excerpt(by_name.first_name())));
    }
    for (const Index tree : by_name.find(name)) stays[tree] = false;
  }
  const std::size_t left_out = count_left_out(stays);
  if (left_out == stays.size()) throw InputError("--drop-trees names every tree; name fewer");
  context.notice(fmt::format("left out {} of the {}, as --drop-trees asks", left_out,
                             counted(stays.size(), "tree")));
  return trees.subset(std::move(stays));
}

TreeStream with_enough_taxa(const TreeStream& trees, std::size_t fewest, const Context& context) {
  if (fewest == 0) return trees;
  std::vector<bool> stays;
  std::size_t most = 0;
  trees.for_each([&](const TreeSet& batch) {
    for (const Tree& tree : batch.trees()) {
      // Several tips may stand for one species.
      std::vector<TaxonId> taxa = tree.taxa();
      taxa.erase(std::ranges::unique(taxa).begin(), taxa.end());
      stays.push_back(taxa.size() >= fewest);
      most = std::max(most, taxa.size());
    }
  });
  if (most < fewest) {
    throw InputError(fmt::format("no tree has {} taxa, since the largest has {}; lower --min-taxa",
                                 fewest, most));
  }
  const std::size_t left_out = count_left_out(stays);
  context.notice(fmt::format("left out {} of the {}, for having fewer than {}", left_out,
                             counted(stays.size(), "tree"), counted(fewest, "taxon", "taxa")));
  return left_out > 0 ? trees.subset(std::move(stays)) : trees;
}

}  // namespace treeatlas
