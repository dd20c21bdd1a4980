#include "io/dates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

namespace chrono = std::chrono;
using Parts = std::vector<std::string_view>;

constexpr int kFirstYear = 1000;
constexpr int kLastYear = 2099;
constexpr std::size_t kYearDigits = 4;

Parts parts_of(std::string_view text, std::string_view separators) {
  Parts parts = split(text, separators);
  std::erase(parts, "");
  return parts;
}

std::optional<int> year_in(std::string_view text) {
  if (text.size() != kYearDigits || !is_whole_number(text)) return std::nullopt;
  const auto year = static_cast<int>(*parse_number(text));
  return year >= kFirstYear && year <= kLastYear ? std::optional(year) : std::nullopt;
}

/// A day or a month, or 0 where it is marked as unknown.
std::optional<unsigned> small_number(std::string_view text) {
  if (text.size() > 2) return std::nullopt;
  if (text.find_first_not_of("x?") == std::string_view::npos) return 0;
  if (!is_whole_number(text)) return std::nullopt;
  return static_cast<unsigned>(*parse_number(text));
}

/// Noon of that day.
double in_years(chrono::year_month_day date) {
  const chrono::year year = date.year();
  const chrono::days since = chrono::sys_days(date) - chrono::sys_days(year / 1 / 1);
  return static_cast<int>(year) +
         (static_cast<double>(since.count()) + 0.5) / (year.is_leap() ? 366 : 365);
}

std::optional<Date> date_of(std::string_view year_text, std::string_view month_text,
                            std::string_view day_text) {
  for (const std::string_view ending : {"st", "nd", "rd", "th"}) {
    if (day_text.size() > 2 && day_text.ends_with(ending)) day_text.remove_suffix(2);
  }
  const auto number = year_in(year_text);
  const auto month = month_named(month_text) ? month_named(month_text) : small_number(month_text);
  const auto day = small_number(day_text);
  if (!number || !month || !day || (*month == 0 && *day != 0)) return std::nullopt;
  const chrono::year year(*number);
  if (*month == 0) return Date{in_years(year / 1 / 1), in_years(year / 12 / 31)};
  const chrono::year_month_day first =
      year / chrono::month(*month) / chrono::day(std::max(*day, 1U));
  if (!first.ok()) return std::nullopt;
  return Date{in_years(first), in_years(*day > 0 ? first : year / first.month() / chrono::last)};
}

std::string_view without_time(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) return text;
  return text.substr(0, text.find_last_of("t ", colon));
}

/// What a text means if the day comes before the month, and if after. They are the same unless
/// both are numbers in front of the year.
using Readings = std::array<std::optional<Date>, 2>;

Readings readings_of(std::string_view written) {
  constexpr std::size_t kCompactDigits = 8;
  const std::string lower = lower_case(trim(written));
  const std::string_view text = without_time(lower);
  const auto only = [](std::optional<Date> date) { return Readings{date, date}; };
  if (text.size() == kCompactDigits && is_whole_number(text))
    return only(date_of(text.substr(0, 4), text.substr(4, 2), text.substr(6)));
  Parts parts = parts_of(text, "-/._, ");
  if (parts.empty() || parts.size() > 3 || text.starts_with('-')) return {};
  if (const auto years = parse_decimal(text);
      years && parts.size() == 2 && year_in(parts[0]) && is_whole_number(parts[1]))
    return only(Date{*years, *years});
  if (year_in(parts[0])) {
    parts.resize(3);
    return only(date_of(parts[0], parts[1], parts[2]));
  }
  if (parts.size() < 3) return only(date_of(parts.back(), parts[0], ""));
  const Readings both{date_of(parts[2], parts[1], parts[0]), date_of(parts[2], parts[0], parts[1])};
  if (month_named(parts[0])) return only(both[1]);
  return month_named(parts[1]) ? only(both[0]) : both;
}

/// For a part of a name, where a low number of four digits is more likely a strain's.
bool is_date(std::string_view text) {
  constexpr double kFirstYearInNames = 1900;
  return std::ranges::any_of(readings_of(text), [](const std::optional<Date>& date) {
    return date && date->earliest >= kFirstYearInNames;
  });
}

InputError date_error(const WrittenDate& date, std::string_view complaint) {
  return {date.where,
          fmt::format("the date {} of {} {}", excerpt(date.text), excerpt(date.owner), complaint)};
}

