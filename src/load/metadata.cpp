#include "load/metadata.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "load/sheet_join.hpp"
#include "load/tree_keys.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kMostValuesListed = 8;

/// Values with equal forms are one level.
using Form = std::string (*)(std::string_view);

Form form_of(Metadata::Values values) {
  return values == Metadata::Values::kIdentifiers ? identifier_form : plain_form;
}

std::string as_typed(std::string_view text) { return std::string(text); }

/// Whether letter case tells alleles apart, as in Aa, AaBb and Wx/wx.
bool is_genotype(std::string_view value) {
  const std::string text = lower_case(value);
  const std::size_t slash = text.find('/');
  if (slash != std::string::npos) return text.substr(0, slash) == text.substr(slash + 1);
  for (std::size_t i = 0; i < text.size(); i += 2) {
    if (text[i] < 'a' || text[i] > 'z' || text[i] != text[i + 1]) return false;
  }
  return true;
}

/// Every column that `find_column` could take for this name.
std::vector<std::size_t> columns_named(std::span<const std::string> columns,
                                       const std::string& name) {
  const Form form = std::ranges::count(columns, name) > 0 ? as_typed : plain_form;
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (form(columns[i]) == form(name)) places.push_back(i);
  }
  return places;
}

/// A tree's value in one of the columns of a name; empty if it is missing.
struct Cell {
  std::string_view value;
  std::string_view file;
  std::size_t line = 0;
  std::size_t column = 0;
};

/// Fills `kept` if it has no value, and refuses a `cell` that contradicts it.
void combine(Cell& kept, const Cell& cell, const std::string& column, Form form) {
  if (kept.value.empty()) kept = cell;
  if (cell.value.empty() || composed(kept.value) == composed(cell.value)) return;
  if (form(kept.value) == form(cell.value) && !is_genotype(cell.value)) return;
  throw InputError({std::string(cell.file), cell.line},
                   fmt::format("two columns named {} disagree: column {} has {}, but column {} of "
                               "{}, line {}, has {}; rename or delete one",
                               excerpt(column), cell.column + 1, excerpt(cell.value),
                               kept.column + 1, kept.file, kept.line, excerpt(kept.value)));
}

/// The different spellings of each level, in order of appearance.
std::vector<std::vector<std::string>> spellings_of(std::span<const std::string> cells, Form form) {
  std::vector<std::vector<std::string>> levels;
  std::unordered_map<std::string, std::size_t> level_of;
  std::unordered_set<std::string_view> seen;
  for (const std::string& cell : cells) {
    if (cell.empty() || !seen.insert(cell).second) continue;
    const auto [level, is_new] = level_of.try_emplace(form(cell), levels.size());
    if (is_new) levels.emplace_back();
    levels[level->second].push_back(cell);
  }
  return levels;
}

std::string quoted_list(std::vector<std::string> spellings) {
  for (std::string& spelling : spellings) spelling = excerpt(spelling);
  return listed(spellings, kMostValuesListed);
}

bool differ_beyond_decimal_mark(std::span<const std::string> spellings) {
  return std::ranges::any_of(spellings, [&](const std::string& spelling) {
    return with_decimal_point(spelling) != with_decimal_point(spellings.front());
  });
}

/// Returns `form`, or one that keeps spellings apart if they are genotypes or all that tells the
/// trees apart. Either way it names the spellings.
Form settle_spellings(std::span<const std::string> cells, const std::string& column, Form form,
                      const Context& context) {
  const auto levels = spellings_of(cells, form);
  for (const auto& spellings : levels) {
    if (!differ_beyond_decimal_mark(spellings)) continue;
    if (levels.size() > 1 && !is_genotype(spellings.front())) continue;
    context.warn(fmt::format(
        "column {} is read as typed, so {} are different values; spell them alike if they are one",
        excerpt(column), quoted_list(spellings)));
    return with_decimal_point;
  }
  std::vector<std::string> merged;
  for (const auto& spellings : levels) {
    if (spellings.size() > 1) merged.push_back(fmt::format("({})", quoted_list(spellings)));
  }
  if (merged.empty()) return form;
  const std::string message = fmt::format("column {} has spellings that are read as one value: {}",
                                          excerpt(column), listed(merged, merged.size()));
  if (std::ranges::any_of(levels, differ_beyond_decimal_mark)) {
    context.warn(message + "; rename them if they differ");
  } else {
    context.notice(message);
  }
  return form;
}

}  // namespace

