#pragma once

// A tree is an array of nodes in postorder: every subtree is a run of nodes that ends with its
// top, and the root comes last. One forward loop therefore works upwards and one backward loop
// downwards, and nothing recurses. A node has no children (a leaf) or at least two.

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "treeatlas/base/matrix.hpp"
#include "treeatlas/tree/taxa.hpp"

namespace treeatlas {

struct Node {
  /// `kNone` at the root.
  Index parent = kNone;
  /// `kNone` unless this is a leaf.
  TaxonId taxon = kNone;
  /// Of the edge above, or `kNA`. The root's is kept for writing, and enters no result.
  double length = kNA;

  bool is_leaf() const { return taxon != kNone; }
};

/// What a file says of a node and the edge above it, besides the taxon and the length.
struct NodeNote {
  /// An internal node's name or support value.
  std::string label;
  /// Comments before and after the colon, as written, brackets included.
  std::string node_comments;
  std::string edge_comments;
};

/// Holds the nodes of some trees in a file that is mapped into memory, for sets that are too large
/// to keep there. It is told of each use, so that it can give up the memory of those not in use.
class NodeStorage {
 public:
  NodeStorage() = default;
  NodeStorage(const NodeStorage&) = delete;
  NodeStorage& operator=(const NodeStorage&) = delete;
  virtual ~NodeStorage() = default;

  /// Thread-safe.
  virtual void note_use() const noexcept = 0;
};

/// Immutable, so copies share their nodes and cost nothing.
class Tree {
 public:
  /// `nodes` are in postorder. Nodes with one child are removed, adding up lengths, and so are
  /// internal nodes with no leaf below. `notes` is empty or has one entry for each node.
  Tree(std::vector<Node> nodes, bool rooted, std::vector<NodeNote> notes = {});

  std::span<const Node> nodes() const {
    if (data_->block) [[unlikely]]
      data_->block->note_use();
    return data_->nodes;
  }
  std::span<const NodeNote> notes() const { return data_->notes; }
  Index root() const { return static_cast<Index>(data_->nodes.size() - 1); }
  std::size_t leaf_count() const { return data_->leaf_count; }
  std::size_t root_degree() const { return data_->root_degree; }
  bool is_rooted() const { return rooted_; }

  /// The same nodes, declared rooted or not.
  Tree with_rooting(bool rooted) const;
  /// The same tree, whose nodes are read from a `copy` of them that lasts as long as the `block`.
  Tree kept_in(std::shared_ptr<const NodeStorage> block, std::span<const Node> copy) const;
  /// Whether every edge has a length.
  bool has_branch_lengths() const;
  /// Whether a node has over three edges, counting one above the root if `as_rooted`.
  bool has_polytomy(bool as_rooted) const;
  /// The leaves' taxa, in increasing order.
  std::vector<TaxonId> taxa() const;

 private:
  struct Data {
    /// They are in `own_nodes`, unless there is a `block`.
    std::span<const Node> nodes;
    std::shared_ptr<const NodeStorage> block;
    std::size_t leaf_count = 0;
    std::size_t root_degree = 0;
    std::vector<Node> own_nodes;
    std::vector<NodeNote> notes;
  };

  std::shared_ptr<const Data> data_;
  bool rooted_;
};

/// Builds a tree from nodes in any order; children keep their relative order.
Tree tree_from_parents(std::span<const Node> nodes, bool rooted,
                       std::span<const NodeNote> notes = {});

/// The tree of these postorder `nodes` without the edges above the internal ones for which `goes`
/// is set. Their children move up, and their lengths are dropped.
Tree contract_edges(std::vector<Node> nodes, const std::vector<bool>& goes, bool rooted,
                    std::vector<NodeNote> notes = {});

/// The tree with each taxon t replaced by `renamed[t]`; leaves renamed to `kNone` are pruned.
Tree relabelled(const Tree& tree, std::span<const TaxonId> renamed);

/// The number of leaves below each node.
std::vector<Index> clade_sizes(const Tree& tree);

/// One key and its value in a node's comment.
struct Annotation {
  std::string_view key;
  /// As written, with any quotes or braces.
  std::string_view value;
};

/// Appends the annotations of comments such as [&rate=0.5,range={1,2}] and [&&NHX:S=human:B=95].
void read_annotations(std::string_view comments, std::vector<Annotation>& out);

/// Builds a comment such as [&rate=0.5,range={1,2}]. Readers share no way to escape the marks that
/// would break it, so in keys and texts those become underscores.
class AnnotationWriter {
 public:
  void number(std::string_view key, double value);
  void numbers(std::string_view key, std::span<const double> values);
  void text(std::string_view key, std::string_view value);
  /// Empty if nothing was added.
  std::string comment() const { return text_.empty() ? text_ : text_ + ']'; }

 private:
  void start(std::string_view key);
  void append_safely(std::string_view words);

  std::string text_;
};

}  // namespace treeatlas
