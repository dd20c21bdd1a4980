#include "io/name_dates.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/name_rows.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

std::vector<WrittenDate> dates_in_table(std::span<const std::string> names,
                                        const DateSource& source, Undated undated,
                                        const Context& context) {
  std::vector<std::string> headings{"date",          "collection date", "collection-date",
                                    "sampling date", "sample date",     "year"};
  if (!source.column.empty()) headings = {source.column};
  const Sheet sheet = read_sheet(source.table, headings, context);
  const auto date = find_any_column(sheet.columns, headings);
  if (!date) {
    throw InputError({sheet.file},
                     fmt::format("there is no column {} among {}; give the table a header, and "
                                 "name its dates with --date-column",
                                 excerpt(headings.front()), listed(sheet.columns, 12)));
  }
  const std::vector<const Sheet::Row*> rows = rows_of_names(sheet, names, *date);
  std::vector<WrittenDate> written;
  std::vector<std::string> absent;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (rows[i] == nullptr) {
      absent.push_back(excerpt(names[i]));
    } else if (undated == Undated::kRefused || !rows[i]->is_missing(*date)) {
      written.push_back({rows[i]->cells[*date], {sheet.file, rows[i]->line}, names[i]});
    }
  }
  if (absent.empty() || (undated == Undated::kLeftOut && !written.empty())) return written;
  throw InputError(
      {sheet.file},
      fmt::format("there is no row for {}; add a name and a date for each", listed(absent, 5)));
}

std::string field_of(const std::string& name, std::string_view field, const Location& where) {
  const bool from_end = field.size() > 2 && field[2] == '-';
  const std::string_view digits =
      field.substr(std::min<std::size_t>(from_end ? 3 : 2, field.size()));
  const double number = is_whole_number(digits) ? parse_number(digits).value_or(0) : 0;
  if (number == 0 || field[1] != ':')
    throw InputError("--date-field takes a separator and a number, as in '|:2' or /:-1, not " +
                     excerpt(field));
  std::vector<std::string_view> parts = split(name, field.substr(0, 1));
  if (parts.back().empty()) parts.pop_back();
  if (number > static_cast<double>(parts.size())) {
    throw InputError(where, fmt::format("the name {} has only {}; change --date-field",
                                        excerpt(name), counted(parts.size(), "part")));
  }
  const auto place = static_cast<std::size_t>(number);
  return std::string(parts[from_end ? parts.size() - place : place - 1]);
}

}  // namespace

Dated date_names(std::span<const std::string> names, std::span<const Location> places,
                 const DateSource& source, const Context& context, Undated undated) {
  Dated dated;
  if (source.table.empty() || source.table == "names") {
    if (!source.column.empty()) throw InputError("--date-column is for a table: add --dates FILE");
    const std::vector<std::string> found =
        source.field.empty() ? dates_in_names(names, places, undated) : std::vector<std::string>();
    for (std::size_t i = 0; i < names.size(); ++i) {
      std::string text =
          source.field.empty() ? found[i] : field_of(names[i], source.field, places[i]);
      if (undated == Undated::kRefused || !is_missing(text))
        dated.written.push_back({std::move(text), places[i], names[i]});
    }
  } else {
    if (!source.field.empty())
      throw InputError("--date-field is for dates in names; leave out --dates FILE");
    dated.written = dates_in_table(names, source, undated, context);
  }
  dated.dates = parse_dates(dated.written, source.order);
  return dated;
}

}  // namespace treeatlas
