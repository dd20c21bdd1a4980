#pragma once

#include <optional>
#include <string_view>

#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// The support that a node label states: "95", "0.95", or the last of "88.1/97".
std::optional<double> support_in_label(std::string_view label);

}  // namespace treeatlas
