// ape numbers a tree's leaves from 1 and then its other nodes, and lists each edge as a parent and
// a child. What it has no place for goes in two attributes: "comments", by node number, with the
// edges that they were numbered for; and "origin", the tree's place in its file and run.

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "convert.h"
#include "treeatlas/base/text.hpp"
#include "treeatlas/io/tree_assembler.hpp"

namespace treeatlas::r {
namespace {

SEXP attribute(SEXP object, const char* name) { return Rf_getAttrib(object, Rf_install(name)); }

double number_in(SEXP list, std::string_view name) {
  SEXP value = field(list, name);
  return Rf_isNumeric(value) && XLENGTH(value) == 1 ? Rf_asReal(value) : kNA;
}

std::size_t count_in(SEXP list, std::string_view name) {
  return static_cast<std::size_t>(std::fmin(std::fmax(number_in(list, name), 0), 1e18));
}

std::string text_in(SEXP list, std::string_view name) {
  const std::vector<std::string> texts = texts_of(field(list, name));
  return texts.empty() ? "" : texts.front();
}

class PhyloReader {
 public:
  explicit PhyloReader(const std::string& source) : source_(source), assembler_(source) {}

  void add(SEXP phylo, SEXP shared_labels, std::string name) {
    ++position_;
    parts_ = {.name = std::move(name), .has_plain_names = !Rf_isNull(attribute(phylo, "origin"))};
    SEXP edges = field(phylo, "edge");
    if (!Rf_isMatrix(edges) || !Rf_isNumeric(edges) || Rf_ncols(edges) != 2)
      fail("is not a phylo, which has a matrix of edges; convert it with ape::as.phylo");
    SEXP labels = field(phylo, "tip.label");
    read_labels(Rf_isNull(labels) ? shared_labels : labels);
    read_edges(edges);
    read_lengths(field(phylo, "edge.length"));
    read_notes(field(phylo, "node.label"), &NodeNote::label, labels_.size());
    parts_.nodes.back().length = number_in(phylo, "root.edge");
    if (!std::isnan(parts_.nodes.back().length)) parts_.rooted = true;
    if (!Rf_isNull(field(phylo, "weight"))) parts_.weight = number_in(phylo, "weight");
    SEXP comments = attribute(phylo, "comments");
    if (R_compute_identical(field(comments, "edge"), edges, 0) != 0) {
      read_notes(field(comments, "of_node"), &NodeNote::node_comments, 0);
      read_notes(field(comments, "of_edge"), &NodeNote::edge_comments, 0);
      if (number_in(comments, "unrooted") == 1) parts_.rooted = false;
    }
    assembler_.add(std::move(parts_));
  }

  TreeSet finish() && { return std::move(assembler_).finish(); }

 private:
  [[noreturn]] void fail(const std::string& complaint) const {
    throw InputError({source_}, describe_tree(position_, parts_.name) + " " + complaint);
  }

  /// R keeps one copy of each string, so its address stands for it.
  void read_labels(SEXP labels) {
    if (labels == last_labels_) return;
    last_labels_ = labels;
    if (TYPEOF(labels) != STRSXP) {
      if (!Rf_isVectorAtomic(labels)) fail("has no tip.label; name every leaf");
      labels = converted_.emplace_back(labels);
    }
    labels_.clear();
    for (SEXP label : std::span(STRING_PTR_RO(labels), static_cast<std::size_t>(XLENGTH(labels)))) {
      auto& [string, number] = known_[reinterpret_cast<std::uintptr_t>(label) % known_.size()];
      if (std::exchange(string, label) != label) number = assembler_.label(text_of(label));
      labels_.push_back(number);
    }
  }

