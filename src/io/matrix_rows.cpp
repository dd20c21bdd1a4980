#include "io/matrix_rows.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "io/lexer.hpp"
#include "io/limits.hpp"

namespace treeatlas {
namespace {

/// Goes through the text of a matrix.
class RowScanner {
 public:
  RowScanner(std::string_view text, const DeclaredMatrix& matrix)
      : rest_(text), has_comments_(matrix.brackets == StatementReader::Brackets::kAreComments) {}

  /// Skips spaces and comments, and says whether anything is left.
  bool more() {
    skip(true);
    return !rest_.empty();
  }
  /// The same within the line.
  bool more_on_line() {
    skip(false);
    return !rest_.empty() && !is_space(rest_.front());
  }
  bool is_between_words() const {
    return rest_.empty() || is_space(rest_.front()) || rest_.front() == '[';
  }

  std::string_view take_word() {
    static constexpr ByteSet kEndsWord(" \t\r\n\v\f[");
    return take(is_quote(rest_.front()) ? quoted_length(rest_)
                                        : 1 + kEndsWord.before(rest_.substr(1)).size());
  }

  /// One state; '?' for a word, or for a set of states in brackets.
  char take_state(bool is_word) {
    const char c = rest_.front();
    if (c == '(' || c == '{' || c == '[') {
      const char closing = c == '(' ? ')' : c == '{' ? '}' : ']';
      take(std::min(rest_.find(closing), rest_.size()) + 1);
    } else if (is_word) {
      take_word();
    } else {
      return take(1).front();
    }
    return '?';
  }

 private:
  std::string_view take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void skip(bool across_lines) {
    while (!rest_.empty()) {
      const char c = rest_.front();
      if (c == '[' && has_comments_) {
        take(comment_length(rest_));
      } else if (is_space(c) && (across_lines || (c != '\n' && c != '\r'))) {
        take(1);
      } else {
        return;
      }
    }
  }

  std::string_view rest_;
  bool has_comments_;
};

/// Each name is followed by all its states, on any number of lines. Empty if that does not fit.
std::vector<MatrixRow> rows_by_counting(std::string_view text, const DeclaredMatrix& matrix) {
  constexpr double kMostStates = 1e12;
  const auto states =
      static_cast<std::size_t>(std::clamp(matrix.characters.value_or(0), 0.0, kMostStates));
  std::vector<MatrixRow> rows;
  boost::unordered_flat_set<std::string_view> seen;
  for (RowScanner scanner(text, matrix); scanner.more() && rows.size() <= kMostLeaves;) {
    rows.push_back({.name = scanner.take_word()});
    while (rows.back().states.size() < states) {
      if (!scanner.more()) return {};
      rows.back().states += scanner.take_state(matrix.has_words);
    }
    if (!scanner.is_between_words() || !seen.insert(rows.back().name).second) return {};
  }
  return rows;
}

/// Each line starts with a name, and the names come again in each block of an interleaved matrix.
std::vector<MatrixRow> rows_by_lines(std::string_view text, const DeclaredMatrix& matrix) {
  std::vector<MatrixRow> rows;
  boost::unordered_flat_map<std::string, std::size_t> row_of;
  for (RowScanner scanner(text, matrix); scanner.more() && rows.size() <= kMostLeaves;) {
    const std::string_view name = scanner.take_word();
    std::string states;
    while (scanner.more_on_line()) states += scanner.take_state(matrix.has_words);
    // TNT starts a block with a line such as "&[dna]".
    if (states.empty() || name.starts_with('&')) continue;
    // One block may have a name in quotes, and another with underscores.
    std::string key = unquote(name);
    std::ranges::replace(key, '_', ' ');
    const auto [entry, is_new] = row_of.try_emplace(std::move(key), rows.size());
    if (is_new) rows.push_back({.name = name});
    rows[entry->second].states += states;
  }
  return rows;
}

}  // namespace

void DeclaredMatrix::read_settings(Words words) {
  for (std::string key; !(key = lower_case(words.next())).empty();) {
    std::string value;
    if (words.peek() == "=") {
      words.next();
      value = unquote(words.next());
    }
    const bool is_on = lower_case(value) != "no";
    const char symbol = value.empty() ? '\0' : value.front();
    if (key == "ntax") taxa = parse_number(value);
    if (key == "nchar") characters = parse_number(value);
    if (key == "datatype") datatype = lower_case(value);
    if (key == "interleave" || key == "interleaved") is_interleaved = is_on;
    if (key == "tokens") has_words = is_on;
    if (key == "transpose") is_transposed = is_on;
    if (key == "labels" || key == "nolabels") has_labels = key == "labels" && is_on;
    if (key == "newtaxa") has_new_taxa = is_on;
    if (key == "respectcase") respects_case = is_on;
    if (key == "gap") gap = symbol;
    if (key == "missing") missing = symbol;
    if (key == "matchchar") match = symbol;
    if (key == "equate") equates += value;
  }
  has_words = has_words || datatype == "continuous";
}

std::vector<MatrixRow> matrix_rows(std::string_view text, const DeclaredMatrix& matrix) {
  if (!matrix.is_interleaved && matrix.characters > 0) {
    std::vector<MatrixRow> rows = rows_by_counting(text, matrix);
    const auto count = static_cast<double>(rows.size());
    if (!rows.empty() && matrix.taxa.value_or(count) == count) return rows;
  }
  return rows_by_lines(text, matrix);
}

std::vector<std::string> row_names(std::string_view rows, const DeclaredMatrix& matrix) {
  std::vector<std::string> names;
  for (const MatrixRow& row : matrix_rows(rows, matrix)) names.emplace_back(row.name);
  return names;
}

}  // namespace treeatlas
