#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "treeatlas/tree/taxa.hpp"

namespace treeatlas {

/// The taxa t1, t2... of trees whose leaves have no names of their own.
inline std::shared_ptr<const Taxa> numbered_taxa(std::size_t count) {
  auto taxa = std::make_shared<Taxa>();
  while (taxa->size() < count) taxa->intern("t" + std::to_string(taxa->size() + 1));
  return taxa;
}

}  // namespace treeatlas
