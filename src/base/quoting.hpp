#pragma once

// In a message, a word such as --thin is an option, unless it is in quotes. So text from an input
// goes into one through `excerpt`, `listed`, `describe_tree` or `apart_from_options`.

#include <cstddef>
#include <string>
#include <string_view>

#include "treeatlas/base/text.hpp"

namespace treeatlas {

inline bool starts_word(std::string_view text, std::size_t position) {
  return position == 0 || text[position - 1] == ' ' || text[position - 1] == '(';
}

/// Whether a word starts with one or two hyphens and then a letter.
inline bool holds_option_like_word(std::string_view text) {
  for (std::size_t i = text.find('-'); i != std::string_view::npos; i = text.find('-', i + 1)) {
    const std::string next =
        lower_case(text.substr(text.substr(i).starts_with("--") ? i + 2 : i + 1, 1));
    if (starts_word(text, i) && next >= "a" && next <= "z") return true;
  }
  return false;
}

/// The name as it is, or in quotes if a part of it could be taken for an option.
inline std::string apart_from_options(std::string_view name) {
  const bool needs_quotes = !name.starts_with('\'') && holds_option_like_word(name);
  return needs_quotes ? "'" + std::string(name) + "'" : std::string(name);
}

}  // namespace treeatlas
