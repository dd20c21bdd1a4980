#include "treeatlas/tree/tree_set.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/quoting.hpp"

namespace treeatlas {

TreeSet::TreeSet(std::shared_ptr<const Taxa> taxa, std::vector<Run> runs)
    : Roster(std::move(runs)), taxa_(std::move(taxa)) {}

void TreeSet::add(Tree tree, TreeInfo info) {
  trees_.push_back(std::move(tree));
  Roster::add(std::move(info));
}

void TreeSet::reserve(std::size_t count) {
  trees_.reserve(count);
  Roster::reserve(count);
}

void Roster::add(TreeInfo info) {
  if (info.position == 0) info.position = size() + 1;
  if (info.name.empty()) info.name = std::to_string(info.position);
  infos_.push_back(std::move(info));
}

bool Roster::has_traces() const {
  return std::ranges::any_of(runs_, [](const Run& run) { return !run.sampler.empty(); });
}

std::vector<std::string> Roster::names() const {
  std::vector<std::string> names;
  names.reserve(size());
  for (const TreeInfo& info : infos_) names.push_back(info.name);
  return names;
}

std::size_t Roster::count_in_files(std::size_t files) const {
  return static_cast<std::size_t>(std::ranges::count_if(
      infos_, [&](const TreeInfo& info) { return runs_[info.run].file_number < files; }));
}

TreeSet TreeSet::empty_copy() const {
  TreeSet copy(taxa_, {runs().begin(), runs().end()});
  copy.sample_ = sample_;
  return copy;
}

TreeSet TreeSet::subset(std::span<const Index> indices) const {
  TreeSet chosen = empty_copy();
  chosen.reserve(indices.size());
  for (const Index index : indices) chosen.add(trees_[index], info(index));
  return chosen;
}

std::vector<std::size_t> TreeSet::taxon_counts() const {
  // Internal nodes are counted in a spare last slot, which saves a branch per node.
  std::vector<std::size_t> counts(taxa_->size() + 1);
  for (const Tree& tree : trees_) {
    for (const Node& node : tree.nodes())
      ++counts[std::min<std::size_t>(node.taxon, taxa_->size())];
  }
  counts.pop_back();
  return counts;
}

std::vector<std::vector<Index>> Roster::trees_by_run() const {
  std::vector<std::vector<Index>> of_run(runs_.size());
  for (Index tree = 0; tree < size(); ++tree) of_run[infos_[tree].run].push_back(tree);
  return of_run;
}

bool TreeSet::all_have_same_taxa() const {
  const auto is_complete = [&](const Tree& tree) { return tree.leaf_count() == taxa_->size(); };
  return std::ranges::all_of(trees_, is_complete) ||
         std::ranges::all_of(taxon_counts(), [&](std::size_t n) { return n == 0 || n == size(); });
}

std::string Roster::describe(std::size_t index) const {
  return describe_tree(infos_[index].position, infos_[index].name);
}

Location Roster::origin(std::size_t index) const {
  return {runs_[infos_[index].run].file, infos_[index].line};
}

InputError Roster::error(std::size_t index, const std::string& complaint) const {
  return {origin(index), fmt::format("{} {}", describe(index), complaint)};
}

Index most_leaves(const TreeSet& trees) {
  std::size_t most = 0;
  for (const Tree& tree : trees.trees()) most = std::max(most, tree.leaf_count());
  return static_cast<Index>(most + 1);
}

std::string describe_tree(std::size_t position, std::string_view name) {
  if (name.empty() || name == std::to_string(position)) return fmt::format("tree {}", position);
  return fmt::format("tree {} ({})", position, apart_from_options(name));
}

}  // namespace treeatlas