  /// Each node takes the place of the edge above it, so children keep their order. The root is
  /// last.
  void read_edges(SEXP matrix) {
    const Rcpp::Shield<SEXP> numbers(Rf_coerceVector(matrix, INTSXP));
    const auto edges = static_cast<Index>(Rf_nrows(matrix));
    const std::span<const int> ends(INTEGER(numbers), 2 * std::size_t{edges});
    const auto is_unknown = [=](int number) { return static_cast<Index>(number) - 1 > edges; };
    if (labels_.size() > edges + 1 || std::ranges::any_of(ends, is_unknown))
      fail("has edges whose numbers do not fit its leaves and nodes; see ape::checkValidPhylo");
    place_.assign(edges + 1, edges);
    for (Index edge = 0; edge < edges; ++edge) {
      if (std::exchange(place_[ends[edges + edge] - 1], edge) != edges)
        fail("has a node with two parents; give a tree, and not a network");
    }
    parts_.nodes.resize(edges + 1);
    for (Index edge = 0; edge < edges; ++edge) parts_.nodes[edge].parent = place_[ends[edge] - 1];
    for (std::size_t leaf = 0; leaf < labels_.size(); ++leaf)
      parts_.nodes[place_[leaf]].taxon = labels_[leaf];
  }

  void read_lengths(SEXP lengths) {
    if (Rf_isNull(lengths)) return;
    const std::size_t edges = parts_.nodes.size() - 1;
    if (!Rf_isNumeric(lengths) || std::cmp_not_equal(XLENGTH(lengths), edges))
      fail("needs one number in edge.length for each of its " + counted(edges, "edge"));
    const Rcpp::Shield<SEXP> numbers(Rf_coerceVector(lengths, REALSXP));
    const double* const values = REAL(numbers);
    for (std::size_t edge = 0; edge < edges; ++edge) parts_.nodes[edge].length = values[edge];
  }

  /// The `values` are for the nodes after the first `skipped`.
  void read_notes(SEXP values, std::string NodeNote::* part, std::size_t skipped) {
    if (Rf_xlength(values) == 0) return;
    if (!Rf_isVectorAtomic(values) || std::cmp_not_equal(XLENGTH(values), place_.size() - skipped))
      fail("has node labels that do not match its nodes; give one for each, or none");
    parts_.notes.resize(place_.size());
    for (std::string& text : texts_of(Rcpp::CharacterVector(values)))
      parts_.notes[place_[skipped++]].*part = std::move(text);
  }

