#pragma once

// The spelling rules that Newick, NEXUS and TNT share.

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "treeatlas/base/text.hpp"

namespace treeatlas {

/// So many bytes are looked at sooner than a library's search is called.
inline constexpr std::size_t kNearBytes = 4;

/// Searches for any of several bytes, far faster than `find_first_of`.
class ByteSet {
 public:
  constexpr explicit ByteSet(std::string_view bytes) {
    for (const unsigned char c : bytes) has_[c] = true;
  }

  constexpr bool has(char c) const { return has_[static_cast<unsigned char>(c)]; }
  /// The start of `text` that has none of the bytes.
  constexpr std::string_view before(std::string_view text) const {
    std::size_t length = 0;
    while (length < text.size() && !has(text[length])) ++length;
    return {text.data(), length};
  }

 private:
  std::array<bool, 256> has_{};
};

/// Text that is pasted from a web page or a word processor often has these for spaces.
inline constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

constexpr bool is_quote(char c) { return c == '\'' || c == '"'; }

/// A quote opens a quoted word only at the start of one: O'Neill is an ordinary name.
constexpr bool starts_word_after(char c) {
  return is_space(c) || std::string_view("(),:;=[]").find(c) != std::string_view::npos;
}

inline bool starts_with_nexus(std::string_view text) {
  constexpr std::string_view kMark = "#nexus";
  return lower_case(text.substr(0, kMark.size())) == kMark;
}

/// The length of the nested comment that starts `text`, or `npos` if it never closes.
std::size_t comment_length(std::string_view text);
/// The length of the quoted word that starts `text`, or `npos` if it never closes.
std::size_t quoted_length(std::string_view text);
/// A word without its quotes, if it has any; a doubled quote stands for one.
std::string unquote(std::string_view word);
std::size_t count_byte(std::string_view text, char byte);
/// Line ends are LF, CRLF or CR.
std::size_t count_line_ends(std::string_view text);
/// Removes the first line from `text` and returns it without its line end.
std::string_view take_line(std::string_view& text);
inline std::string_view first_line(std::string_view text) { return take_line(text); }

/// Reads the words of a NEXUS or TNT command.
class Words {
 public:
  explicit Words(std::string_view text) : rest_(text) {}

  /// Skips spaces and comments, appending the comments to `comments` if given.
  void skip(std::string* comments = nullptr);
  /// The next word as written (with its quotes), a punctuation mark, or nothing at the end.
  std::string_view next();
  std::string_view peek() const { return Words(*this).next(); }
  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

}  // namespace treeatlas
