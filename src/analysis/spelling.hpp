#pragma once

#include <string>
#include <string_view>

namespace treeatlas {

/// The letters of valid UTF-8. In the Latin, Greek and Cyrillic alphabets, capitals become small
/// unless `keep_case`, and a small letter is joined with the accents that were typed after it.
std::u32string letters_of(std::string_view text, bool keep_case = false);

}  // namespace treeatlas
