#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "bindings.hpp"
#include "treeatlas/io/read_trees.hpp"
#include "treeatlas/io/tree_assembler.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas::python {
namespace {

/// `parts_of(node)` gives its children, its name or None, and its length or None.
void add_tree(TreeAssembler& assembler, nb::object root, const nb::object& parts_of,
              std::optional<bool> rooted, std::string name, double weight) {
  TreeAssembler::Parts tree{.rooted = rooted, .name = std::move(name), .weight = weight};
  std::vector<nb::object> queue{std::move(root)};
  tree.nodes.emplace_back();
  for (Index i = 0; i < queue.size(); ++i) {
    if (i > kMostNodes) throw InputError("a tree has a loop, or too many nodes; rebuild it");
    const auto parts = nb::cast<nb::tuple>(parts_of(queue[i]));
    const std::size_t before = queue.size();
    for (const nb::handle child : parts[0]) queue.push_back(nb::borrow(child));
    tree.nodes.resize(queue.size(), {.parent = i});
    if (!parts[2].is_none()) tree.nodes[i].length = nb::cast<double>(parts[2]);
    if (parts[1].is_none()) continue;
    const nb::handle given = parts[1];
    const nb::str text(given);
    const auto label = nb::cast<std::string_view>(text);
    if (queue.size() == before) {
      tree.nodes[i].taxon = assembler.label(label);
    } else {
      tree.notes.resize(i + 1);
      tree.notes[i].label = label;
    }
  }
  if (!tree.notes.empty()) tree.notes.resize(tree.nodes.size());
  assembler.add(std::move(tree));
}

std::vector<std::string> taxa_present(const TreeSet& trees) {
  std::vector<std::string> names;
  const std::vector<std::size_t> counts = trees.taxon_counts();
  for (TaxonId taxon = 0; taxon < counts.size(); ++taxon) {
    if (counts[taxon] > 0) names.push_back(trees.taxa().name(taxon));
  }
  return names;
}

Index checked(const TreeSet& trees, Index tree) {
  if (tree >= trees.size()) throw nb::index_error("there is no such tree");
  return tree;
}

/// With its weight, as in a file.
nb::str newick_of(const TreeSet& trees, Index tree) {
  return to_str(to_newick(trees[checked(trees, tree)], trees.taxa(), trees.info(tree).weight));
}

/// With no comment or flag.
nb::str plain_newick_of(const TreeSet& trees, Index index) {
  const Tree& tree = trees[checked(trees, index)];
  std::vector<NodeNote> labels;
  for (const NodeNote& note : tree.notes()) labels.push_back({note.label});
  return to_str(to_newick(
      {{tree.nodes().begin(), tree.nodes().end()}, tree.root_degree() == 2, std::move(labels)},
      trees.taxa()));
}

}  // namespace

void bind_trees(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<TreeSet>(module, "TreeSet")
      .def("__len__", &TreeSet::size)
      .def("names", [](const TreeSet& trees) { return to_strs(trees.names()); })
      .def("taxa", taxa_present)
      .def("weight",
           [](const TreeSet& trees, Index tree) { return trees.info(checked(trees, tree)).weight; })
      .def("is_rooted",
           [](const TreeSet& trees, Index tree) { return trees[checked(trees, tree)].is_rooted(); })
      .def("newick", newick_of)
      .def("plain_newick", plain_newick_of)
      .def("subset", [](const TreeSet& trees, const std::vector<Index>& chosen) {
        for (const Index tree : chosen) checked(trees, tree);
        return trees.subset(chosen);
      });
  nb::class_<TreeAssembler>(module, "TreeAssembler")
      .def(nb::init<std::string>())
      .def("add", add_tree, "root"_a, "parts_of"_a, "rooted"_a.none(), "name"_a, "weight"_a)
      .def("finish", [](TreeAssembler& assembler) { return std::move(assembler).finish(); });
}

}  // namespace treeatlas::python
