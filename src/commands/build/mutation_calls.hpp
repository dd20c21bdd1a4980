#pragma once

// Whether a row of a table of mutations says that its sample has the mutation.

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "io/sheet.hpp"
#include "treeatlas/analysis/build.hpp"

namespace treeatlas {

inline constexpr char kPresent = '1';
inline constexpr char kAbsent = '0';
inline constexpr char kUnknownCall = '?';

/// Whether a cell is empty, NA or a dot.
bool is_unknown_cell(const std::string& cell);
/// The call in a cell: a word such as yes, or a number, which is presence above `least`. An empty
/// cell is absence. Nothing if the cell is no call.
std::optional<char> call_in(const Sheet& sheet, const Sheet::Row& row, std::size_t column,
                            double least);
/// The same, but throws `InputError` if it is none.
char call_at(const Sheet& sheet, const Sheet::Row& row, std::size_t column, double least);

/// Whether the text has the word normal or germline.
bool says_normal(const std::string& text);
/// Whether it does, or is "control" or "blood".
bool is_named_normal(const std::string& sample);
/// Whether it is any of those, or "N".
bool may_be_normal_role(const std::string& role);

/// Whether the column is a variant's frequency in a population, as annotation programs add it.
bool is_population_frequency(const Sheet& sheet, std::size_t column);
/// Whether the heading says that the column counts reads.
bool counts_reads(const std::string& heading);

/// The rule for a long table, whose rows each speak of one mutation in one sample.
class PresenceRule {
 public:
  /// The `keys` are the columns that name a mutation. The sheet must outlive the rule.
  PresenceRule(const Sheet& sheet, const MutationColumns& columns,
               std::span<const std::size_t> keys);

  char call(const Sheet::Row& row) const;
  /// Whether there is no column to judge by, so that every row counts as present.
  bool takes_every_row() const { return !value_ && !has_reads(); }
  /// The rule in words, for the notice that says how the table was read.
  std::string description() const;

 private:
  bool has_reads() const { return reads_ || estimates_reads_; }
  void find_value(const MutationColumns& columns, std::span<const std::size_t> keys);
  void find_reads(const MutationColumns& columns);
  std::optional<double> number_at(const Sheet::Row& row, std::optional<std::size_t> column) const;
  std::optional<double> variant_reads(const Sheet::Row& row) const;
  char call_by_evidence(const Sheet::Row& row) const;

  const Sheet* sheet_;
  /// A frequency, a cancer cell fraction or a ready call.
  std::optional<std::size_t> value_;
  /// The reads with the variant, and all those at its site.
  std::optional<std::size_t> reads_;
  std::optional<std::size_t> depth_;
  /// A column AF that was passed over.
  std::optional<std::size_t> population_;
  /// Whether the variant's reads are taken as its frequency times the depth.
  bool estimates_reads_ = false;
  bool frequency_in_percent_ = false;
  /// Whether a row with no numbers is present, because the table lists only what was called.
  bool lists_only_calls_ = false;
  double least_value_;
  std::size_t least_reads_;
};

}  // namespace treeatlas
