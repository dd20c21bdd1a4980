#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "limits.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas {

/// What is wrong with a tree's text, and where in it.
struct SyntaxError : std::runtime_error {
  SyntaxError(const char* where, const std::string& message, bool ran_out)
      : std::runtime_error(message), where(where), ran_out(ran_out) {}

  const char* where;
  /// The text was right as far as it went.
  bool ran_out;
};

/// A tree as written. Its `Node::taxon`s are positions in the parser's `labels()`.
struct ParsedTree {
  std::vector<Node> nodes;
  std::vector<NodeNote> notes;
  /// From a [&R] or [&U] flag.
  std::optional<bool> rooted;
  double weight = 1;
  /// Those before the tree that are neither of the above.
  std::string comments;
};

/// PHYLIP writes a tree's weight as the comment on a bare root, as in "(a,b,c)[0.5];".
std::optional<double> phylip_weight(std::string_view comments);

/// Whether a label says what the node is, as "Root" and "Node1" do, and not who was sampled.
bool names_root(std::string_view label);

/// Parses Newick trees one after another, and collects their leaf labels.
class NewickParser {
 public:
  /// With `digits_are_taxa`, a number on a one-child node is a sampled ancestor and not a support.
  NewickParser(bool keep_notes, bool digits_are_taxa)
      : keep_notes_(keep_notes), digits_are_taxa_(digits_are_taxa) {}

  /// `text` is one tree without its semicolon, and must outlive the parser. `comments` are those
  /// that the file put before it. Throws `SyntaxError`.
  ParsedTree parse(std::string_view text, std::string_view comments);

  /// The distinct leaf labels as written, quotes included, in order of first appearance.
  const std::vector<std::string_view>& labels() const { return labels_; }

 private:
  void read_flags(std::string_view comments);
  void read_leaf();
  void refuse_decimal_comma(std::string_view label) const;
  void close_clade();
  void read_edge();
  std::string_view read_label();
  std::string_view within_limit(std::string_view label) const {
    if (label.size() > kMostLabelBytes) refuse_if_long(label);
    return label;
  }
  void refuse_if_long(std::string_view label) const;
  void skip(std::string* comments) {
    if (at_ != end_ && (*at_ == '[' || static_cast<unsigned char>(*at_) <= ' '))
      skip_some(comments);
  }
  void skip_some(std::string* comments);
  bool next_is(char c) const { return at_ != end_ && *at_ == c; }
  Index label_number(std::string_view label);
  void add_node(Index label);
  bool names_ancestor(std::string_view label) const;
  [[noreturn]] void fail(const std::string& message) const;
  [[noreturn]] void fail_unexpected(std::string_view expected) const;

  bool keep_notes_;
  bool digits_are_taxa_;
  boost::unordered_flat_map<std::string_view, Index> label_numbers_;
  std::vector<std::string_view> labels_;

  const char* begin_ = nullptr;
  const char* at_ = nullptr;
  const char* end_ = nullptr;
  ParsedTree tree_;
  std::vector<Node> nodes_;
  std::vector<NodeNote> notes_;
  std::size_t leaves_ = 0;
  /// Whether the first leaf is named by a number.
  bool starts_with_number_ = false;
  /// Finished nodes that wait for their parent, and where each open clade's start among them.
  std::vector<Index> orphans_;
  std::vector<std::size_t> open_;
};

}  // namespace treeatlas