/// Whether it is written as a whole date, though it may be an impossible one.
bool has_form_of_date(std::string_view text) {
  const Parts parts = parts_of(text, "-/.");
  return parts.size() == 3 && std::ranges::all_of(parts, is_whole_number) &&
         (year_in(parts[0]) || (small_number(parts[0]) && small_number(parts[1])));
}

/// As in A/Sydney/2005/97, whose 2005 is no year.
bool ends_in_short_year(std::string_view field) {
  const Parts parts = split(field, "/");
  return parts.size() >= 3 && parts.back().size() == 2 && is_whole_number(parts.back()) &&
         !year_in(parts[parts.size() - 3]);
}

std::optional<std::string> date_at_end(const Parts& fields) {
  if (fields.size() >= 3) {
    // In a strain's name, the numbers before the year are no day and month.
    const auto three = std::span(fields).last(3);
    std::string joined = fmt::format("{}_{}_{}", three[0], three[1], three[2]);
    const bool is_iso = year_in(three[0]) && three[1].size() == 2 && three[2].size() == 2;
    if (is_iso || (month_named(three[1]) && is_date(joined))) return joined;
  }
  const std::string_view last = fields.back();
  if (is_date(last) || has_form_of_date(last) || ends_in_short_year(last)) return std::string(last);
  for (std::size_t at = 1; at < last.size(); ++at) {
    const std::string_view rest = last.substr(at);
    const bool starts_part = last[at - 1] == '/' || last[at - 1] == '-' || last[at - 1] == '.';
    if (starts_part && year_in(rest.substr(0, kYearDigits)) &&
        (is_date(rest) || has_form_of_date(rest)))
      return std::string(rest);
  }
  return std::nullopt;
}

/// The parts of a name, less the numbers of accessions such as EPI_ISL_2045.
Parts fields_of_name(std::string_view name) {
  constexpr std::array<std::string_view, 6> kBeforeNumber{"isl",   "epi", "gi",
                                                          "taxid", "acc", "accession"};
  Parts fields;
  std::string before;
  for (const std::string_view field : parts_of(name, "_|@=,;() \t")) {
    const bool is_accession =
        is_whole_number(field) && std::ranges::count(kBeforeNumber, before) > 0;
    before = lower_case(field);
    if (!is_accession && !before.starts_with("epi-isl-")) fields.push_back(field);
  }
  return fields;
}

bool ends_in_serial_number(std::string_view name) {
  const Parts fields = fields_of_name(name);
  if (fields.empty() || date_at_end(fields)) return false;
  return parse_number(split(fields.back(), "-/").back()).has_value();
}

/// Every part of a name that may be its date.
std::vector<std::string> dates_among(const Parts& fields) {
  std::vector<std::string> found;
  for (const std::string_view field : fields) {
    const bool is_whole = is_date(field) || has_form_of_date(field);
    for (const std::string_view part : is_whole ? Parts{field} : parts_of(field, "/")) {
      if ((is_whole || is_date(part)) && std::ranges::count(found, part) == 0)
        found.emplace_back(part);
    }
  }
  // A year that a fuller date repeats is no second date.
  const std::vector<std::string> all = found;
  std::erase_if(found, [&](const std::string& year) {
    return year_in(year) && std::ranges::any_of(all, [&](const std::string& other) {
             return other != year && other.find(year) != std::string::npos;
           });
  });
  return found;
}

/// Whether an earlier field is plainly a date, or ends in a year as a strain's name does, and is
/// over a year from the `number` at the name's end. A strain may be named a year before it is
/// dated.
bool contradicts(const Parts& fields, std::string_view number) {
  constexpr double kMostYearsApart = 1.5;
  const auto middle_of = [](std::string_view text) {
    const Readings readings = readings_of(text);
    return readings[0].value_or(readings[1].value_or(Date{})).middle();
  };
  return std::ranges::any_of(
      std::span(fields).first(fields.size() - 1), [&](std::string_view field) {
        const std::string_view date = is_date(field) ? field : split(field, "/").back();
        return !year_in(field) && is_date(date) &&
               std::abs(middle_of(date) - middle_of(number)) > kMostYearsApart;
      });
}

/// What may be the date of a name. It has a date if there is exactly one.
std::vector<std::string> possible_dates(std::string_view name, bool trusts_last_number) {
  const Parts fields = fields_of_name(name);
  const std::optional<std::string> last = fields.empty() ? std::nullopt : date_at_end(fields);
  // A bare number may be a serial one, unless it ends a strain's name.
  const bool is_bare =
      last && parse_number(*last) && fields.back().find('/') == std::string_view::npos;
  if (last && (!is_bare || (trusts_last_number && !contradicts(fields, *last)))) return {*last};
  std::vector<std::string> found = dates_among(fields);
  if (last && std::ranges::none_of(found, [&](const std::string& date) {
        return date.find(*last) != std::string::npos;
      }))
    found.push_back(*last);
  return found;
}