  std::string source_;
  TreeAssembler assembler_;
  std::size_t position_ = 0;
  /// A cache of the labels' numbers, of a prime size.
  std::array<std::pair<SEXP, Index>, 2039> known_{};
  /// Labels that were not strings, kept so that no address is used twice.
  std::vector<Rcpp::CharacterVector> converted_;
  SEXP last_labels_ = nullptr;
  /// Of the tree at hand; the vectors go by ape's numbers, less 1.
  TreeAssembler::Parts parts_;
  std::vector<Index> labels_;
  std::vector<Index> place_;
};

SEXP run_to_r(const Run& run) {
  return Record()
      .add("file", to_r(run.file))
      .add("file_name", to_r(run.file_name))
      .add("name", to_r(run.name))
      .add("format", to_r(run.format))
      .add("sampler", to_r(run.sampler))
      .add("trees_read", Rf_ScalarReal(static_cast<double>(run.trees_read)))
      .add("columns", to_r(run.columns))
      .add("has_semicolons", Rf_ScalarLogical(run.has_semicolons ? 1 : 0))
      .list();
}

Run run_of(SEXP list) {
  return {.file = text_in(list, "file"),
          .file_name = text_in(list, "file_name"),
          .name = text_in(list, "name"),
          .format = text_in(list, "format"),
          .sampler = text_in(list, "sampler"),
          .trees_read = count_in(list, "trees_read"),
          .columns = texts_of(field(list, "columns")),
          .has_semicolons = Rf_asLogical(field(list, "has_semicolons")) == 1};
}

SEXP origin_to_r(const TreeInfo& info, SEXP run) {
  Record origin;
  origin.add("run", run).add("position", Rf_ScalarReal(static_cast<double>(info.position)));
  if (info.state) origin.add("state", Rf_ScalarReal(static_cast<double>(*info.state)));
  if (!info.comments.empty()) origin.add("comments", to_r(info.comments));
  if (!info.cells.empty()) origin.add("cells", to_r(info.cells));
  return origin.list();
}

/// Puts the trees back in their files and runs, if they all have an origin.
TreeSet with_origins(TreeSet trees, SEXP list) {
  std::vector<Run> runs;
  std::vector<TreeInfo> infos;
  std::map<std::string, std::size_t> file_numbers;
  std::map<std::pair<std::string, std::string>, Index> run_numbers;
  for (std::size_t i = 0; i < trees.size(); ++i) {
    SEXP origin = attribute(VECTOR_ELT(list, static_cast<R_xlen_t>(i)), "origin");
    SEXP run = field(origin, "run");
    if (Rf_isNull(run)) return trees;
    const auto [entry, is_new] = run_numbers.try_emplace(
        {text_in(run, "file"), text_in(run, "name")}, static_cast<Index>(runs.size()));
    if (is_new) {
      runs.push_back(run_of(run));
      runs.back().file_number =
          file_numbers.try_emplace(runs.back().file, file_numbers.size()).first->second;
    }
    TreeInfo& info = infos.emplace_back(trees.info(i));
    info.run = entry->second;
    info.position = count_in(origin, "position");
    if (!Rf_isNull(field(origin, "state"))) info.state = count_in(origin, "state");
    info.comments = text_in(origin, "comments");
    info.cells = texts_of(field(origin, "cells"));
    info.cells.resize(runs[info.run].columns.size());
  }
  if (runs.empty()) return trees;
  TreeSet placed(std::make_shared<const Taxa>(trees.taxa()), std::move(runs));
  for (std::size_t i = 0; i < trees.size(); ++i) placed.add(trees[i], std::move(infos[i]));
  return placed;
}

/// Numbers and orders a tree as `ape::read.tree` would its Newick.
class PhyloWriter {
 public:
  explicit PhyloWriter(const Tree& tree)
      : tree_(tree), nodes_(tree.nodes()), preorder_(nodes_.size()), number_(nodes_.size()) {
    std::vector<Index> sizes(nodes_.size(), 1);
    for (Index i = 0; i < tree.root(); ++i) sizes[nodes_[i].parent] += sizes[i];
    // Going backwards, each subtree takes the end of the room that is left in its parent's.
    std::vector<Index> ends(nodes_.size(), sizes.back());
    preorder_.front() = tree.root();
    for (Index i = tree.root(); i-- > 0;) {
      ends[i] = ends[nodes_[i].parent];
      preorder_[ends[nodes_[i].parent] -= sizes[i]] = i;
    }
    int leaves = 0;
    auto others = static_cast<int>(tree.leaf_count());
    for (const Index i : preorder_) number_[i] = nodes_[i].is_leaf() ? ++leaves : ++others;
    // ape hangs a lone leaf from a root.
    if (nodes_.size() > 1) preorder_.erase(preorder_.begin());
  }

  SEXP phylo(SEXP taxa, double weight) const {
    const Rcpp::Shield<SEXP> edge(edges());
    Record fields;
    fields.add("edge", edge);
    std::vector<double> lengths;
    for (const Index i : preorder_) lengths.push_back(nodes_[i].length);
    if (!std::ranges::all_of(lengths, [](double length) { return std::isnan(length); }))
      fields.add("edge.length", to_r(lengths));
    fields.add("Nnode",
               Rf_ScalarInteger(static_cast<int>(lengths.size() + 1 - tree_.leaf_count())));
    if (const auto labels = notes(&NodeNote::label); !labels.empty())
      fields.add("node.label", to_r(std::span(labels).subspan(tree_.leaf_count())));
    fields.add("tip.label", tip_labels(taxa));
    // To ape, a root edge makes a tree rooted.
    const double root_edge = nodes_.size() > 1 ? nodes_.back().length : kNA;
    if (tree_.is_rooted() && (!std::isnan(root_edge) || tree_.root_degree() > 2))
      fields.add("root.edge", Rf_ScalarReal(std::isnan(root_edge) ? 0 : root_edge));
    if (weight != 1) fields.add("weight", Rf_ScalarReal(weight));
    Rcpp::RObject phylo = fields.list("phylo");
    phylo.attr("order") = "cladewise";
    phylo.attr("comments") = Rcpp::RObject(comments(edge));
    return phylo;
  }

