#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "io/formats.hpp"
#include "io/lexer.hpp"
#include "io/limits.hpp"
#include "io/statements.hpp"

namespace treeatlas {
namespace {

/// What ms and the simulators that follow it write between trees, besides rows of 0 and 1.
bool is_ms_line(std::string_view line) {
  constexpr std::array<std::string_view, 6> kStarts{
      "//", "segsites:", "positions:", "prob:", "time:", "SFS:"};
  return std::ranges::any_of(kStarts, [&](auto start) { return line.starts_with(start); }) &&
         line.find('(') == std::string_view::npos;
}

/// A line that holds no tree and no part of one: a count of trees, a spreadsheet's empty row, or
/// a simulator's sites.
bool is_filler(std::string_view line) {
  return line.starts_with('#') || is_ms_line(line) ||
         line.find_first_not_of("0123456789 \t,") == std::string_view::npos;
}

/// What a pipeline writes for a window of a genome that has no tree.
bool is_gap(std::string_view line) {
  line = trim(line);
  if (line.ends_with(';')) line.remove_suffix(1);
  return line == "NA" || line == "nan" || line == "NaN" || line == "None";
}

/// Whether `text` starts with a line of words, and no part of a tree, that has a tree below it.
/// The tree starts at or before `titles_end`, which is null where there are no titles.
bool starts_with_title(std::string_view text, const char* titles_end) {
  if (titles_end == nullptr) return false;
  const std::string_view line = trim(take_line(text));
  return !line.empty() && !line.starts_with('>') && !line.starts_with('(') &&
         !line.ends_with(',') && text.data() <= titles_end && open_parentheses(line) == 0 &&
         !holds_tree(std::string(line) + ';');
}

/// The length of the first tree in `text`, where trees end with their line and not with a ';'.
std::size_t first_tree_length(std::string_view text, const char* titles_end) {
  // Beyond this, the parser can say at once what is wrong.
  constexpr std::size_t kMostWords = 4 * kMostNodes;
  if (first_line(text).size() == text.size()) return text.size();
  std::ptrdiff_t depth = 0;
  std::size_t count = 0;
  for (std::string_view rest = text; !rest.empty() && count < kMostWords;) {
    Words words(rest);
    if (depth == 0 && (rest.front() == '\n' || rest.front() == '\r')) {
      words.skip();
      if (words.rest().starts_with('(') || is_gap(first_line(words.rest())) ||
          starts_with_title(words.rest(), titles_end)) {
        take_line(rest);
        return text.size() - rest.size();
      }
      rest = words.rest();
    } else if (rest.front() == '[') {
      rest.remove_prefix(std::min(comment_length(rest), rest.size()));
    } else if (is_space(rest.front())) {
      rest.remove_prefix(1);
    } else {
      const std::string_view word = words.next();
      depth += (word == "(" ? 1 : 0) - (word == ")" ? 1 : 0);
      rest = words.rest();
      ++count;
    }
  }
  return text.size();
}

/// Removes what comes before a tree's '(' from `text`: fillers, gaps, flags, and perhaps its name.
TreeRecord take_heading(std::string_view& text, const Statement& statement, TreeFile& file,
                        const char* titles_end) {
  TreeRecord record;
  while (true) {
    Words words(text);
    words.skip(&record.comments);
    text = words.rest();
    if (text.empty() || text.starts_with('(')) return record;
    std::string_view rest = text;
    const std::string_view line = take_line(rest);
    if (is_gap(line)) {
      ++file.gaps;
      file.last_filled_line = statement.line_of(line);
    }
    if (is_gap(line) || is_filler(line) || starts_with_title(text, titles_end)) {
      text = rest;
      continue;
    }
    std::string_view name = line.substr(0, line.find_first_of("(["));
    const bool on_own_line = name.size() == line.size();
    if (!record.name.empty() || name.find_first_of(",)") != std::string_view::npos ||
        (on_own_line && !name.starts_with('>'))) {
      throw InputError(
          {file.path, statement.line_of(line)},
          fmt::format("{} is not a tree; delete it, or mend it to start with '('", excerpt(line)));
    }
    text.remove_prefix(name.size());
    name = trim(name.substr(on_own_line ? 1 : 0));
    if (name.ends_with('=') || name.ends_with(':')) name = trim(name.substr(0, name.size() - 1));
    record.name = unquote(name);
  }
}

struct Titles {
  std::size_t lines = 0;
  /// Only a file that starts with words may have more between its trees; elsewhere they are damage.
  bool has_words = false;
};

/// Skips titles above the first tree.
Titles skip_titles(TextSource& source, std::size_t bytes) {
  const std::string_view preamble = source.window().substr(0, bytes);
  std::string_view rest = preamble;
  std::size_t skipped = 0;
  bool has_words = false;
  while (!rest.empty()) {
    Words words(rest);
    words.skip();
    rest = words.rest();
    const std::string_view line = take_line(rest);
    // A name, or the end of a tree that has lost its start, is for the reader to see.
    if (line.empty() || line.starts_with('>') || is_gap(line)) break;
    if (!line.starts_with('#') && open_parentheses(line) < 0) break;
    has_words = has_words || !is_filler(line) || is_ms_line(line);
    skipped = preamble.size() - rest.size();
  }
  source.consume(skipped);
  return {count_line_ends(preamble.substr(0, skipped)), has_words};
}

}  // namespace

void read_newick(TextSource& source, const TextLayout& layout, TreeCollector& trees) {
  const Titles titles = skip_titles(source, layout.preamble);
  StatementReader reader(source, StatementReader::Brackets::kAreComments, 1 + titles.lines);
  TreeFile& file = trees.file();
  bool lines_are_windows = !trees.options().window_files.empty() && titles.lines == 0;
  for (auto batch = reader.next_batch(); !batch.empty(); batch = reader.next_batch()) {
    for (Statement statement : batch) {
      std::string_view text = trim(statement.text);
      const std::size_t last = titles.has_words ? text.rfind('(') : std::string_view::npos;
      const char* const titles_end = last == std::string_view::npos ? nullptr : &text[last];
      while (true) {
        TreeRecord record = take_heading(text, statement, file, titles_end);
        if (text.empty()) break;
        record.gaps_above = file.gaps;
        statement = {text, statement.line_of(text), statement.terminated};
        record.line = statement.line;
        record.newick = text.substr(0, first_tree_length(text, titles_end));
        text.remove_prefix(record.newick.size());
        record.may_be_cut = !statement.terminated && text.empty();
        lines_are_windows = lines_are_windows && record.line > file.last_filled_line &&
                            count_line_ends(trim(record.newick)) == 0;
        file.last_filled_line = record.line;
        trees.add(std::move(record));
      }
    }
    trees.flush();
  }
  if (lines_are_windows) file.last_line = reader.last_line();
  if (file.gaps == 0) return;
  trees.context().notice(at(
      {file.path}, fmt::format("{} NA in place of a tree; the trees' numbers count such lines too",
                               counted(file.gaps, "line holds", "lines hold"))));
}

}  // namespace treeatlas
