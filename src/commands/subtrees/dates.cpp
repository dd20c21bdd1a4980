// Gives leaves and sequences their dates, from their names or from a table, and reads the
// table of outcomes by season.

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "commands/subtrees/parts.hpp"
#include "io/sheet.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// The ways in which a table may spell a name: whole, or as the first word of a FASTA header.
std::array<std::string, 2> keys_of(const std::string& name) {
  return {plain_form(name), plain_form(name.substr(0, name.find_first_of(" \t")))};
}

/// The column that holds the most of the names.
std::size_t column_of_names(const Sheet& sheet, std::span<const std::string> names) {
  std::set<std::string> known;
  for (const std::string& name : names) {
    for (const std::string& key : keys_of(name)) known.insert(key);
  }
  std::vector<std::size_t> hits(sheet.columns.size());
  for (const Sheet::Row& row : sheet.rows) {
    for (std::size_t col = 0; col < hits.size(); ++col)
      hits[col] += known.count(plain_form(row.cells[col]));
  }
  return static_cast<std::size_t>(std::ranges::max_element(hits) - hits.begin());
}

/// Of the `rows` whose name is like `name`, those that spell it exactly if any do, must agree.
const Sheet::Row& only_row(std::vector<const Sheet::Row*> rows, const std::string& name,
                           const Sheet& sheet, std::size_t key, std::size_t date) {
  const auto differs = [&](const Sheet::Row* row) { return row->cells[key] != name; };
  if (!std::ranges::all_of(rows, differs)) std::erase_if(rows, differs);
  for (const Sheet::Row* row : rows) {
    if (row->cells[date] == rows.front()->cells[date]) continue;
    throw InputError({sheet.file, row->line},
                     fmt::format("{} has another date on line {}; keep one of the two rows",
                                 excerpt(name), rows.front()->line));
  }
  return *rows.front();
}

std::vector<WrittenDate> dates_in_table(std::span<const std::string> names,
                                        const DateSource& source, const Context& context) {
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
  const std::size_t key = column_of_names(sheet, names);
  std::map<std::string, std::vector<const Sheet::Row*>> rows;
  for (const Sheet::Row& row : sheet.rows) rows[plain_form(row.cells[key])].push_back(&row);
  std::vector<WrittenDate> written;
  std::vector<std::string> absent;
  for (const std::string& name : names) {
    const auto [whole, first_word] = keys_of(name);
    const auto found = rows.find(rows.contains(whole) ? whole : first_word);
    if (found == rows.end()) {
      absent.push_back(excerpt(name));
      continue;
    }
    const Sheet::Row& row = only_row(found->second, name, sheet, key, *date);
    written.push_back({row.cells[*date], {sheet.file, row.line}, name});
  }
  if (absent.empty()) return written;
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

/// The columns of seasons and of outcomes.
std::pair<std::size_t, std::size_t> outcome_columns(const Sheet& sheet,
                                                    std::span<const std::string> headings,
                                                    const std::string& wanted) {
  const auto season = find_any_column(sheet.columns, headings);
  std::vector<Index> others = all_indices(sheet.columns.size());
  std::erase_if(others, [&](Index col) { return col == season || sheet.columns[col].empty(); });
  auto outcome = find_column(sheet.columns, wanted.empty() ? "outcome" : wanted);
  if (wanted.empty() && others.size() == 1) outcome = others.front();
  if (season && outcome) return {*season, *outcome};
  throw InputError({sheet.file}, fmt::format("the columns are {}; {}", listed(sheet.columns, 12),
                                             season ? "name the outcome's with --outcome-column"
                                                    : "one of them must be called season or year"));
}

}  // namespace

Dated date_names(std::span<const std::string> names, std::span<const Location> places,
                 const DateSource& source, const Context& context) {
  Dated dated;
  if (source.table.empty() || source.table == "names") {
    if (!source.column.empty()) throw InputError("--date-column is for a table: add --dates FILE");
    const std::vector<std::string> found =
        source.field.empty() ? dates_in_names(names, places) : std::vector<std::string>();
    for (std::size_t i = 0; i < names.size(); ++i) {
      dated.written.push_back(
          {source.field.empty() ? found[i] : field_of(names[i], source.field, places[i]), places[i],
           names[i]});
    }
  } else {
    if (!source.field.empty())
      throw InputError("--date-field is for dates in names; leave out --dates FILE");
    dated.written = dates_in_table(names, source, context);
  }
  dated.dates = parse_dates(dated.written, source.order);
  return dated;
}

std::map<int, double> read_outcomes(const OutcomeSource& source, const Context& context) {
  const std::vector<std::string> headings{"season", "year"};
  const Sheet sheet = read_sheet(source.table, headings, context);
  const auto [season_col, outcome_col] = outcome_columns(sheet, headings, source.column);
  std::map<int, double> outcomes;
  std::optional<bool> in_percent;
  for (const Sheet::Row& row : sheet.rows) {
    const auto fault = [&](std::string_view cell, std::string_view complaint) {
      return InputError({sheet.file, row.line}, fmt::format("{} {}", excerpt(cell), complaint));
    };
    const std::string_view cell = trim(row.cells[outcome_col]);
    if (is_missing(cell)) continue;
    const auto season = parse_season(row.cells[season_col]);
    if (!season)
      throw fault(row.cells[season_col], "is no season; write 2009, 2009-10 or 2009/2010");
    const bool has_sign = cell.ends_with('%');
    const auto value = sheet.number(row, trim(cell.substr(0, cell.size() - (has_sign ? 1 : 0))));
    if (!value) throw fault(cell, "is not a number; write one, or NA");
    if (in_percent.value_or(has_sign) != has_sign)
      throw fault(cell, "is not in the unit of the outcomes above it; give all or none a % sign");
    in_percent = has_sign;
    if (!outcomes.emplace(*season, *value).second)
      throw fault(row.cells[season_col], "has an outcome already; keep one row for each season");
  }
  return outcomes;
}

}  // namespace treeatlas
