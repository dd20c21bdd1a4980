#pragma once

#include <memory>

#include "io/inner_names.hpp"
#include "io/tags.hpp"
#include "io/taxon_lists.hpp"

namespace treeatlas {

/// What all the files of one reading share, so that a name means the same in each.
struct Naming {
  std::shared_ptr<Taxa> taxa = std::make_shared<Taxa>();
  InnerNames inner;
  JoinedTags tags;
  /// The rows of the matrix that the user gave for numbered leaves, if any.
  TaxonList given_rows;
};

}  // namespace treeatlas