Metadata::Metadata(const Roster& trees, std::span<const std::string> paths,
                   std::span<const std::string> wanted, const Context& context)
    : trees_(&trees) {
  for (const std::string& path : paths) {
    Joined joined{read_sheet(path, wanted, context), {}};
    joined.row_of_tree = join_sheet(trees, joined.sheet, context);
    sheets_.push_back(std::move(joined));
  }
}

std::optional<std::vector<std::string>> Metadata::cells_of(const std::string& column,
                                                           Values values) const {
  std::vector<Cell> found(trees_->size());
  bool exists = false;
  std::vector<std::vector<std::size_t>> places;
  for (const Run& run : trees_->runs()) places.push_back(columns_named(run.columns, column));
  for (std::size_t tree = 0; tree < found.size(); ++tree) {
    const TreeInfo& info = trees_->info(tree);
    for (const std::size_t place : places[info.run]) {
      exists = true;
      combine(found[tree], {info.cells[place], trees_->runs()[info.run].file, info.line, place},
              column, form_of(values));
    }
  }
  for (const auto& [sheet, row_of_tree] : sheets_) {
    for (const std::size_t place : columns_named(sheet.columns, column)) {
      exists = true;
      for (std::size_t tree = 0; tree < found.size(); ++tree) {
        if (row_of_tree[tree] == kNone) continue;
        const Sheet::Row& row = sheet.rows[row_of_tree[tree]];
        if (row.is_missing(place)) continue;
        combine(found[tree], {row.cells[place], sheet.file, row.line, place}, column,
                form_of(values));
      }
    }
  }
  const std::string name = plain_form(column);
  if (!exists && name != "file" && name != "run") return std::nullopt;
  std::vector<std::string> cells;
  for (std::size_t tree = 0; tree < found.size(); ++tree) {
    const Run& run = trees_->runs()[trees_->info(tree).run];
    const std::string_view built_in = name == "run" ? run.name : run.file_name;
    cells.push_back(exists ? composed(found[tree].value) : std::string(built_in));
  }
  return cells;
}

std::vector<std::string> Metadata::columns() const {
  std::vector<std::string> known;
  std::unordered_set<std::string_view> seen;
  const auto add = [&](std::span<const std::string> names) {
    for (const std::string& name : names) {
      if (!name.empty() && seen.insert(name).second) known.push_back(name);
    }
  };
  for (const Run& run : trees_->runs()) add(run.columns);
  for (const Joined& joined : sheets_) add(joined.sheet.columns);
  return known;
}

std::vector<NumberMarks> Metadata::marks() const {
  std::vector<NumberMarks> all;
  for (const Run& run : trees_->runs()) {
    all.resize(std::max(all.size(), run.file_number + 1));
    all[run.file_number] = NumberMarks(run.has_semicolons ? ';' : ',');
  }
  for (std::size_t tree = 0; tree < trees_->size(); ++tree) {
    const TreeInfo& info = trees_->info(tree);
    for (const std::string& cell : info.cells) all[trees_->runs()[info.run].file_number].see(cell);
  }
  for (const Joined& joined : sheets_) all.push_back(joined.sheet.marks);
  return all;
}

Factor Metadata::factor(const std::string& column, Values values, const Context& context) const {
  const auto cells = cells_of(column, values);
  if (!cells) {
    const std::vector<std::string> known = columns();
    throw InputError(fmt::format("there is no column {}; {}", excerpt(column),
                                 known.empty()
                                     ? "give a table that has it with --meta FILE"
                                     : "the columns are " + listed(known, 3 * kMostValuesListed)));
  }
  // File names are what they are; typed values may have several spellings.
  const bool is_typed = plain_form(column) != "file" && plain_form(column) != "run";
  const Form form =
      is_typed ? settle_spellings(*cells, column, form_of(values), context) : as_typed;
  Factor factor;
  std::unordered_map<std::string, Index> level_of;
  for (const std::string& cell : *cells) {
    if (is_typed && cell.empty()) {
      factor.of_tree.push_back(kNone);
      continue;
    }
    const auto [level, is_new] =
        level_of.try_emplace(form(cell), static_cast<Index>(level_of.size()));
    if (is_new) factor.levels.push_back(cell);
    factor.of_tree.push_back(level->second);
  }
  return factor;
}

}  // namespace treeatlas
