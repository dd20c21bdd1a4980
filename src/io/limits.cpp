#include "io/limits.hpp"

#include <fmt/core.h>
#include <utf8.h>

#include "treeatlas/base/text.hpp"

namespace treeatlas {

std::optional<std::string> fault_in_name(std::string_view name) {
  if (name.size() > kMostLabelBytes) {
    return fmt::format("has the name {}, which is over the limit of {} bytes; shorten it",
                       excerpt(name), kMostLabelBytes);
  }
  if (!utf8::is_valid(name)) {
    return fmt::format("has the name {}, which is not UTF-8; save the file as UTF-8",
                       excerpt(name));
  }
  return std::nullopt;
}

void check_width(std::size_t cells, const std::string& file, std::size_t line) {
  if (cells <= kMostColumns) return;
  throw InputError({file, line},
                   fmt::format("this row has over {} cells, the limit; look for missing line ends",
                               kMostColumns));
}

}  // namespace treeatlas
