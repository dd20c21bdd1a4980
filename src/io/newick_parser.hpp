#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/label_table.hpp"
#include "io/limits.hpp"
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

/// Parses Newick trees one after another, and collects their labels. An inner node whose label may
/// be a taxon gets a stand-in leaf, as inner_names.hpp explains.
class NewickParser {
 public:
  NewickParser(bool keep_notes, bool inner_taxa)
      : keep_notes_(keep_notes), inner_taxa_(inner_taxa) {}

  /// `text` is one tree without its semicolon, and must outlive the parser. `comments` are those
  /// that the file put before it. Throws `SyntaxError`.
  ParsedTree parse(std::string_view text, std::string_view comments);

  /// The distinct labels, in order of first appearance.
  const std::vector<Label>& labels() const { return labels_.labels(); }

 private:
  void parse_any();
  void read_flags(std::string_view comments);
  void read_leaf();
  void refuse_decimal_comma(std::string_view label) const;
  void close_clade();
  void read_edge();
  void read_length(std::string* comments);
  void read_mapped_length(std::string* comments);
  void read_tags(std::string* comments);
  void skip_with_tags(std::string* comments) {
    if (at_ == end_ || *at_ == ':' || *at_ == ',' || *at_ == ')') return;
    read_tags(comments);
  }
  std::string_view read_label(Label::Place place);
  void read_marked_label(const char* start, Label::Place place);
  bool starts_tag(const char* start, Label::Place place);
  void refuse_network(std::string_view label, Label::Place place);
  void add_stand_in(std::string_view label, bool has_one_child);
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
  void add_node(Index label);
  [[noreturn]] void fail(const std::string& message) const;
  [[noreturn]] void fail_unexpected(std::string_view expected) const;

  bool keep_notes_;
  bool inner_taxa_;
  /// Trees of one file are written alike, so after one that is not plain the rest are not tried.
  bool may_be_plain_ = !inner_taxa_;
  LabelTable labels_;

  const char* begin_ = nullptr;
  const char* at_ = nullptr;
  const char* end_ = nullptr;
  ParsedTree tree_;
  std::vector<Node> nodes_;
  std::vector<NodeNote> notes_;
  std::size_t leaves_ = 0;
  /// Whether the first leaf is named by a number.
  bool starts_with_number_ = false;
  /// Whether the tree has a tag that cannot be part of a name, once that has been asked.
  std::optional<bool> has_free_tag_;
  /// The tree's labels that hold a '#', and where each was first.
  boost::unordered_flat_map<std::string_view, Label::Place> marked_labels_;
  /// Finished nodes that wait for their parent, and where each open clade's start among them.
  std::vector<Index> orphans_;
  std::vector<std::size_t> open_;
};

}  // namespace treeatlas
