#include "nexus_characters.hpp"

#include <algorithm>
#include <unordered_map>

namespace treeatlas {
namespace {

constexpr ByteSet kEndsRowWord("[ \t\r\n\v\f");

/// Removes states from the front of `rest`: to the end of the line if the matrix is interleaved,
/// and else to the end of the word that completes the row.
void take_states(std::string_view& rest, const CharacterFormat& format, std::string& states) {
  const bool ends_with_line = format.interleaved || format.sites == 0;
  while (!rest.empty()) {
    const char c = rest.front();
    if (ends_with_line ? c == '\n' || c == '\r' : is_space(c) && states.size() >= format.sites)
      return;
    std::size_t length = 1;
    if (c == '[') {
      length = comment_length(rest);
    } else if (c == '(' || c == '{') {
      length = std::min(rest.find(c == '(' ? ')' : '}'), rest.size()) + 1;
      states += '?';
    } else if (!is_space(c) && c != ',') {
      if (format.has_tokens) length = kEndsRowWord.before(rest).size();
      states += format.has_tokens ? '?' : c;
    }
    rest.remove_prefix(std::min(length, rest.size()));
  }
}

}  // namespace

void CharacterFormat::read(Words words) {
  constexpr double kLargestCount = 1e15;
  for (std::string key; !(key = lower_case(words.next())).empty();) {
    std::string value;
    if (words.peek() == "=") {
      words.next();
      value = unquote(words.next());
    }
    const bool is_on = lower_case(value) != "no";
    const char symbol = value.empty() ? '\0' : value.front();
    const auto count =
        static_cast<std::size_t>(std::clamp(parse_number(value).value_or(0), 0.0, kLargestCount));
    if (key == "ntax") taxa = count;
    if (key == "nchar") sites = count;
    if (key == "datatype") datatype = lower_case(value);
    if (key.starts_with("interleave")) interleaved = is_on;
    if (key == "transpose") transposed = is_on;
    if (key == "labels" || key == "nolabels") has_labels = key == "labels" && is_on;
    if (key == "tokens" || datatype == "continuous") has_tokens = is_on || key != "tokens";
    if (key == "respectcase") respects_case = is_on;
    if (key == "gap") gap = symbol;
    if (key == "missing") missing = symbol;
    if (key == "matchchar") match = symbol;
    if (key == "equate") equates += value + ' ';
  }
}

std::vector<CharacterRow> read_character_rows(const Statement& statement, Words words,
                                              const CharacterFormat& format) {
  std::vector<CharacterRow> rows;
  std::unordered_map<std::string, std::size_t> row_of;
  const char* counted_to = statement.text.data();
  std::size_t line = statement.line;
  for (words.skip(); !words.rest().empty(); words.skip()) {
    std::string_view rest = words.rest();
    line += count_line_ends({counted_to, rest.data()});
    counted_to = rest.data();
    const bool quoted = is_quote(rest.front());
    const std::string_view word =
        quoted ? rest.substr(0, quoted_length(rest)) : kEndsRowWord.before(rest);
    rest.remove_prefix(word.size());
    std::string name = quoted ? unquote(word) : std::string(word);
    // Later blocks of an interleaved matrix go on with the rows of the first.
    const bool may_go_on = format.interleaved && rows.size() >= format.taxa;
    std::string key = name;
    std::ranges::replace(key, '_', ' ');
    const std::size_t earlier = row_of.try_emplace(std::move(key), rows.size()).first->second;
    const std::size_t row = may_go_on ? earlier : rows.size();
    if (row == rows.size()) rows.push_back({std::move(name), quoted, line});
    take_states(rest, format, rows[row].states);
    words = Words(rest);
  }
  return rows;
}

}  // namespace treeatlas
