#pragma once

#include <string>
#include <string_view>

namespace treeatlas {

/// The code points of valid UTF-8, with accents composed and, unless `keep_case`, case folded.
std::u32string letters_of(std::string_view text, bool keep_case = false);

}  // namespace treeatlas
