#pragma once

#include <string>
#include <string_view>

namespace treeatlas {

/// The name of a file less any ".gz", ".bz2", ".xz" or ".zst", in any letter case.
std::string without_compression_ending(std::string_view path);

}  // namespace treeatlas
