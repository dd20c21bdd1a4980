#pragma once

// A file writes what it knows of a node, and of the edge above it, in one label.
// This tells the two apart, since they part company when a tree is rerooted.

#include <string_view>
#include <vector>

#include "treeatlas/tree/tree.hpp"

namespace treeatlas {

/// A label is `before + name + after`, and its supports are in `before` or in `after`.
struct LabelParts {
  std::string_view before;
  std::string_view name;
  std::string_view after;
  /// The supports without the marks that join them to the name, such as "88.1/97".
  std::string_view supports;
};

/// The numbers of "95" or "88.1/97", with `kNA` for a field such as "-" or "NA". It is empty if
/// the text is anything else. A leading slash stands for a missing name, and starts no field.
std::vector<double> support_fields(std::string_view text);

/// Parts a label such as "Node2/91" or "100:g__Bacillus" without regard to the tree's others.
LabelParts label_parts(std::string_view label);

/// Parts each node's label. Only the whole tree shows whether "Primates_95" ends in a support or
/// in a serial number, and whether bare numbers are supports or number the nodes.
std::vector<LabelParts> label_parts(const Tree& tree);

}  // namespace treeatlas
