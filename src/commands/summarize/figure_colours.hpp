#pragma once

// What a tree's annotations and a table of its taxa give to its drawing.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "load/metadata.hpp"
#include "present/tree_drawing.hpp"

namespace treeatlas {

/// The annotations of each node of a tree, which must outlive this.
class NodeAnnotations {
 public:
  explicit NodeAnnotations(const Tree& tree);

  /// The items of a list, or the one value, without quotes. There are none if the node lacks it.
  std::vector<std::string_view> items(std::size_t node, std::string_view key) const;
  /// One of those items, or NA.
  double number(std::size_t node, std::string_view key, std::size_t item = 0) const;
  /// In order of first appearance.
  std::vector<std::string> keys() const;

 private:
  std::vector<std::vector<Annotation>> of_node_;
};

/// What to colour a drawing by. Each may be empty.
struct ColourChoice {
  std::string branches;
  std::string pies;
  std::string tip_column;
  /// By taxon.
  std::optional<Factor> tips;
};

/// The annotation that an `option` names, in any letter case. Throws `InputError`, listing those
/// that would do, if the tree has none such.
std::string find_annotation(const NodeAnnotations& annotations, const std::string& name,
                            std::string_view option, bool must_be_discrete);

/// The names of the annotations that have probabilities for their states.
std::vector<std::string> discrete_traits(const NodeAnnotations& annotations);

/// Sets the colours of the branches, pies and tips. A category has one colour wherever it is.
void colour_drawing(TreeDrawing& drawing, const Tree& tree, const NodeAnnotations& annotations,
                    const ColourChoice& choice);

}  // namespace treeatlas
