#include "treeatlas/analysis/metadata.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "tree_keys.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kMostListed = 8;

using Keys = std::vector<std::vector<std::string>>;

/// For each tree, the first row whose cell in `column` is one of its keys: exactly, or else
/// loosely.
std::vector<Index> match_rows(const Sheet& sheet, std::size_t column, const Keys& keys,
                              const Keys& plain_keys) {
  std::unordered_map<std::string, Index> exact;
  std::unordered_map<std::string, Index> loose;
  for (Index row = 0; row < sheet.rows.size(); ++row) {
    exact.emplace(sheet.rows[row].cells[column], row);
    loose.emplace(plain_form(sheet.rows[row].cells[column]), row);
  }
  // A row that names one tree exactly is not for another whose name differs only in spelling.
  for (const std::vector<std::string>& own : keys) {
    if (exact.contains(own.front())) loose.erase(plain_form(own.front()));
  }
  std::vector<Index> rows(keys.size(), kNone);
  for (std::size_t tree = 0; tree < keys.size(); ++tree) {
    for (std::size_t i = 0; i < keys[tree].size() && rows[tree] == kNone; ++i) {
      if (const auto found = exact.find(keys[tree][i]); found != exact.end()) {
        rows[tree] = found->second;
      } else if (const auto alike = loose.find(plain_keys[tree][i]); alike != loose.end()) {
        rows[tree] = alike->second;
      }
    }
  }
  return rows;
}

std::size_t count_matched(std::span<const Index> row_of_tree) {
  std::set<Index> rows(row_of_tree.begin(), row_of_tree.end());
  return rows.size() - rows.count(kNone);
}

/// Refuses two rows that say different things of one tree, and warns of rows for no tree.
void check_rows(const Sheet& sheet, std::size_t key, std::span<const Index> row_of_tree,
                const Context& context) {
  std::unordered_map<std::string, Index> used;
  for (const Index row : row_of_tree) {
    if (row != kNone) used.emplace(sheet.rows[row].cells[key], row);
  }
  std::vector<std::string> unmatched;
  for (const Sheet::Row& row : sheet.rows) {
    const auto found = used.find(row.cells[key]);
    if (found == used.end()) {
      unmatched.push_back(fmt::format("{} (line {})", excerpt(row.cells[key]), row.line));
    } else if (row.cells != sheet.rows[found->second].cells) {
      throw InputError({sheet.file, row.line},
                       fmt::format("{} has another, different row on line {}; keep one",
                                   excerpt(row.cells[key]), sheet.rows[found->second].line));
    }
  }
  if (unmatched.empty()) return;
  context.warn(
      at({sheet.file}, fmt::format("no tree is named by {}: {}", counted(unmatched.size(), "row"),
                                   listed(unmatched, kMostListed))));
}

}  // namespace

Metadata::Metadata(const TreeSet& trees, std::span<const std::string> paths,
                   std::span<const std::string> wanted, const Context& context)
    : trees_(&trees) {
  Keys keys;
  Keys plain_keys;
  for (std::size_t tree = 0; tree < trees.size() && !paths.empty(); ++tree) {
    keys.push_back(keys_of(trees, tree));
    std::ranges::transform(keys.back(), std::back_inserter(plain_keys.emplace_back()), plain_form);
  }
  for (const std::string& path : paths) {
    Joined joined{read_sheet(path, wanted, context), {}};
    const Sheet& sheet = joined.sheet;
    // The key is the column that names the most trees. One without a heading only numbers the
    // rows, unless nothing else matches.
    std::size_t key = 0;
    for (std::size_t column = 0; column < sheet.columns.size(); ++column) {
      const auto is_this = [&](const std::string& name) {
        return find_column(sheet.columns, name) == column;
      };
      if (column > 0 && std::ranges::any_of(wanted, is_this) &&
          count_matched(joined.row_of_tree) > 0)
        continue;
      std::vector<Index> rows = match_rows(sheet, column, keys, plain_keys);
      const std::size_t to_beat =
          sheet.columns[key].empty() ? 0 : count_matched(joined.row_of_tree);
      if (count_matched(rows) <= to_beat) continue;
      joined.row_of_tree = std::move(rows);
      key = column;
    }
    if (joined.row_of_tree.empty()) {
      throw InputError(
          {sheet.file},
          fmt::format("no row names a tree or its file; add a column of names such as {}",
                      excerpt(trees.info(0).name)));
    }
    check_rows(sheet, key, joined.row_of_tree, context);
    sheets_.push_back(std::move(joined));
  }
}

std::optional<std::vector<std::string>> Metadata::cells_of(const std::string& column) const {
  std::vector<std::string> cells(trees_->size());
  for (const auto& [sheet, row_of_tree] : sheets_) {
    const auto place = find_column(sheet.columns, column);
    if (!place) continue;
    for (std::size_t tree = 0; tree < cells.size(); ++tree) {
      if (row_of_tree[tree] != kNone) cells[tree] = sheet.rows[row_of_tree[tree]].cells[*place];
    }
    return cells;
  }
  std::vector<std::optional<std::size_t>> places;
  for (const Run& run : trees_->runs()) places.push_back(find_column(run.columns, column));
  const bool in_tables =
      std::ranges::any_of(places, [](const auto& place) { return place.has_value(); });
  const std::string name = plain_form(column);
  if (!in_tables && name != "file" && name != "run") return std::nullopt;
  for (std::size_t tree = 0; tree < cells.size(); ++tree) {
    const TreeInfo& info = trees_->info(tree);
    const Run& run = trees_->runs()[info.run];
    if (!in_tables) cells[tree] = name == "run" ? run.name : run.file_name;
    if (places[info.run]) cells[tree] = info.cells[*places[info.run]];
  }
  return cells;
}

Factor Metadata::factor(const std::string& column) const {
  const auto cells = cells_of(column);
  if (!cells) {
    std::vector<std::string> known = trees_->runs().front().columns;
    for (const Joined& joined : sheets_)
      known.insert(known.end(), joined.sheet.columns.begin(), joined.sheet.columns.end());
    std::erase(known, "");
    throw InputError(fmt::format("there is no column {}; {}", excerpt(column),
                                 known.empty()
                                     ? "give a table that has it with --meta FILE"
                                     : "the columns are " + listed(known, 3 * kMostListed)));
  }
  // File names are what they are; typed values are one level however they were typed.
  const bool is_typed = plain_form(column) != "file" && plain_form(column) != "run";
  Factor factor;
  std::unordered_map<std::string, Index> level_of;
  for (const std::string& cell : *cells) {
    if (is_typed && is_missing(cell)) {
      factor.of_tree.push_back(kNone);
      continue;
    }
    const auto [level, is_new] = level_of.try_emplace(is_typed ? plain_form(cell) : cell,
                                                      static_cast<Index>(level_of.size()));
    if (is_new) factor.levels.push_back(cell);
    factor.of_tree.push_back(level->second);
  }
  return factor;
}

}  // namespace treeatlas