 private:
  SEXP edges() const {
    SEXP matrix = Rf_allocMatrix(INTSXP, static_cast<int>(preorder_.size()), 2);
    int* parent = INTEGER(matrix);
    int* child = parent + preorder_.size();
    for (const Index i : preorder_) {
      *parent++ = nodes_.size() > 1 ? number_[nodes_[i].parent] : 2;
      *child++ = number_[i];
    }
    return matrix;
  }

  SEXP tip_labels(SEXP taxa) const {
    SEXP labels = Rf_allocVector(STRSXP, static_cast<R_xlen_t>(tree_.leaf_count()));
    for (const Index i : preorder_) {
      if (nodes_[i].is_leaf())
        SET_STRING_ELT(labels, number_[i] - 1, STRING_ELT(taxa, nodes_[i].taxon));
    }
    return labels;
  }

  /// By number, or none if all are empty.
  std::vector<std::string> notes(std::string NodeNote::* part) const {
    std::vector<std::string> texts;
    for (std::size_t i = 0; i < tree_.notes().size(); ++i) {
      if ((tree_.notes()[i].*part).empty()) continue;
      texts.resize(preorder_.size() + 1);
      texts[number_[i] - 1] = tree_.notes()[i].*part;
    }
    return texts;
  }

  SEXP comments(SEXP edge) const {
    const auto of_node = notes(&NodeNote::node_comments);
    const auto of_edge = notes(&NodeNote::edge_comments);
    const bool only_seems_rooted = !tree_.is_rooted() && tree_.root_degree() == 2;
    if (of_node.empty() && of_edge.empty() && !only_seems_rooted) return R_NilValue;
    return Record()
        .add("edge", edge)
        .add("of_node", to_r(of_node))
        .add("of_edge", to_r(of_edge))
        .add("unrooted", Rf_ScalarLogical(int{only_seems_rooted}))
        .list();
  }

  const Tree& tree_;
  std::span<const Node> nodes_;
  /// The nodes that have an edge above them.
  std::vector<Index> preorder_;
  std::vector<int> number_;
};

}  // namespace

TreeSet trees_of(SEXP list, const std::string& source) {
  PhyloReader reader(source);
  std::vector<std::string> names = texts_of(Rf_getAttrib(list, R_NamesSymbol));
  names.resize(static_cast<std::size_t>(Rf_xlength(list)));
  SEXP shared_labels = attribute(list, "TipLabel");
  R_xlen_t next = 0;
  for (std::string& name : names)
    reader.add(VECTOR_ELT(list, next++), shared_labels, std::move(name));
  return with_origins(std::move(reader).finish(), list);
}

SEXP to_r(const TreeSet& trees) {
  const Rcpp::Shield<SEXP> taxa(to_r(trees.taxa().names()));
  std::vector<Rcpp::RObject> runs;
  for (const Run& run : trees.runs())
    runs.emplace_back(run.file.empty() ? R_NilValue : run_to_r(run));
  Record list;
  for (std::size_t i = 0; i < trees.size(); ++i) {
    const TreeInfo& info = trees.info(i);
    Rcpp::RObject phylo = PhyloWriter(trees[i]).phylo(taxa, info.weight);
    if (!runs[info.run].isNULL())
      phylo.attr("origin") = Rcpp::RObject(origin_to_r(info, runs[info.run]));
    if (trees.size() == 1) return phylo;
    list.add(info.name, phylo);
  }
  return list.list("multiPhylo");
}

}  // namespace treeatlas::r
