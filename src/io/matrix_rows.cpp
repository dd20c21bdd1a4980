#include "matrix_rows.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>

#include "lexer.hpp"
#include "limits.hpp"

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

  /// One state, or a set of them in brackets.
  void skip_state(bool is_word) {
    const char c = rest_.front();
    if (c == '(' || c == '{' || c == '[') {
      const char closing = c == '(' ? ')' : c == '{' ? '}' : ']';
      take(std::min(rest_.find(closing), rest_.size()) + 1);
    } else if (is_word) {
      take_word();
    } else {
      take(1);
    }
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
std::vector<std::string> names_by_counting(std::string_view rows, const DeclaredMatrix& matrix) {
  constexpr double kMostStates = 1e12;
  const auto states =
      static_cast<std::size_t>(std::clamp(matrix.characters.value_or(0), 0.0, kMostStates));
  std::vector<std::string> names;
  boost::unordered_flat_set<std::string_view> seen;
  for (RowScanner scanner(rows, matrix); scanner.more() && names.size() <= kMostLeaves;) {
    const std::string_view name = scanner.take_word();
    for (std::size_t state = 0; state < states; ++state) {
      if (!scanner.more()) return {};
      scanner.skip_state(matrix.has_words);
    }
    if (!scanner.is_between_words() || !seen.insert(name).second) return {};
    names.emplace_back(name);
  }
  return names;
}

/// Each line starts with a name, and the names come again in each block of an interleaved matrix.
std::vector<std::string> names_by_lines(std::string_view rows, const DeclaredMatrix& matrix) {
  std::vector<std::string> names;
  boost::unordered_flat_set<std::string_view> seen;
  for (RowScanner scanner(rows, matrix); scanner.more() && names.size() <= kMostLeaves;) {
    const std::string_view name = scanner.take_word();
    // TNT starts a block with a line such as "&[dna]".
    if (scanner.more_on_line() && !name.starts_with('&') && seen.insert(name).second)
      names.emplace_back(name);
    while (scanner.more_on_line()) scanner.take_word();
  }
  return names;
}

}  // namespace

std::vector<std::string> row_names(std::string_view rows, const DeclaredMatrix& matrix) {
  if (!matrix.is_interleaved && matrix.characters > 0) {
    std::vector<std::string> names = names_by_counting(rows, matrix);
    const auto count = static_cast<double>(names.size());
    if (!names.empty() && matrix.taxa.value_or(count) == count) return names;
  }
  return names_by_lines(rows, matrix);
}

}  // namespace treeatlas
