#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "io/text_source.hpp"
#include "treeatlas/io/alignment.hpp"

namespace treeatlas {

/// Whether a sequence may hold this character: a state, or a mark for a gap or an unknown state.
bool is_sequence_character(char c);

/// Gathers the rows that a format's reader finds, and makes the checks that all formats share.
class AlignmentBuilder {
 public:
  explicit AlignmentBuilder(std::string file);

  std::size_t size() const { return alignment_.names.size(); }
  /// Starts a sequence, and returns its row.
  std::size_t add(std::string_view name, std::size_t line);
  /// Lengthens a row by the characters of `text`, less its blanks.
  void append(std::size_t row, std::string_view text, std::size_t line);
  /// `sites` is the length that the file announces, if it does.
  Alignment finish(std::optional<std::size_t> sites = std::nullopt) &&;

 private:
  struct Place {
    std::size_t row = 0;
    std::size_t site = 0;
    std::size_t line = 0;
  };

  [[noreturn]] void refuse(char c, Place place, std::string_view why) const;
  void require_own_names() const;
  void require_one_length(std::optional<std::size_t> sites) const;
  void resolve_dots(Place first_dot);

  Alignment alignment_;
  std::optional<Place> first_dot_;
  bool has_letters_ = false;
  bool has_digits_ = false;
};

/// These judge by the `start` of a text.
bool is_phylip_alignment(std::string_view start);
bool is_clustal(std::string_view start);

Alignment read_phylip_alignment(TextSource& source);
Alignment read_nexus_alignment(TextSource& source);
Alignment read_clustal(TextSource& source);

}  // namespace treeatlas
