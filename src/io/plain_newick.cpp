#include "io/plain_newick.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "base/plain_decimal.hpp"
#include "base/text_words.hpp"
#include "io/lexer.hpp"
#include "io/limits.hpp"

namespace treeatlas {
namespace {

/// Until a clade closes, each child's `parent` is its elder sibling. Each step says whether the
/// text was plain.
class PlainTreeReader {
 public:
  PlainTreeReader(std::string_view text, bool wants_supports, LabelTable& labels,
                  std::vector<Node>& nodes)
      : at_(text.data()),
        end_(text.data() + text.size()),
        labels_(&labels),
        nodes_(&nodes),
        wants_supports_(wants_supports) {}

  bool read() {
    for (;; ++at_) {
      open_clades();
      if (!read_leaf()) return false;
      while (next_is(')')) {
        if (!close_clade()) return false;
        if (depth_ == 0) return at_ == end_;
      }
      if (!next_is(',')) return false;
    }
  }

 private:
  static constexpr std::size_t kUsualDepth = 64;

  /// The clades that one run of parentheses opened, and the node before them.
  struct OpenClades {
    Index elder;
    Index count;
  };

  bool next_is(char c) const { return at_ != end_ && *at_ == c; }

  /// Whether a leaf opens any clade cannot be foreseen, so nothing here branches on that.
  void open_clades() {
    const char* const start = at_;
    for (std::size_t count = kTextWordBytes; count == kTextWordBytes; at_ += count)
      count = leading_zero_bytes(text_word_at(at_, end_) ^ eight_of('('));
    if (depth_ == open_.size()) open_.resize(2 * depth_ + kUsualDepth);
    open_[depth_] = {youngest_, static_cast<Index>(at_ - start)};
    const Index opens = at_ != start ? 1 : 0;
    depth_ += opens;
    youngest_ |= kNone * opens;
  }

  /// Goes to the next mark that may follow a leaf's name, or else to the end.
  std::string_view take_name() {
    const char* const start = at_;
    for (std::size_t count = kTextWordBytes; count == kTextWordBytes && at_ != end_;) {
      const TextWord word = text_word_at(at_, end_);
      count =
          leading_zero_bytes(mark_first(word, ',') | mark_first(word, ')') | mark_first(word, ':'));
      at_ += std::min(count, static_cast<std::size_t>(end_ - at_));
    }
    return {start, at_};
  }

  bool read_leaf() {
    const std::string_view name = take_name();
    // Digits after a number and a comma may be its decimals.
    if (at_ == end_ || (has_numbers_ && *at_ != ':' && is_digit(*name.data()))) return false;
    Index label = labels_->find({name}, end_);
    if (label == kNone) label = number_if_bare(*labels_, name, end_);
    return label != kNone && add_node(label);
  }

  [[gnu::noinline]] static Index number_if_bare(LabelTable& labels, std::string_view name,
                                                const char* end) {
    static constexpr ByteSet kNeedsSecondLook("(;[]\t\r\n\v\f{#$ '\"");
    const bool is_bare = !name.empty() && name.size() <= kMostLabelBytes &&
                         kNeedsSecondLook.before(name).size() == name.size();
    return is_bare ? labels.number({name}, end) : kNone;
  }

  /// Skips one such as "95" or "0.95". On a node with one child it may be a name.
  bool skip_support() {
    constexpr std::ptrdiff_t kLongestSupport = 32;
    const char* const start = at_;
    at_ = std::find_if_not(at_, end_, is_digit);
    if (end_ - at_ >= 2 && *at_ == '.' && is_digit(at_[1]))
      at_ = std::find_if_not(at_ + 1, end_, is_digit);
    has_numbers_ = true;
    return (*nodes_)[youngest_].parent != kNone && at_ - start <= kLongestSupport;
  }

  bool close_clade() {
    ++at_;
    if (at_ != end_ && is_digit(*at_) && (wants_supports_ || !skip_support())) return false;
    const auto parent = static_cast<Index>(nodes_->size());
    while (youngest_ != kNone) youngest_ = std::exchange((*nodes_)[youngest_].parent, parent);
    OpenClades& last = open_[depth_ - 1];
    const Index stays = --last.count > 0 ? 1 : 0;
    youngest_ = last.elder | kNone * stays;
    depth_ -= 1 - stays;
    return add_node(kNone);
  }

  bool add_node(Index label) {
    double length = kNA;
    if (next_is(':')) {
      at_ = read_decimal(at_ + 1, end_, length);
      if (at_ == nullptr) return false;
      length += 0.0;  // -0.0 becomes 0
      has_numbers_ = true;
    }
    nodes_->emplace_back(std::exchange(youngest_, static_cast<Index>(nodes_->size())), label,
                         length);
    return true;
  }

  const char* at_;
  const char* end_;
  LabelTable* labels_;
  std::vector<Node>* nodes_;
  bool wants_supports_;
  /// A stack of `depth_` runs.
  std::vector<OpenClades> open_;
  std::size_t depth_ = 0;
  /// The last finished child of the clade at hand.
  Index youngest_ = kNone;
  bool has_numbers_ = false;
};

}  // namespace

[[gnu::flatten]] bool parse_plain_newick(std::string_view text, bool wants_supports,
                                         LabelTable& labels, std::vector<Node>& nodes) {
  // No limit can be passed in so short a text.
  if (!text.starts_with('(') || text.size() > kMostLeaves) return false;
  nodes.clear();
  return PlainTreeReader(text, wants_supports, labels, nodes).read();
}

}  // namespace treeatlas
