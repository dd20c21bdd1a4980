#pragma once

#include <fmt/core.h>

#include <cmath>
#include <string>

namespace treeatlas {

/// A number for a sentence. It has so many significant digits, or all those before its point, and
/// no exponent unless it is very large or small.
inline std::string short_number(double value, int digits = 3) {
  constexpr double kLargestPlain = 1e9;
  if (std::isnan(value)) return "NA";
  const bool is_whole =
      std::abs(value) >= std::pow(10, digits - 1) && std::abs(value) < kLargestPlain;
  return is_whole ? fmt::format("{:.0f}", value) : fmt::format("{:.{}g}", value, digits);
}

}  // namespace treeatlas
