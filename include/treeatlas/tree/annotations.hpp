#pragma once

#include <string_view>
#include <vector>

namespace treeatlas {

struct Annotation {
  std::string_view key;
  /// As written, with any quotes or braces.
  std::string_view value;
};

/// Appends the annotations of comments such as [&rate=0.5,range={1,2}] and [&&NHX:S=human:B=95].
void read_annotations(std::string_view comments, std::vector<Annotation>& out);

}  // namespace treeatlas
