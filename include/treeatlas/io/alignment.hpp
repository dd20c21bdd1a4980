#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "treeatlas/base/context.hpp"

namespace treeatlas {

/// Sequences of one length, with names of their own.
struct Alignment {
  std::string file;
  /// In FASTA, each whole header without its '>'.
  std::vector<std::string> names;
  /// The line of each name.
  std::vector<std::size_t> lines;
  /// In capitals.
  std::vector<std::string> sequences;
};

/// Reads FASTA, PHYLIP, NEXUS or Clustal, told apart by their content; "-" is standard input.
/// Throws `InputError` for a ragged alignment, a repeated name, or a character that no sequence
/// has.
Alignment read_alignment(const std::string& path, const Context& context = default_context());

/// How to read a date such as 03/04/2009, in a sequence's name or in a table.
enum class DateOrder : std::uint8_t { kDayFirst, kMonthFirst, kUnknown };

/// Where the dates of sequences or leaves are.
struct DateSource {
  /// A table of names and dates, or "names" for the dates in the names themselves.
  std::string table;
  /// Its column of dates, if it is not called date, collection date or year.
  std::string column;
  /// If not empty, where the date is in a name: a separator, a colon, and the part's number, which
  /// is negative to count from the end.
  std::string field;
  DateOrder order = DateOrder::kUnknown;
};

}  // namespace treeatlas
