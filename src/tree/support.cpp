#include "treeatlas/tree/support.hpp"

#include "treeatlas/base/text.hpp"

namespace treeatlas {

std::optional<double> support_in_label(std::string_view label) {
  std::optional<double> value = take_number(label);
  while (value && label.starts_with('/')) {
    label.remove_prefix(1);
    value = take_number(label);
  }
  return label.empty() ? value : std::nullopt;
}

}  // namespace treeatlas
