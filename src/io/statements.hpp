#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "io/text_source.hpp"

namespace treeatlas {

/// The text up to a semicolon: a Newick tree, or a NEXUS or TNT command.
struct Statement {
  std::string_view text;
  /// The line on which `text` starts.
  std::size_t line = 0;
  /// False if the file ended before the semicolon.
  bool terminated = true;

  /// The line on which `part`, a view into `text`, starts.
  std::size_t line_of(std::string_view part) const;
};

/// Cuts a text at the semicolons outside comments and quotes.
class StatementReader {
 public:
  enum class Brackets : std::uint8_t { kAreComments, kAreText };

  StatementReader(TextSource& source, Brackets brackets, std::size_t first_line = 1)
      : source_(&source), brackets_(brackets), line_(first_line) {}

  /// The next statements, valid until the next call; none at the end of the text.
  std::vector<Statement> next_batch();
  /// The number of the text's last line, once it has all been read.
  std::size_t last_line() const { return line_; }

 private:
  /// The first semicolon of `text`, or else the comment or quote that stays open, or `npos`.
  std::size_t find_end(std::string_view text);
  std::size_t next_mark(std::string_view text, std::size_t at) const;
  void check_unterminated(const Statement& last, std::size_t open) const;

  TextSource* source_;
  Brackets brackets_;
  std::size_t line_;
  /// Where in the window the search goes on once there is more text: at the last mark seen.
  std::size_t searched_ = 0;
};

}  // namespace treeatlas
