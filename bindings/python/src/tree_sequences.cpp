// tskit keeps the trees along a genome as a table of edges, each with the interval in which it
// holds (Kelleher, Etheridge & McVean 2016). One sweep along the genome gives every tree, in time
// that is linear in their nodes.

#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "bindings.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/io/tree_assembler.hpp"

namespace treeatlas::python {
namespace {

using NodeId = std::int32_t;
constexpr NodeId kNoNode = -1;

/// A column of a tree sequence's tables, which tskit has checked.
template <typename Value>
class Column {
 public:
  explicit Column(const nb::object& array) : array_(nb::cast<Array>(array)) {}

  std::size_t size() const { return array_.size(); }
  Value operator[](std::size_t row) const { return array_.data()[row]; }

 private:
  using Array = nb::ndarray<const Value, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
  Array array_;
};

class GenomeSweep {
 public:
  explicit GenomeSweep(const nb::handle sequence)
      : length_(nb::cast<double>(sequence.attr("sequence_length"))),
        lefts_(sequence.attr("edges_left")),
        rights_(sequence.attr("edges_right")),
        times_(sequence.attr("nodes_time")),
        parents_(sequence.attr("edges_parent")),
        children_(sequence.attr("edges_child")),
        entering_(sequence.attr("indexes_edge_insertion_order")),
        leaving_(sequence.attr("indexes_edge_removal_order")),
        samples_(sequence.attr("samples")()),
        parent_(times_.size(), kNoNode),
        child_count_(times_.size()),
        place_(times_.size(), kNone) {}

  double start() const { return start_; }
  double end() const { return end_; }
  const Column<NodeId>& samples() const { return samples_; }

  /// Moves to the next tree, and says whether there is one.
  bool advance() {
    if (end_ >= length_) return false;
    start_ = std::exchange(end_, length_);
    for (; left_ < leaving_.size() && rights_[leaving_[left_]] == start_; ++left_) {
      parent_[children_[leaving_[left_]]] = kNoNode;
      --child_count_[parents_[leaving_[left_]]];
    }
    for (; entered_ < entering_.size() && lefts_[entering_[entered_]] == start_; ++entered_) {
      const NodeId edge = entering_[entered_];
      parent_[children_[edge]] = parents_[edge];
      ++child_count_[parents_[edge]];
    }
    if (left_ < leaving_.size()) end_ = std::min(end_, rights_[leaving_[left_]]);
    if (entered_ < entering_.size()) end_ = std::min(end_, lefts_[entering_[entered_]]);
    return true;
  }

  /// The samples' ancestry here, where sample i has `labels[i]`. A sample with no edge is missing,
  /// and one with children is a sampled ancestor, which is a leaf on an edge of length 0.
  std::vector<Node> nodes(std::span<const Index> labels) {
    std::vector<Node> nodes;
    nodes.reserve(2 * labels.size());
    for (std::size_t i = 0; i < labels.size(); ++i) {
      const NodeId sample = samples_[i];
      const NodeId above = child_count_[sample] > 0 ? sample : parent_[sample];
      if (above == kNoNode) continue;
      nodes.push_back({kNone, labels[i], times_[above] - times_[sample]});
      hang_last_from(above, nodes);
    }
    for (const NodeId node : placed_) place_[node] = kNone;
    placed_.clear();
    return nodes;
  }

 private:
  /// Adds the ancestors that the `nodes` still lack.
  void hang_last_from(NodeId node, std::vector<Node>& nodes) {
    for (; node != kNoNode && place_[node] == kNone; node = parent_[node]) {
      nodes.back().parent = place_[node] = static_cast<Index>(nodes.size());
      placed_.push_back(node);
      const NodeId above = parent_[node];
      nodes.push_back({.length = above == kNoNode ? kNA : times_[above] - times_[node]});
    }
    if (node != kNoNode) nodes.back().parent = place_[node];
  }

  double length_;
  Column<double> lefts_, rights_, times_;
  Column<NodeId> parents_, children_, entering_, leaving_, samples_;
  double start_ = 0;
  double end_ = 0;
  /// How many edges have entered, and how many have left.
  std::size_t entered_ = 0;
  std::size_t left_ = 0;
  /// These three go by tskit's nodes.
  std::vector<NodeId> parent_;
  std::vector<Index> child_count_;
  std::vector<Index> place_;
  std::vector<NodeId> placed_;
};

/// A fraction gets an exponent, since "12.125" in a table of positions may mean thousands.
std::string position_text(double position) {
  std::string text;
  append_number(text, position);
  return text.contains('.') && !text.contains('e') ? text + "e+00" : text;
}

}  // namespace

TreeSet trees_along_genome(const nb::handle sequence, const std::string& source,
                           const std::string& chromosome) {
  GenomeSweep sweep(sequence);
  TreeAssembler assembler(source);
  std::vector<Index> labels(sweep.samples().size());
  for (std::size_t i = 0; i < labels.size(); ++i)
    labels[i] = assembler.label("n" + std::to_string(sweep.samples()[i]));
  std::vector<TreeInfo> infos;
  for (std::size_t position = 1; sweep.advance(); ++position) {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    std::vector<Node> nodes = sweep.nodes(labels);
    if (nodes.empty()) continue;
    if (const auto roots = std::ranges::count(nodes, kNone, &Node::parent); roots > 1) {
      throw InputError(
          {source},
          describe_tree(position, "") + ", from " + position_text(sweep.start()) + " to " +
              position_text(sweep.end()) + ", has " + counted(roots, "root") +
              "; recapitate the tree sequence, or cut such parts out with its delete_intervals");
    }
    assembler.add({.nodes = std::move(nodes), .rooted = true});
    infos.push_back(
        {.position = position,
         .cells = {chromosome, position_text(sweep.start()), position_text(sweep.end())}});
  }
  const TreeSet plain = std::move(assembler).finish();
  TreeSet placed(std::make_shared<const Taxa>(plain.taxa()),
                 {Run{.trees_read = plain.size(), .columns = {"chromosome", "start", "end"}}});
  for (std::size_t i = 0; i < plain.size(); ++i) placed.add(plain[i], std::move(infos[i]));
  return placed;
}

}  // namespace treeatlas::python