InputError undated_name(std::string_view name, const Location& where,
                        std::span<const std::string> found) {
  return InputError(
      where, fmt::format(
                 "the name {} {}; end it with one, as in _2009-04-26 or "
                 "_2009, name its part with --date-field, or give a table with --dates FILE",
                 excerpt(name),
                 found.empty() ? "has no readable date" : "may have the date " + listed(found, 4)));
}

}  // namespace

std::optional<int> Date::season(unsigned month) const {
  const auto season_at = [&](double moment) {
    constexpr double kHalfDay = 0.5 / 365;
    const auto year = static_cast<int>(moment);
    const double start = in_years(chrono::year(year) / chrono::month(month) / 1) - kHalfDay;
    return moment >= start || month == 1 ? year : year - 1;
  };
  return season_at(earliest) == season_at(latest) ? std::optional(season_at(latest)) : std::nullopt;
}

std::vector<Date> parse_dates(std::span<const WrittenDate> dates, DateOrder order) {
  std::vector<Readings> readings;
  std::string reason = "--date-order says";
  for (const WrittenDate& date : dates) {
    const Readings& found = readings.emplace_back(readings_of(date.text));
    if (!found[0] && !found[1]) {
      throw date_error(date,
                       "cannot be read; write a real date with a four-digit year, as in "
                       "2009-04-26, 26 Apr 2009, 2009-04, 2009 or 2009.32");
    }
    if (order != DateOrder::kUnknown || (found[0] && found[1])) continue;
    order = found[0] ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
    reason = excerpt(date.text) + " shows";
  }
  std::vector<Date> parsed;
  for (std::size_t i = 0; i < dates.size(); ++i) {
    const auto& [day_first, month_first] = readings[i];
    if (order == DateOrder::kUnknown && day_first->middle() != month_first->middle()) {
      throw date_error(dates[i],
                       "may have the day or the month first; add --date-order dmy or "
                       "--date-order mdy");
    }
    const bool is_day_first = order != DateOrder::kMonthFirst;
    const std::optional<Date>& chosen = is_day_first ? day_first : month_first;
    if (!chosen) {
      throw date_error(dates[i], fmt::format("cannot have the {} first, as {} that dates do; write "
                                             "every date in one way",
                                             is_day_first ? "day" : "month", reason));
    }
    parsed.push_back(*chosen);
  }
  return parsed;
}

std::vector<std::string> dates_in_names(std::span<const std::string> names,
                                        std::span<const Location> places, Undated undated) {
  const bool trusts_last_number = std::ranges::none_of(names, ends_in_serial_number);
  std::vector<std::string> dates;
  dates.reserve(names.size());
  for (const std::string& name : names) {
    const std::vector<std::string> found = possible_dates(name, trusts_last_number);
    dates.push_back(found.size() == 1 ? found.front() : "");
  }
  const auto first = static_cast<std::size_t>(std::ranges::find(dates, "") - dates.begin());
  const bool has_some = !std::ranges::all_of(dates, &std::string::empty);
  if (first == dates.size() || (undated == Undated::kLeftOut && has_some)) return dates;
  throw undated_name(names[first], places[first], possible_dates(names[first], trusts_last_number));
}

std::optional<unsigned> month_named(std::string_view word) {
  constexpr std::array<std::string_view, 12> kMonths{
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  for (unsigned month = 0; month < kMonths.size() && word.size() >= 3; ++month) {
    if (kMonths[month].starts_with(lower_case(word))) return month + 1;
  }
  return std::nullopt;
}

std::optional<int> parse_season(std::string_view text) {
  // The bytes above ASCII are those of an en dash.
  const Parts parts = parts_of(text, "-/_., \xE2\x80\x93");
  const auto year = parts.empty() || parts.size() > 2 ? std::nullopt : year_in(parts[0]);
  if (!year || parts.size() == 1 || parse_decimal(trim(text)) == *year) return year;
  const bool is_next = parts[1].size() >= 2 && std::to_string(*year + 1).ends_with(parts[1]);
  return is_next && !parse_decimal(trim(text)) ? year : std::nullopt;
}

}  // namespace treeatlas
