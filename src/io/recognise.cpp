#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "io/cells.hpp"
#include "io/formats.hpp"
#include "io/lexer.hpp"
#include "io/limits.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

bool is_separator(char c) { return kCellSeparators.find(c) != kNowhere; }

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
bool starts_tree(std::string_view text, std::size_t end, bool starts_cell) {
  const std::string_view inside = text.substr(1, end - 1);
  const auto has = [&](char c) { return inside.find(c) != kNowhere; };
  if ((has('(') || has(':')) && has(',')) return true;
  if (end == kNowhere) return starts_cell;
  const std::string_view after = trim(text.substr(end));
  if (!has(',') && !has('(')) return starts_cell && after == ";";
  return starts_cell || (after.starts_with(';') && !has(' '));
}

/// What comes before a tree, less its [&R] flags and a spreadsheet's quote.
struct Lead {
  explicit Lead(std::string_view before) : text(before) {
    while (text.ends_with(' ') || text.ends_with('"') || text.ends_with(']')) {
      quoted = quoted || text.ends_with('"');
      const std::size_t length = text.ends_with(']') ? text.rfind('[') : text.size() - 1;
      if (length == kNowhere) break;
      text = text.substr(0, length);
    }
  }

  std::string_view text;
  bool quoted = false;
};

/// The layout of a line that starts with a tree: a table's if another cell comes `after` it.
TextLayout layout_after_tree(std::string_view after, bool quoted) {
  // The root's label and comments may hold any of the bytes that end a cell.
  if (after.starts_with('\'') && quoted_length(after) != kNowhere)
    after.remove_prefix(quoted_length(after));
  for (;;) {
    after.remove_prefix(std::min(after.size(), after.find_first_of(quoted ? "\"" : "[;\t")));
    if (!after.starts_with('[')) break;
    after.remove_prefix(std::min(after.size(), comment_length(after)));
  }
  const bool ends_at_tab = after.starts_with('\t');
  if (after.starts_with('"') || after.starts_with(';')) after.remove_prefix(1);
  const std::string_view next = Words(after).next();
  if (!next.empty() && (next != "(" || ends_at_tab) && is_separator(after.front()))
    return {Format::kTable};
  return {quoted ? Format::kTable : Format::kNewick};
}

/// The layout, if this line holds the first tree.
std::optional<TextLayout> layout_at_tree(std::string_view line) {
  line = trim(line).empty() ? "" : std::string_view(line.begin(), trim(line).end());
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '[') at += std::min(comment_length(line.substr(at)), line.size()) - 1;
    if (at >= line.size() || line[at] != '(') continue;
    const Lead lead(line.substr(0, at));
    const bool first_cell = trim(lead.text).empty();
    const bool later_cell = !first_cell && is_separator(lead.text.back());
    const std::string_view tree = line.substr(at);
    const std::size_t end = end_of_parentheses(tree);
    if (starts_tree(tree, end, first_cell || later_cell)) {
      if (first_cell)
        return layout_after_tree(tree.substr(std::min(end, tree.size())), lead.quoted);
      return TextLayout{later_cell ? Format::kTable : Format::kNewick};
    }
    if (end == kNowhere) break;
    // The ')' stays, so that what follows is not the line's first cell.
    line = tree.substr(end - 1);
    at = 0;
  }
  return std::nullopt;
}

/// TNT separates children by spaces, so its trees have nested parentheses and no commas, lengths,
/// comments or quotes.
bool is_bare_tnt(std::string_view text) {
  static constexpr ByteSet kNotInTnt(",:;*['\"");
  const std::string_view tree = kNotInTnt.before(text);
  const std::string_view after = text.substr(tree.size());
  return tree.starts_with('(') && (after.empty() || after[0] == ';' || after[0] == '*') &&
         tree.find(' ') != kNowhere && tree.find('(', 1) != kNowhere;
}

bool is_tnt_command(std::string_view line) {
  for (std::string_view rest = line; !rest.empty();) {
    const std::string_view command = rest.substr(0, rest.find(';'));
    const std::string_view word = Words(command).next();
    if (word.size() == 5 && (lower_case(word) == "tread" || lower_case(word) == "xread"))
      return true;
    rest.remove_prefix(std::min(rest.size(), command.size() + 1));
  }
  return false;
}

InputError too_many_titles(const std::string& file) {
  return {{file},
          fmt::format("no trees found in the first {} MB or {} lines, the limit for titles; give a "
                      "file of trees, or delete what is above them",
                      kMostTitleBytes >> 20U, kMostTitleLines)};
}

std::optional<TextLayout> layout_of(std::string_view text, bool is_whole, const std::string& file) {
  std::size_t lines = 0;
  for (std::string_view rest = text; !rest.empty(); ++lines) {
    if (lines > kMostTitleLines) throw too_many_titles(file);
    Words words(rest);
    words.skip();
    const std::size_t start = text.size() - words.rest().size();
    rest = words.rest();
    const std::string_view line = take_line(rest);
    if (rest.empty() && !is_whole) break;
    if (lines == 0 && is_bare_tnt(trim(text))) return TextLayout{Format::kTnt};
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
  for (;; source.extend(1)) {
    const bool is_long = source.window().size() > kMostTitleBytes;
    const auto layout = layout_of(source.window().substr(0, kMostTitleBytes),
                                  is_long || source.exhausted(), source.name());
    if (!layout && is_long) throw too_many_titles(source.name());
    if (layout || source.exhausted()) return layout;
  }
}

}  // namespace treeatlas
