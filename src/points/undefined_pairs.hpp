#pragma once

#include <string_view>

namespace treeatlas {

inline constexpr std::string_view kUndefinedPairs =
    "some pairs of trees share too few taxa to be compared; their distance is NA";

}  // namespace treeatlas
