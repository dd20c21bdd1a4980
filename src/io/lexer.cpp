#include "io/lexer.hpp"

#include <algorithm>
#include <cstdint>

namespace treeatlas {

std::size_t comment_length(std::string_view text) {
  for (std::size_t at = 1; at < std::min(text.size(), kNearBytes) && text[at] != '['; ++at) {
    if (text[at] == ']') return at + 1;
  }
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

std::size_t count_byte(std::string_view text, char byte) {
  // Counts that fit in a byte are vectorised well.
  constexpr std::size_t kStride = 240;
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(byte, at)) != std::string_view::npos; at += kStride) {
    std::uint8_t found = 0;
    for (const char c : text.substr(at, kStride)) found += c == byte ? 1 : 0;
    count += found;
  }
  return count;
}

std::size_t count_line_ends(std::string_view text) {
  std::size_t count = count_byte(text, '\n');
  for (std::size_t at = 0; (at = text.find('\r', at)) != std::string_view::npos; ++at) {
    if (!text.substr(at + 1).starts_with('\n')) ++count;
  }
  return count;
}

std::string_view take_line(std::string_view& text) {
  // A search for one kind of line end must not run far past the other.
  constexpr std::size_t kStride = 512;
  std::size_t length = 0;
  for (bool goes_on = !text.starts_with('\n'); goes_on;) {
    std::string_view part = text.substr(length, kStride);
    part = part.substr(0, part.find('\n'));
    part = part.substr(0, part.find('\r'));
    length += part.size();
    goes_on = part.size() == kStride;
  }
  const std::string_view line = text.substr(0, length);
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
  static constexpr ByteSet kEndsWord("(),=[ \t\r\n\v\f");
  skip();
  if (rest_.empty()) return {};
  std::size_t length = 1;
  if (is_quote(rest_.front())) {
    length = quoted_length(rest_);
  } else if (!kEndsWord.has(rest_.front())) {
    length = kEndsWord.before(rest_).size();
  }
  const std::string_view word = rest_.substr(0, length);
  rest_.remove_prefix(word.size());
  return word;
}

}  // namespace treeatlas
