#include "io/newick_parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "base/plain_decimal.hpp"
#include "io/inner_names.hpp"
#include "io/label_tags.hpp"
#include "io/lexer.hpp"
#include "io/limits.hpp"
#include "io/plain_newick.hpp"
#include "io/tags.hpp"

namespace treeatlas {
namespace {

/// Spaces do not end a label: people type "Homo sapiens" without quotes.
constexpr ByteSet kEndsLabel("(),:;[]\t\r\n\v\f");
/// The same, and the marks that may start a tag.
constexpr ByteSet kEndsPlainLabel("(),:;[]\t\r\n\v\f{#$");

/// "0.375" or "3/8".
std::optional<double> parse_weight(std::string_view text) {
  const std::size_t slash = text.find('/');
  const auto top = parse_number(trim(text.substr(0, slash)));
  const auto bottom =
      slash == std::string_view::npos ? 1 : parse_number(trim(text.substr(slash + 1)));
  if (!top || !bottom || *top < 0 || *bottom <= 0 || std::isinf(*top / *bottom))
    return std::nullopt;
  return *top / *bottom;
}

bool is_blank(const NodeNote& note) {
  return note.label.empty() && note.node_comments.empty() && note.edge_comments.empty();
}

}  // namespace

std::optional<double> phylip_weight(std::string_view comments) {
  return comments.empty() ? std::nullopt : parse_weight(comments.substr(1, comments.size() - 2));
}

ParsedTree NewickParser::parse(std::string_view text, std::string_view comments) {
  begin_ = at_ = text.data();
  end_ = text.data() + text.size();
  tree_ = {};
  notes_.clear();
  std::string leading(comments);
  skip(&leading);
  read_flags(leading);
  may_be_plain_ = may_be_plain_ && parse_plain_newick({at_, end_}, keep_notes_, labels_, nodes_);
  if (!may_be_plain_) parse_any();
  tree_.nodes = nodes_;
  // Empty notes would take six times the memory of the nodes.
  if (!std::ranges::all_of(notes_, is_blank))
    tree_.notes.assign(std::make_move_iterator(notes_.begin()),
                       std::make_move_iterator(notes_.end()));
  return std::move(tree_);
}

void NewickParser::parse_any() {
  nodes_.clear();
  orphans_.clear();
  open_.clear();
  leaves_ = 0;
  has_free_tag_.reset();
  if (!marked_labels_.empty()) marked_labels_ = {};
  while (true) {
    for (skip(nullptr); next_is('('); skip(nullptr)) {
      if (open_.size() == kMostNodes) fail(fmt::format("is nested over {} deep", kMostNodes));
      open_.push_back(orphans_.size());
      ++at_;
    }
    read_leaf();
    while (next_is(')') && !open_.empty()) close_clade();
    if (open_.empty()) break;
    if (!next_is(',')) fail_unexpected("',' or ')'");
    ++at_;
  }
  if (next_is(')') || next_is(',')) {
    fail(fmt::format("has a '{}' outside its parentheses; add the missing '('", *at_));
  }
  if (at_ != end_) fail_unexpected("';'");
}

void NewickParser::read_flags(std::string_view comments) {
  while (!comments.empty()) {
    const std::string_view comment = comments.substr(0, comment_length(comments));
    comments.remove_prefix(comment.size());
    const std::string flag = lower_case(trim(comment.substr(1, comment.size() - 2)));
    if (flag == "&r" || flag == "&u") {
      tree_.rooted = flag == "&r";
    } else if (flag.size() > 2 && flag.starts_with("&w") &&
               (is_space(flag[2]) || is_digit(flag[2]))) {
      const auto weight = parse_weight(std::string_view(flag).substr(2));
      if (!weight) {
        fail(fmt::format("has the weight {}; write one such as [&W 0.5] or [&W 1/2]",
                         excerpt(comment)));
      }
      tree_.weight = *weight;
    } else {
      tree_.comments += comment;
    }
  }
}

void NewickParser::skip_some(std::string* comments) {
  while (at_ != end_ && (is_space(*at_) || *at_ == '[')) {
    const std::size_t length = *at_ == '[' ? comment_length({at_, end_}) : 1;
    if (length == std::string_view::npos) {
      throw SyntaxError(at_, "has a '[' that is never closed; add the missing ']'", true);
    }
    if (comments != nullptr && *at_ == '[') comments->append(at_, length);
    at_ += length;
  }
}

std::string_view NewickParser::read_label(Label::Place place) {
  const char* const start = at_;
  if (at_ != end_ && is_quote(*at_)) {
    const std::size_t length = quoted_length({at_, end_});
    if (length == std::string_view::npos) {
      throw SyntaxError(at_, "has a quote that is never closed; add the missing quote", true);
    }
    at_ += length;
    return within_limit({start, length});
  }
  at_ += kEndsPlainLabel.before({start, end_}).size();
  if (at_ != end_ && !kEndsLabel.has(*at_)) read_marked_label(start, place);
  std::string_view label(start, at_);
  while (label.ends_with(' ')) label.remove_suffix(1);
  return within_limit(label);
}

/// Goes on from a mark in the label at `start`, to the tags that end the label or else to its end.
void NewickParser::read_marked_label(const char* start, Label::Place place) {
  refuse_network(trim(kEndsLabel.before({start, end_})), place);
  while (at_ != end_ && !kEndsLabel.has(*at_)) {
    // PAML's tag may have quotes of its own, as in "Ash '#1'".
    const bool is_quoted = at_ - start > 1 && at_[-1] == '\'' && at_[-2] == ' ';
    const char* const tags = is_quoted ? at_ - 1 : at_;
    std::string_view rest(tags, end_);
    if (is_quoted || starts_tag(start, place)) {
      for (std::size_t length = 0; (length = tag_length(rest)) > 0;) {
        rest.remove_prefix(length);
        while (rest.starts_with(' ')) rest.remove_prefix(1);
      }
    }
    if (rest.data() > at_ && (rest.empty() || kEndsLabel.has(rest.front()))) {
      at_ = tags;
      return;
    }
    at_ = std::max(at_ + 1, rest.data());
    at_ += kEndsPlainLabel.before({at_, end_}).size();
  }
}

/// Whether the mark at hand may start a tag.
bool NewickParser::starts_tag(const char* start, Label::Place place) {
  if (place != Label::Place::kLeaf) return true;
  const TagChance chance = chance_of_leaf_tag({start, at_}, {at_, end_});
  if (chance != TagChance::kIfTreeHasFreeTag) return chance == TagChance::kYes;
  if (!has_free_tag_) has_free_tag_ = has_free_tag({begin_, end_});
  return *has_free_tag_;
}

/// Extended Newick (Cardona, Rossello & Valiente 2008) writes a hybrid node once for each parent:
/// once with its children, and else as a leaf.
void NewickParser::refuse_network(std::string_view label, Label::Place place) {
  if (label.find('#') == std::string_view::npos) return;
  const auto [first, is_new] = marked_labels_.try_emplace(label, place);
  const bool is_hybrid = marks_hybrid(label);
  if (first->second != place ||
      (is_hybrid && (!is_new || place != Label::Place::kLeaf || label.starts_with('#'))))
    fail(network_complaint(label));
}

void NewickParser::read_tags(std::string* comments) {
  skip(comments);
  for (std::size_t length = 0; (length = tag_length({at_, end_})) > 0; skip(comments)) {
    if (comments != nullptr) *comments += tag_comment({at_, length});
    at_ += length;
  }
}

void NewickParser::refuse_if_long(std::string_view label) const {
  const std::string name = unquote(label.substr(0, 3 * kMostLabelBytes));
  if (name.size() > kMostLabelBytes) fail(*fault_in_name(name));
}

void NewickParser::add_node(Index label) {
  if (nodes_.size() == kMostNodes) fail(fmt::format("has over {} nodes, the limit", kMostNodes));
  orphans_.push_back(static_cast<Index>(nodes_.size()));
  nodes_.emplace_back().taxon = label;
  if (keep_notes_) notes_.emplace_back();
}

void NewickParser::read_leaf() {
  const std::string_view label = read_label(Label::Place::kLeaf);
  if (label.empty() || (label.size() == 2 && is_quote(label.front()))) {
    if (at_ == end_) fail_unexpected("a name");
    fail(fmt::format("has a leaf without a name before {}; name it, or delete the extra comma",
                     excerpt({at_, end_})));
  }
  if (is_digit(label.front()) && (next_is(',') || next_is(')'))) refuse_decimal_comma(label);
  if (nodes_.empty()) starts_with_number_ = is_whole_number(label);
  if (++leaves_ > kMostLeaves) fail(fmt::format("has over {} leaves, the limit", kMostLeaves));
  add_node(labels_.number({label}, end_));
  read_edge();
}

/// "A:0,25" would read as A and a leaf 25. `label` is that of a leaf without a length.
void NewickParser::refuse_decimal_comma(std::string_view label) const {
  std::string_view before(begin_, label.data());
  if (!before.ends_with(',') || nodes_.empty()) return;
  before.remove_suffix(1);
  const std::size_t mark = before.find_last_not_of("0123456789-");
  if (mark == std::string_view::npos) return;
  const std::string_view whole = before.substr(mark + 1);
  const bool is_length = before[mark] == ':' && !whole.empty();
  const bool is_support = before[mark] == ')' && whole == "0";
  if (!(is_length || is_support) || !parse_number(fmt::format("{}.{}", whole, label))) return;
  // Numbered leaves have no lengths in "((1,2):1,3,4)".
  if (nodes_.back().taxon == kNone && starts_with_number_) return;
  fail(
      fmt::format("has a decimal comma in {}; write numbers with a point, or put a leaf's name "
                  "in quotes if it is a number",
                  excerpt({whole.data(), label.data() + label.size()})));
}

void NewickParser::add_stand_in(std::string_view label, bool has_one_child) {
  const std::string_view name = is_quote(label.front()) ? label.substr(1, label.size() - 2) : label;
  if (!may_name_taxon(name, has_one_child, inner_taxa_)) return;
  std::string comments;
  if (at_ != end_ && *at_ != ',' && *at_ != ')') {
    Words after({at_, end_});
    after.skip(&comments);
    if (after.rest().starts_with(':')) Words(after.rest().substr(1)).skip(&comments);
  }
  // BPP names a hybrid node twice, and gives each parent's share as phi.
  if (comments.find("&phi=") != std::string::npos ||
      comments.find("tau-parent=") != std::string::npos)
    fail(network_complaint(label));
  const double length = stand_in_length(nodes_.back());
  add_node(labels_.number(
      {label, marks_ancestor(comments) ? Label::Place::kSampledAncestor : Label::Place::kInner},
      end_));
  nodes_.back().length = length;
}

void NewickParser::close_clade() {
  ++at_;
  const std::size_t first = open_.back();
  open_.pop_back();
  std::string comments;
  skip(keep_notes_ || open_.empty() ? &comments : nullptr);
  const std::string_view label = read_label(Label::Place::kInner);
  if (!label.empty()) add_stand_in(label, orphans_.size() == first + 1);
  for (std::size_t i = first; i < orphans_.size(); ++i) {
    nodes_[orphans_[i]].parent = static_cast<Index>(nodes_.size());
  }
  orphans_.resize(first);
  add_node(kNone);
  if (open_.empty() && label.empty() && at_ == end_) {
    if (const auto weight = phylip_weight(comments)) {
      tree_.weight = *weight;
      comments.clear();
    }
  }
  if (keep_notes_) notes_.back() = {unquote(label), std::move(comments), {}};
  read_edge();
}

void NewickParser::read_edge() {
  skip_with_tags(keep_notes_ ? &notes_.back().node_comments : nullptr);
  if (!next_is(':')) return;
  ++at_;
  std::string* const comments = keep_notes_ ? &notes_.back().edge_comments : nullptr;
  skip(comments);
  read_length(comments);
  skip_with_tags(comments);
}

void NewickParser::read_length(std::string* comments) {
  const char* const start = at_;
  double length = 0;
  if (const char* const stop = read_decimal(start, end_, length)) {
    nodes_.back().length = length + 0.0;  // -0.0 becomes 0
    at_ = stop;
    return;
  }
  if (next_is('{')) {
    read_mapped_length(comments);
    return;
  }
  const std::string_view word = read_label(Label::Place::kInner);
  if (!word.empty() && !is_missing_number(word)) {
    throw SyntaxError(start,
                      fmt::format("has {} for a branch length; write a finite number, or put a "
                                  "name that holds ':' in quotes",
                                  excerpt({start, at_})),
                      at_ == end_);
  }
  // Programs built for Windows write "-nan(ind)".
  constexpr std::string_view kIndefinite = "(ind)";
  if (!word.empty() && std::string_view(at_, end_).starts_with(kIndefinite))
    at_ += kIndefinite.size();
}

/// SIMMAP 1.0 writes the time that an edge spends in each state, as in "{wet,0.25:dry,0.5}".
void NewickParser::read_mapped_length(std::string* comments) {
  static constexpr ByteSet kEndsMap("{}()[]");
  const std::string_view map = kEndsMap.before({at_ + 1, end_});
  const char* const close = map.data() + map.size();
  double length = 0;
  for (const std::string_view stretch : split(map, ":")) {
    const std::size_t comma = stretch.find(',');
    length += comma == std::string_view::npos
                  ? kNA
                  : parse_number(trim(stretch.substr(comma + 1))).value_or(kNA);
  }
  if (close == end_ || *close != '}' || !std::isfinite(length)) {
    throw SyntaxError(at_,
                      fmt::format("has {} for a branch length; write a number, or SIMMAP's "
                                  "{{STATE,LENGTH:STATE,LENGTH}}",
                                  excerpt({at_, close})),
                      close == end_);
  }
  nodes_.back().length = length;
  at_ = close + 1;
  if (comments == nullptr) return;
  std::string values(map);
  std::ranges::replace_if(values, [](char c) { return c == ':'; }, ',');
  std::erase_if(values, [](char c) { return is_space(c) || is_quote(c); });
  *comments += fmt::format("[&simmap={{{}}}]", values);
}

void NewickParser::fail(const std::string& message) const {
  throw SyntaxError(at_, message, false);
}

void NewickParser::fail_unexpected(std::string_view expected) const {
  // Networks may give a hybrid's edge further numbers, as in "A#H1:0.5::0.3".
  for (const auto& [label, place] : marked_labels_) {
    const std::string_view after(label.data() + label.size(), at_);
    if (next_is(':') && marks_hybrid(label) && after.find_first_of(",)") == std::string_view::npos)
      fail(network_complaint(label));
  }
  // The fault lies after the last good character, which may be on an earlier line.
  const char* where = at_;
  while (where != begin_ && is_space(where[-1])) --where;
  if (at_ == end_) {
    const std::string unclosed =
        counted(open_.size(), "unclosed parenthesis", "unclosed parentheses");
    throw SyntaxError(where,
                      open_.empty() ? "is empty; delete it"
                                    : fmt::format("has {}; add the missing ')', or delete the "
                                                  "tree if it was cut short",
                                                  unclosed),
                      true);
  }
  const bool cut = count_line_ends({where, at_}) > 0 && !open_.empty();
  // A length that ends in a bare exponent, such as "1.5e-", is a number cut short.
  const bool ran_out = end_ - at_ <= 2 && (*at_ == 'e' || *at_ == 'E');
  throw SyntaxError(where,
                    fmt::format("has {} where {} should be; {}", excerpt({at_, end_}), expected,
                                cut ? "if the tree was cut short, delete its line"
                                    : "mend it, or put a name that holds ( ) , : or [ in quotes"),
                    ran_out);
}

}  // namespace treeatlas
