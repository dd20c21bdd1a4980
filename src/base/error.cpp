#include "treeatlas/base/error.hpp"

#include <fmt/core.h>

namespace treeatlas {

std::string at(const Location& where, const std::string& message) {
  if (where.file.empty()) return message;
  if (where.line == 0) return fmt::format("{}: {}", where.file, message);
  return fmt::format("{}, line {}: {}", where.file, where.line, message);
}

}  // namespace treeatlas
