#pragma once

#include <string>
#include <string_view>

namespace treeatlas {

/// For HTML and SVG. Control characters, which XML forbids, become spaces.
inline std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const bool is_markup = std::string_view("&<>\"'").find(c) != std::string_view::npos;
    escaped += is_markup ? "&#" + std::to_string(c) + ";"
                         : std::string(1, static_cast<unsigned char>(c) < ' ' ? ' ' : c);
  }
  return escaped;
}

}  // namespace treeatlas
