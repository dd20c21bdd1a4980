#include "lexer.hpp"

#include <algorithm>

namespace treeatlas {

std::size_t comment_length(std::string_view text) {
  std::size_t open = 0;
  std::size_t close = 0;
  // Each '[' found before a candidate ']' claims that one.
  while ((close = text.find(']', close + 1)) != std::string_view::npos) {
    open = text.substr(0, close).find('[', open + 1);
    if (open == std::string_view::npos) return close + 1;
  }
  return std::string_view::npos;
}

std::size_t quoted_length(std::string_view text) {
  const char quote = text.front();
  for (std::size_t at = 1; (at = text.find(quote, at)) != std::string_view::npos; at += 2) {
    if (at + 1 == text.size() || text[at + 1] != quote) return at + 1;
  }
  return std::string_view::npos;
}

std::string unquote(std::string_view word) {
  if (word.size() < 2 || !is_quote(word.front())) return std::string(word);
  std::string text;
  for (std::size_t i = 1; i + 1 < word.size(); ++i) {
    text += word[i];
    if (word[i] == word.front()) ++i;
  }
  return text;
}

std::size_t count_line_ends(std::string_view text) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find('\n', at)) != std::string_view::npos; ++at) ++count;
  for (std::size_t at = 0; (at = text.find('\r', at)) != std::string_view::npos; ++at) {
    if (!text.substr(at + 1).starts_with('\n')) ++count;
  }
  return count;
}

std::string_view take_line(std::string_view& text) {
  const auto is_line_end = [](char c) { return c == '\n' || c == '\r'; };
  const std::string_view line(text.begin(), std::ranges::find_if(text, is_line_end));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  return line;
}

void Words::skip(std::string* comments) {
  while (!rest_.empty() && (is_space(rest_.front()) || rest_.front() == '[')) {
    const std::size_t length =
        rest_.front() == '[' ? std::min(comment_length(rest_), rest_.size()) : 1;
    if (comments != nullptr && rest_.front() == '[') *comments += rest_.substr(0, length);
    rest_.remove_prefix(length);
  }
}

std::string_view Words::next() {
  constexpr std::string_view kPunctuation = "(),=";
  skip();
  if (rest_.empty()) return {};
  std::size_t length = 1;
  if (is_quote(rest_.front())) {
    length = quoted_length(rest_);
  } else if (kPunctuation.find(rest_.front()) == std::string_view::npos) {
    length = rest_.find_first_of("(),=[ \t\r\n\v\f");
  }
  const std::string_view word = rest_.substr(0, length);
  rest_.remove_prefix(word.size());
  return word;
}

std::vector<std::string_view> take_whole_lines(std::string_view& text, bool is_all) {
  std::size_t end = is_all ? text.size() : text.find_last_of("\r\n") + 1;
  // A line feed may be yet to come.
  if (!is_all && end == text.size() && text.ends_with('\r'))
    end = text.substr(0, end - 1).find_last_of("\r\n") + 1;
  std::string_view whole = text.substr(0, end);
  text.remove_prefix(end);
  std::vector<std::string_view> lines;
  while (!whole.empty()) lines.push_back(take_line(whole));
  return lines;
}

}  // namespace treeatlas
