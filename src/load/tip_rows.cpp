#include "load/tip_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "io/lines.hpp"
#include "io/sheet.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// A species, followed by its tips.
using SpeciesList = std::vector<std::string_view>;

std::vector<std::string_view> items_between(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> items;
  for (const std::string_view item : split(text, separators)) {
    if (!trim(item).empty()) items.push_back(trim(item));
  }
  return items;
}

/// "species: tip1,tip2". A colon after a separator, or before a tab, is part of a name in a table.
std::optional<SpeciesList> list_after_colon(std::string_view line) {
  const std::size_t colon = line.find_first_of(":\t,;");
  if (colon == std::string_view::npos || line[colon] != ':' ||
      trim(line.substr(colon + 1)).contains('\t'))
    return std::nullopt;
  SpeciesList list = items_between(line.substr(colon + 1), ",");
  list.insert(list.begin(), trim(line.substr(0, colon)));
  return list;
}

/// "species 2 tip1 tip2", whatever the number says.
std::optional<SpeciesList> list_after_count(std::string_view line) {
  const SpeciesList words = items_between(line, " \t");
  return words.size() > 2 && is_whole_number(words[1]) ? std::optional(words) : std::nullopt;
}

/// None unless every line is in the same one of ASTRAL's forms.
std::vector<TipRow> rows_of_lists(TextSource& source) {
  std::vector<TipRow> rows;
  std::optional<bool> has_colons;
  std::optional<InputError> miscount;
  LineReader reader(source);
  for (auto lines = reader.next_batch(); !lines.empty(); lines = reader.next_batch()) {
    for (const auto& [text, number] : lines) {
      if (trim(text).starts_with('#')) continue;
      if (!has_colons) has_colons = list_after_colon(text).has_value();
      const auto list = *has_colons ? list_after_colon(text) : list_after_count(text);
      if (!list) return {};
      const auto tips = std::span(*list).subspan(*has_colons ? 1 : 2);
      const Location where{source.name(), number};
      if (!*has_colons && !miscount && (*list)[1] != std::to_string(tips.size())) {
        miscount.emplace(where, fmt::format("{} is said to have {} tips, and {} follow; correct it",
                                            excerpt(list->front()), (*list)[1], tips.size()));
      }
      for (const std::string_view tip : tips)
        rows.push_back({std::string(tip), std::string(list->front()), {}, where});
    }
  }
  if (miscount) throw InputError(*miscount);
  return rows;
}

std::vector<TipRow> rows_of_table(const std::string& path, const Context& context) {
  using Names = std::vector<std::string>;
  const Names headings{"role", "species", "population", "group"};
  const Sheet sheet = read_sheet(path, headings, context);
  std::optional<std::size_t> name = find_any_column(sheet.columns, headings);
  std::optional<std::size_t> tip = find_any_column(
      sheet.columns, Names{"tip", "sample", "sample id", "individual", "leaf", "taxon", "label"});
  std::vector<TipRow> rows;
  if (sheet.columns.size() == 2 && !(tip && name)) {
    // With no heading that we know, the first row may be like the others.
    if (!tip && !name) rows.push_back({sheet.columns[0], sheet.columns[1], {}, {sheet.file}});
    tip = tip.value_or(1 - name.value_or(1));
    name = 1 - *tip;
  }
  if (!tip || !name) {
    throw InputError(
        {sheet.file},
        "a tip map needs a header with the columns tip and role (or species), and tree "
        "if tips' names repeat; or else just two columns, the tips first");
  }
  const auto tree = find_any_column(
      sheet.columns, Names{"tree", "patient", "patient id", "case", "case id", "file"});
  const bool has_trees = tree && tree != tip && tree != name;
  for (const Sheet::Row& row : sheet.rows) {
    const Location where{sheet.file, row.line};
    if (row.is_missing(*name))
      throw InputError(where, fmt::format("{} has no role; give it one", excerpt(row.cells[*tip])));
    rows.push_back({row.cells[*tip], row.cells[*name], has_trees ? row.cells[*tree] : "", where});
  }
  return rows;
}

}  // namespace

std::vector<TipRow> read_tip_rows(const std::string& path, const Context& context) {
  // The file may be a pipe, so it is read once, and held for the reader of tables.
  TextSource source(path, context);
  while (!source.exhausted()) source.extend(1);
  Context holding = context;
  holding.held = std::make_shared<const std::map<std::string, std::any>>(
      std::map<std::string, std::any>{{source.name(), std::string(source.window())}});
  const std::vector<TipRow> rows = rows_of_lists(source);
  return rows.empty() ? rows_of_table(source.name(), holding) : rows;
}

}  // namespace treeatlas
