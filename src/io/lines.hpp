#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "io/text_source.hpp"

namespace treeatlas {

struct TextLine {
  /// Without its line end.
  std::string_view text;
  std::size_t number = 0;
};

/// Cuts a text into lines, leaving out the blank ones.
class LineReader {
 public:
  explicit LineReader(TextSource& source) : source_(&source) {}

  /// The next lines, valid until the next call; none at the end of the text. There are at `least`
  /// so many, unless the text ends first.
  std::vector<TextLine> next_batch(std::size_t least = 1);

 private:
  TextSource* source_;
  std::size_t line_ = 1;
};

}  // namespace treeatlas
