#include "io/windows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "io/tree_collector.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

using Counted = WindowJoin::Counted;

/// A BED file has no header, so its first row is a window.
Sheet read_windows(const std::string& path, const Context& context) {
  Sheet sheet = read_sheet(path, chromosome_headings(), context);
  if (sheet.columns.size() < 2 || !is_whole_number(sheet.columns[1])) return sheet;
  sheet.rows.insert(sheet.rows.begin(), {.cells = sheet.columns});
  const bool has_ends = sheet.columns.size() > 2 && is_whole_number(sheet.columns[2]);
  std::ranges::fill(sheet.columns, "");
  sheet.columns[0] = "chromosome";
  sheet.columns[1] = "start";
  if (has_ends) sheet.columns[2] = "end";
  return sheet;
}

std::size_t windows_in(const TreeFile& file, Counted counted) {
  if (counted == Counted::kLines) return file.last_line;
  return file.trees + (counted == Counted::kTrees ? 0 : file.gaps);
}

std::size_t windows_in(std::span<const TreeFile> files, Counted counted) {
  std::size_t sum = 0;
  for (const TreeFile& file : files) sum += windows_in(file, counted);
  return sum;
}

/// The first way of counting in which the `files` have as many windows as there are `rows`.
std::optional<Counted> way_to_count(std::span<const TreeFile> files, std::size_t rows) {
  for (const Counted counted : {Counted::kTrees, Counted::kTreesAndGaps}) {
    if (windows_in(files, counted) == rows) return counted;
  }
  if (std::ranges::any_of(files, [](const TreeFile& file) { return file.last_line == 0; }))
    return std::nullopt;
  // Empty lines at the very end may or may not be windows.
  const std::size_t most = windows_in(files, Counted::kLines);
  const std::size_t fewest = most - files.back().last_line + files.back().last_filled_line;
  return fewest <= rows && rows <= most ? std::optional(Counted::kLines) : std::nullopt;
}

}  // namespace

std::span<const std::string> chromosome_headings() {
  static const std::vector<std::string> kHeadings{"chromosome", "chrom",        "#chrom", "chr",
                                                  "scaffold",   "scaf",         "contig", "seqid",
                                                  "seqnames",   "linkage group"};
  return kHeadings;
}

WindowJoin::WindowJoin(std::span<const std::string> paths, std::span<const TreeFile> files,
                       const Context& context) {
  if (paths.size() == 1) {
    add_sheet(paths.front(), files, context);
    return;
  }
  if (paths.size() != files.size()) {
    throw InputError(fmt::format(
        "there are {} and {} of trees; give --window-file once, or once for each in their order",
        counted(paths.size(), "window file"), counted(files.size(), "file")));
  }
  for (std::size_t i = 0; i < paths.size(); ++i) add_sheet(paths[i], files.subspan(i, 1), context);
}

void WindowJoin::add_sheet(const std::string& path, std::span<const TreeFile> files,
                           const Context& context) {
  const Sheet& sheet = sheets_.emplace_back(read_windows(path, context));
  const std::size_t trees = windows_in(files, Counted::kTrees);
  const std::optional<Counted> way = way_to_count(files, sheet.rows.size());
  if (!way) {
    const std::size_t gaps = windows_in(files, Counted::kTreesAndGaps) - trees;
    throw InputError(
        {sheet.file},
        fmt::format("{} cannot be joined in order to {}{}; give one row for each, and a line with "
                    "NA for a window that has no tree",
                    counted(sheet.rows.size(), "row"), counted(trees, "tree"),
                    gaps > 0 ? fmt::format(" and {} with NA", counted(gaps, "line")) : ""));
  }
  std::size_t first = 0;
  for (const TreeFile& file : files) {
    rows_of_file_.push_back({sheets_.size() - 1, first, *way});
    first += windows_in(file, *way);
  }
  const std::size_t empty = sheet.rows.size() - trees;
  context.notice(at({sheet.file},
                    fmt::format("rows are matched to trees in order{}",
                                empty > 0 ? fmt::format("; {} no tree", counted(empty, "window has",
                                                                                "windows have"))
                                          : "")));
}

void WindowJoin::add_columns(Run& run) const {
  const Sheet& sheet = sheets_[rows_of_file_[run.file_number].sheet];
  run.columns.insert(run.columns.end(), sheet.columns.begin(), sheet.columns.end());
}

TreeInfo WindowJoin::joined(TreeInfo info, std::size_t file, std::size_t order) const {
  const Rows& rows = rows_of_file_[file];
  const Sheet& sheet = sheets_[rows.sheet];
  if (rows.counted == Counted::kLines) info.position = info.line;
  const Sheet::Row& row =
      sheet.rows[rows.first + (rows.counted == Counted::kTrees ? order : info.position - 1)];
  for (std::size_t column = 0; column < sheet.columns.size(); ++column)
    info.cells.push_back(row.is_missing(column) ? "" : row.cells[column]);
  return info;
}

}  // namespace treeatlas
