#include "io/cells.hpp"

#include <algorithm>
#include <vector>

#include "io/lexer.hpp"
#include "io/limits.hpp"

namespace treeatlas {

std::string TypedCell::text() const {
  std::string_view cell = is_quoted ? trim(typed.substr(1, typed.size() - 2)) : typed;
  if (cell.starts_with('\'') && needs_formula_guard(cell)) cell.remove_prefix(1);
  if (!is_quoted) return std::string(cell);
  std::string text;
  for (std::size_t at = 0; (at = cell.find('"')) != std::string_view::npos;) {
    text += cell.substr(0, at + 1);
    cell.remove_prefix(at + 2);
  }
  return std::move(text += cell);
}

TypedCell take_cell(std::string_view& rest, char separator) {
  static constexpr ByteSet kBlanks(" \t");
  while (rest.starts_with(' ') || (separator != '\t' && rest.starts_with('\t')))
    rest.remove_prefix(1);
  const std::size_t closed = rest.starts_with('"') ? quoted_length(rest) : 0;
  const std::size_t start = std::min(closed, rest.size());
  const std::size_t end = separator == ' ' ? start + kBlanks.before(rest.substr(start)).size()
                                           : rest.find(separator, start);
  const std::string_view typed = trim(rest.substr(0, end));
  const bool is_last = end >= rest.size() || (separator == ' ' && trim(rest.substr(end)).empty());
  rest = is_last ? std::string_view() : rest.substr(end + 1);
  return {typed, closed > 0 && closed == typed.size()};
}

std::optional<char> find_separator(std::span<const std::string_view> lines,
                                   std::string_view separators, const RowFit& fit) {
  std::optional<char> best;
  std::size_t best_fit = 0;
  std::vector<TypedCell> cells;
  for (const char separator : separators) {
    std::size_t total = 0;
    for (std::string_view rest : lines) {
      cells.clear();
      while (rest.data() != nullptr && cells.size() <= kMostColumns)
        cells.push_back(take_cell(rest, separator));
      if (cells.size() > 1) total += fit(cells, separator);
    }
    if (total <= 2 * best_fit) continue;
    best = separator;
    best_fit = total;
  }
  return best;
}

bool needs_formula_guard(std::string_view cell) {
  const std::size_t first = cell.find_first_not_of('\'');
  return first != std::string_view::npos &&
         std::string_view("=+-@\t\r").find(cell[first]) != std::string_view::npos;
}

}  // namespace treeatlas
