#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>
#include <utility>

#include "bindings.hpp"
#include "treeatlas/io/read_trees.hpp"
#include "treeatlas/io/tree_assembler.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas::python {
namespace {

/// A node's children, its name, its length, and the comments of the node and of its edge. All but
/// the first may be None.
using NodeParts = std::tuple<nb::object, nb::object, nb::object, nb::object, nb::object>;

/// `parts_of(node)` gives its `NodeParts`.
void add_tree(TreeAssembler& assembler, nb::object root, const nb::object& parts_of,
              std::optional<bool> rooted, std::string name, double weight, std::string comments) {
  TreeAssembler::Parts tree{
      .rooted = rooted, .name = std::move(name), .weight = weight, .comments = std::move(comments)};
  const auto note = [&](Index node, std::string NodeNote::* field, const nb::handle value) {
    if (value.is_none()) return;
    tree.notes.resize(node + 1);
    tree.notes[node].*field = nb::cast<std::string_view>(nb::str(value));
  };
  std::vector<nb::object> queue{std::move(root)};
  tree.nodes.emplace_back();
  for (Index i = 0; i < queue.size(); ++i) {
    if (i > kMostNodes) throw InputError("a tree has a loop, or too many nodes; rebuild it");
    const auto [children, label, length, of_node, of_edge] =
        nb::cast<NodeParts>(parts_of(queue[i]));
    const std::size_t before = queue.size();
    // A list is gone through without making an iterator.
    const nb::list list =
        nb::isinstance<nb::list>(children) ? nb::borrow<nb::list>(children) : nb::list(children);
    for (const nb::handle child : list) queue.push_back(nb::borrow(child));
    tree.nodes.resize(queue.size(), {.parent = i});
    if (!length.is_none()) tree.nodes[i].length = nb::cast<double>(length);
    if (queue.size() > before) {
      note(i, &NodeNote::label, label);
    } else if (!label.is_none()) {
      tree.nodes[i].taxon = assembler.label(nb::cast<std::string_view>(nb::str(label)));
    }
    note(i, &NodeNote::node_comments, of_node);
    note(i, &NodeNote::edge_comments, of_edge);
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

/// The columns that the trees came with, by heading. A tree whose file lacks one has no text there.
auto own_columns(const TreeSet& trees) {
  std::vector<std::pair<std::string, std::vector<std::string>>> columns;
  for (std::size_t tree = 0; tree < trees.size(); ++tree) {
    const TreeInfo& info = trees.info(tree);
    for (std::size_t i = 0; i < info.cells.size(); ++i) {
      const std::string& heading = trees.runs()[info.run].columns.at(i);
      auto column =
          std::ranges::find_if(columns, [&](const auto& x) { return x.first == heading; });
      if (column == columns.end()) column = columns.emplace(column, heading, trees.size());
      column->second[tree] = info.cells[i];
    }
  }
  return columns;
}

Index checked(const TreeSet& trees, Index tree) {
  if (tree >= trees.size()) throw nb::index_error("there is no such tree");
  return tree;
}

/// With its weight, as in a file.
nb::str newick_of(const TreeSet& trees, Index tree) {
  return to_str(to_newick(trees[checked(trees, tree)], trees.taxa(), trees.info(tree).weight));
}

/// In postorder, each node's parent, name, length and comments. Any may be None.
auto nodes_of(const TreeSet& trees, Index index) {
  const Tree& tree = trees[checked(trees, index)];
  const auto text_or_none = [](const std::string& text) -> nb::object {
    return text.empty() ? nb::none() : nb::object(to_str(text));
  };
  const NodeNote none;
  nb::typed<nb::list, nb::any> rows;
  for (std::size_t i = 0; i < tree.nodes().size(); ++i) {
    const Node& node = tree.nodes()[i];
    const NodeNote& note = tree.notes().empty() ? none : tree.notes()[i];
    rows.append(
        nb::make_tuple(node.parent == kNone ? std::nullopt : std::optional(node.parent),
                       text_or_none(node.is_leaf() ? trees.taxa().name(node.taxon) : note.label),
                       std::isnan(node.length) ? std::nullopt : std::optional(node.length),
                       text_or_none(note.node_comments + note.edge_comments)));
  }
  return rows;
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
      .def("columns", own_columns)
      .def("nodes", nodes_of)
      .def("comments", [](const TreeSet& trees,
                          Index tree) { return to_str(trees.info(checked(trees, tree)).comments); })
      .def("pickled", pickled)
      .def_static("unpickled", unpickled)
      .def_static("along_genome", trees_along_genome)
      .def("subset", [](const TreeSet& trees, const std::vector<Index>& chosen) {
        for (const Index tree : chosen) checked(trees, tree);
        return trees.subset(chosen);
      });
  nb::class_<TreeAssembler>(module, "TreeAssembler")
      .def(nb::init<std::string>())
      .def("add", add_tree, "root"_a, "parts_of"_a, "rooted"_a.none(), "name"_a, "weight"_a,
           "comments"_a)
      .def("finish", [](TreeAssembler& assembler) { return std::move(assembler).finish(); });
}

}  // namespace treeatlas::python
