#include "io/held_trees.hpp"

#include <algorithm>
#include <utility>

#include "io/lexer.hpp"
#include "io/limits.hpp"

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

/// Adds a stand-in for each inner label that may be a taxon, and says whether there was one.
bool add_stand_ins(UnmergedTree& tree, InnerNames& names) {
  const std::size_t count = tree.nodes.size();
  std::vector<Index> children(count);
  std::vector<Index> last_child(count);
  for (Index i = 0; i < count; ++i) {
    const Index parent = tree.nodes[i].parent;
    if (parent == kNone) continue;
    ++children[parent];
    last_child[parent] = i;
  }
  for (Index i = 0; i < count; ++i) {
    const NodeNote& note = tree.notes[i];
    // ape leaves a name in its Newick quotes.
    const bool is_quoted = note.label.starts_with('\'') && note.label.ends_with('\'');
    const std::string name = is_quoted ? unquote(note.label) : note.label;
    if (children[i] == 0 || !may_name_taxon(name, children[i] == 1, names.takes_all()) ||
        fault_in_name(name))
      continue;
    const bool is_ancestor = marks_ancestor(note.node_comments + note.edge_comments);
    tree.nodes.push_back(
        {i, names.stand_in(name, {is_ancestor}), stand_in_length(tree.nodes[last_child[i]])});
  }
  tree.notes.resize(tree.nodes.size());
  return tree.nodes.size() > count;
}

/// The tree on the `renamed` taxa and with stand-ins, if it needs any.
std::optional<Tree> with_stand_ins(const Tree& tree, const UnmergedTree* unmerged,
                                   std::span<const TaxonId> renamed, InnerNames& names) {
  const auto is_named = [&](const NodeNote& note) {
    return may_name_taxon(note.label, false, names.takes_all());
  };
  if (unmerged == nullptr && std::ranges::none_of(tree.notes(), is_named)) return std::nullopt;
  UnmergedTree whole = unmerged != nullptr
                           ? *unmerged
                           : UnmergedTree{{tree.nodes().begin(), tree.nodes().end()},
                                          {tree.notes().begin(), tree.notes().end()}};
  for (Node& node : whole.nodes) {
    if (node.is_leaf()) node.taxon = renamed[node.taxon];
  }
  if (!add_stand_ins(whole, names)) return std::nullopt;
  return tree_from_parents(whole.nodes, tree.is_rooted(), whole.notes);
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

TreeFile read_held(const std::string& name, const TreeSet& trees, Naming& naming,
                   const TreeSink& sink) {
  if (trees.size() == 0) throw InputError({name}, "no trees found; give one at least");
  const std::vector<TaxonId> renamed = intern_all(trees, *naming.taxa);
  const bool is_same = renamed == all_indices(renamed.size());
  const Run& first = trees.runs()[trees.info(0).run];
  // Only the trees of another program have no format, and nobody has yet judged their names.
  for (TaxonId taxon = 0; first.format.empty() && taxon < renamed.size(); ++taxon) {
    if (renamed[taxon] != kNone) naming.tags.consider(renamed[taxon], trees.taxa().name(taxon));
  }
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
    const std::shared_ptr<const UnmergedTree> unmerged = std::exchange(info.unmerged, nullptr);
    std::optional<Tree> tree = with_stand_ins(trees[i], unmerged.get(), renamed, naming.inner);
    if (!tree) tree = is_same ? trees[i] : relabelled(trees[i], renamed);
    sink(std::move(*tree), std::move(info), run.name.substr(std::min(own_part, run.name.size())));
  }
  return {name, first.format.empty() ? "memory" : first.format, first.columns, trees.size(),
          first.has_semicolons};
}

}  // namespace treeatlas
