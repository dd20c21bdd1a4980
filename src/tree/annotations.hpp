#pragma once

// What the summaries need of annotations, beyond `read_annotations` and `AnnotationWriter`.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "treeatlas/tree/tree.hpp"

namespace treeatlas {

/// `read_annotations`, with those that have no equals sign too. MrBayes's [&B IgrBrlens 0.5] has
/// the key IgrBrlens and its value. Any other is all key.
void read_every_annotation(std::string_view comments, std::vector<Annotation>& out);

/// The value without the quotes around it, if it has any.
std::string_view without_quotes(std::string_view value);

/// Adds key={"a","b"} to a `comment` that an `AnnotationWriter` made, and that is not empty.
void append_texts(std::string& comment, std::string_view key, std::span<const std::string> texts);

}  // namespace treeatlas
