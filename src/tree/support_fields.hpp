#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// Which support to use of labels that hold several, such as IQ-TREE's "88.1/97". It is chosen
/// once for all the labels with the same number of fields.
class FieldChoice {
 public:
  /// `asked` counts from 1; with 0 the labels decide. Throws `InputError` if none has so many.
  FieldChoice(const TreeStream& trees, std::size_t asked);

  /// For each node, the support of the inner edge above it, or `kNA`.
  std::vector<double> supports_of(const Tree& tree) const;
  /// What the user should know of how the labels were read.
  const std::vector<std::string>& remarks() const { return remarks_; }

 private:
  /// From a label's number of fields to the one to use, from 0.
  std::map<std::size_t, std::size_t> field_of_;
  std::vector<std::string> remarks_;
};

}  // namespace treeatlas
