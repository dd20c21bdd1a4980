#include "held_trees.hpp"

#include <algorithm>
#include <utility>

namespace treeatlas {
namespace {

/// For each taxon of the trees, its number in `taxa`. New ones are numbered as they appear, since
/// that order decides the rounding of sums.
std::vector<TaxonId> intern_all(const TreeSet& trees, Taxa& taxa) {
  std::vector<TaxonId> renamed(trees.taxa().size(), kNone);
  std::size_t unseen = renamed.size();
  for (std::size_t i = 0; i < trees.size() && unseen > 0; ++i) {
    for (const Node& node : trees[i].nodes()) {
      if (!node.is_leaf() || renamed[node.taxon] != kNone) continue;
      const std::string& name = trees.taxa().name(node.taxon);
      // An underscore that the set tells from a space was quoted.
      std::string spaced = name;
      std::ranges::replace(spaced, '_', ' ');
      renamed[node.taxon] = taxa.intern(name, trees.taxa().find(spaced) != node.taxon);
      --unseen;
    }
  }
  return renamed;
}

/// The name without what reading several files adds, and without a mere position.
std::string own_name(const TreeInfo& info, const Run& run) {
  std::string name = info.name;
  if (name.starts_with(run.file_name + ":")) name.erase(0, run.file_name.size() + 1);
  return name == std::to_string(info.position) || name == run.file_name ? "" : name;
}

}  // namespace

bool lacks_start(const TreeSet& trees) {
  for (std::size_t i = 0; i < trees.size(); ++i) {
    if (trees.info(i).position == 1) return false;
  }
  // A later replicate of a file starts further on.
  const std::vector<std::vector<Index>> members = trees.trees_by_run();
  for (std::size_t i = 0; i < members.size(); ++i) {
    const Run& run = trees.runs()[i];
    if (!members[i].empty() && (run.name == run.file_name || members[i].size() < run.trees_read))
      return true;
  }
  return false;
}

TreeFile read_held(const std::string& name, const TreeSet& trees, Taxa& taxa,
                   const TreeSink& sink) {
  if (trees.size() == 0) throw InputError({name}, "no trees found; give one at least");
  const std::vector<TaxonId> renamed = intern_all(trees, taxa);
  const bool is_same = renamed == all_indices(renamed.size());
  const Run& first = trees.runs()[trees.info(0).run];
  const bool is_one_file = std::ranges::all_of(all_indices(trees.size()), [&](Index tree) {
    return trees.runs()[trees.info(tree).run].file_number == first.file_number;
  });
  for (std::size_t i = 0; i < trees.size(); ++i) {
    TreeInfo info = trees.info(i);
    const Run& run = trees.runs()[info.run];
    if (is_one_file) info.name = own_name(info, run);
    if (run.columns != first.columns) info.cells.assign(first.columns.size(), "");
    // The states that are not from a column are read from the names again.
    if (run.sampler != "RevBayes") info.state.reset();
    const std::size_t own_part = is_one_file ? run.file_name.size() + 1 : 0;
    sink(is_same ? trees[i] : relabelled(trees[i], renamed), std::move(info),
         run.name.substr(std::min(own_part, run.name.size())));
  }
  return {name, first.format.empty() ? "memory" : first.format, first.columns, trees.size(),
          first.has_semicolons};
}

}  // namespace treeatlas
