#pragma once

// Which of a node's annotations belong to the edge above it.

#include <string_view>

#include "tree/labels.hpp"

namespace treeatlas {

/// The text of a note's supports: those of its `label`, or else of an annotation or a comment.
std::string_view support_text(const NodeNote& note, const LabelParts& label);

/// The note of a node that keeps its own name and annotations, but takes the supports and
/// annotations of the edge that was above another.
NodeNote with_edge_of(const NodeNote& node, const LabelParts& node_label, const NodeNote& edge,
                      const LabelParts& edge_label);

}  // namespace treeatlas
