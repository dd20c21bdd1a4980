#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "treeatlas/base/error.hpp"
#include "treeatlas/io/alignment.hpp"

namespace treeatlas {

/// The first and last moments that a date may mean, in years: "2009" spans nearly one.
struct Date {
  double earliest = 0;
  double latest = 0;

  double middle() const { return (earliest + latest) / 2; }
  /// The year in which its season began, if seasons begin on the first of `month`, from 1. Nothing
  /// if it may lie in either of two.
  std::optional<int> season(unsigned month) const;
};

struct WrittenDate {
  std::string text;
  Location where;
  /// The name of what it dates.
  std::string owner;
};

/// Reads dates that belong together; docs/sheets.md lists the spellings. An unknown `order` is
/// taken from those that can be read in one way only. Throws `InputError` for a date that is
/// unreadable or stays ambiguous.
std::vector<Date> parse_dates(std::span<const WrittenDate> dates,
                              DateOrder order = DateOrder::kUnknown);

/// What becomes of a name that has no date, when others have one.
enum class Undated : std::uint8_t { kRefused, kLeftOut };

/// For each name, the date at its end, or else its only part that is a date. Throws `InputError` if
/// it has none or several. An accession's number is no date. If one name ends in a number that is
/// no date, a number that ends another may be a serial number too, and is not preferred to that
/// name's other dates. A name that is left out gets an empty text.
std::vector<std::string> dates_in_names(std::span<const std::string> names,
                                        std::span<const Location> places,
                                        Undated undated = Undated::kRefused);

/// The month, from 1, of an English name or its first three or more letters.
std::optional<unsigned> month_named(std::string_view word);

/// The first year of a season written 2009, 2009-10 or 2009/2010.
std::optional<int> parse_season(std::string_view text);

}  // namespace treeatlas
