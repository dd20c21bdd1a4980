#pragma once

#include <string>
#include <string_view>

namespace treeatlas {

/// Throws `InputError`, with the format's name and a way to convert it, if a file that has this
/// `start` is in a well-known format that is not read.
void refuse_other_format(const std::string& file, std::string_view start);

}  // namespace treeatlas
