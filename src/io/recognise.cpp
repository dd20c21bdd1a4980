#include <algorithm>
#include <optional>

#include "formats.hpp"
#include "lexer.hpp"

namespace treeatlas {
namespace {

constexpr std::string_view kSeparators = "\t,;|";
constexpr std::size_t kNowhere = std::string_view::npos;

bool is_separator(char c) { return kSeparators.find(c) != kNowhere; }

/// The position just after the parenthesis that closes the one at the start of `text`.
std::size_t end_of_parentheses(std::string_view text) {
  Words words(text);
  std::size_t depth = 0;
  for (std::string_view word = words.next(); !word.empty(); word = words.next()) {
    if (word == "(") ++depth;
    if (word == ")" && --depth == 0) return text.size() - words.rest().size();
  }
  return kNowhere;
}

/// Tells "(a,b,c);" and "((a,b),c)" from words in parentheses, as in "Trees (run 1, final)".
bool starts_tree(std::string_view text, bool starts_cell) {
  const std::size_t end = end_of_parentheses(text);
  const std::string_view inside = text.substr(1, end - 1);
  if (inside.find_first_of("(:") != kNowhere && inside.find(',') != kNowhere) return true;
  if (end == kNowhere) return starts_cell;
  const std::string_view after = trim(text.substr(end));
  if (inside.find_first_of(",(") == kNowhere) return starts_cell && after == ";";
  return starts_cell || (after.starts_with(';') && inside.find(' ') == kNowhere);
}

/// The layout, if this line holds the first tree.
std::optional<TextLayout> layout_at_tree(std::string_view line) {
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '[') at += std::min(comment_length(line.substr(at)), line.size()) - 1;
    if (at >= line.size() || line[at] != '(') continue;
    // What comes before the tree, less its [&R] flags and a spreadsheet's quote.
    std::string_view before = line.substr(0, at);
    bool quoted = false;
    while (before.ends_with(' ') || before.ends_with('"') || before.ends_with(']')) {
      quoted = quoted || before.ends_with('"');
      const std::size_t open = before.ends_with(']') ? before.rfind('[') : kNowhere;
      before = before.substr(0, open == kNowhere ? before.size() - 1 : open);
    }
    const bool first_cell = trim(before).empty();
    if (!starts_tree(line.substr(at), first_cell || is_separator(before.back()))) continue;
    if (!first_cell) {
      if (!is_separator(before.back())) return TextLayout{};
      return TextLayout{Format::kTable, before.back()};
    }
    // The tree comes first: it is a table's row if another cell follows.
    const std::size_t end = end_of_parentheses(line.substr(at));
    std::string_view after = end == kNowhere ? "" : line.substr(at + end);
    after.remove_prefix(std::min(after.size(), after.find_first_of(quoted ? "\"" : ";\t")));
    const bool ends_at_tab = after.starts_with('\t');
    if (after.starts_with('"') || after.starts_with(';')) after.remove_prefix(1);
    const std::string_view next = Words(after).next();
    const bool more_cells =
        !next.empty() && (next != "(" || ends_at_tab) && is_separator(after.front());
    if (more_cells) return TextLayout{Format::kTable, after.front()};
    return TextLayout{quoted ? Format::kTable : Format::kNewick};
  }
  return std::nullopt;
}

/// TNT separates children by spaces, so its trees have nested parentheses and no commas.
bool is_bare_tnt(std::string_view text) {
  const std::string_view tree = text.substr(0, text.find_first_of(";*"));
  return tree.starts_with('(') && tree.find_first_of(",:") == kNowhere &&
         tree.find(' ') != kNowhere && tree.find('(', 1) != kNowhere;
}

bool is_tnt_command(std::string_view line) {
  for (std::string_view rest = line; !rest.empty();) {
    const std::string word = lower_case(Words(rest).next());
    if (word == "tread" || word == "xread") return true;
    rest.remove_prefix(std::min(rest.size() - 1, rest.find(';')) + 1);
  }
  return false;
}

std::optional<TextLayout> layout_of(std::string_view text, bool is_whole) {
  if (is_bare_tnt(trim(text))) return TextLayout{Format::kTnt};
  for (std::string_view rest = text; !rest.empty();) {
    Words words(rest);
    words.skip();
    const std::size_t start = text.size() - words.rest().size();
    rest = words.rest();
    const std::string_view line = take_line(rest);
    if (rest.empty() && !is_whole) break;
    const std::string first = lower_case(Words(line).next());
    const bool begins_block = first == "begin" && trim(line).ends_with(';');
    if (starts_with_nexus(line) || begins_block) return TextLayout{Format::kNexus};
    if (line.starts_with('#')) continue;
    if (is_tnt_command(line)) return TextLayout{Format::kTnt};
    if (auto layout = layout_at_tree(line)) {
      layout->preamble = text.substr(0, start).find_last_of("\r\n") + 1;
      return layout;
    }
  }
  return std::nullopt;
}

}  // namespace

std::ptrdiff_t open_parentheses(std::string_view text) {
  Words words(text);
  std::ptrdiff_t depth = 0;
  for (std::string_view word = words.next(); !word.empty(); word = words.next()) {
    depth += (word == "(" ? 1 : 0) - (word == ")" ? 1 : 0);
  }
  return depth;
}

bool holds_tree(std::string_view line) { return layout_at_tree(line).has_value(); }

std::optional<TextLayout> recognise(TextSource& source) {
  constexpr std::size_t kLongestPreamble = std::size_t{16} << 20U;
  while (true) {
    const std::optional<TextLayout> layout = layout_of(source.window(), source.exhausted());
    const std::size_t whole_lines = source.window().find_last_of("\r\n") + 1;
    if (layout || source.exhausted() || whole_lines > kLongestPreamble) return layout;
    source.extend(1);
  }
}

}  // namespace treeatlas
