// A table with a column of Newick trees: a RevBayes trace, or a sheet with a row for each patient.

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <utility>

#include "io/formats.hpp"
#include "io/lexer.hpp"
#include "io/limits.hpp"
#include "io/name_column.hpp"
#include "io/rows.hpp"
#include "io/sheet.hpp"
#include "io/windows.hpp"

namespace treeatlas {
namespace {

using Row = Sheet::Row;

constexpr std::size_t kNoColumn = std::string::npos;
/// So many rows show which column names the trees.
constexpr std::size_t kRowsForNames = 1000;

bool starts_like_tree(std::string_view cell) { return Words(cell).next() == "("; }

bool is_tree(std::string_view cell) {
  return starts_like_tree(cell) &&
         (cell.find(',') != std::string_view::npos || cell.ends_with(';'));
}

bool is_whole_tree(std::string_view cell) { return is_tree(cell) && cell.ends_with(';'); }

bool is_tree_heading(std::string_view heading) {
  const std::string plain = plain_form(heading);
  return plain == "tree" || plain == "newick";
}

bool ends_in_length(std::string_view cell) {
  const std::size_t colon = cell.rfind(':');
  return colon != std::string_view::npos && parse_number(cell.substr(colon + 1));
}

/// Whether the cells are the pieces of one tree that has lost a '(' and was cut at its commas.
bool is_damaged_newick(const Row& row) {
  const auto tree = std::ranges::find_if(row.cells, is_tree);
  const bool has_tree = tree != row.cells.end();
  const bool is_ended = has_tree && tree->ends_with(';');
  if (!is_ended && row.cells.back().ends_with(';')) return true;
  const bool is_branch = is_ended && ends_in_length(tree->substr(0, tree->size() - 1));
  return std::ranges::any_of(row.cells, [&](std::string_view cell) {
    if (starts_like_tree(cell)) return false;
    return std::ranges::count(cell, ')') > std::ranges::count(cell, '(') ||
           (is_branch && ends_in_length(cell));
  });
}

/// Whether a tree has a cell to itself, or between commas at least starts one.
std::size_t fit_as_row_of_tree(std::span<const TypedCell> cells, char separator) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::string_view cell = cells[i].typed.substr(cells[i].is_quoted ? 1 : 0);
    if (!starts_like_tree(cell)) continue;
    if (i > 0 || separator == ',') return 1;
    // A separator inside the tree, its final ';' or one in a later cell is not the table's.
    if (open_parentheses(cell) == 0 && cells[1].typed.find_first_of(kCellSeparators) != 0 &&
        cell.find(";,") == std::string_view::npos)
      return 1;
  }
  return 0;
}

class TreeTableReader {
 public:
  TreeTableReader(const std::string& file, char separator, std::size_t first_line,
                  TreeCollector& trees)
      : file_(&file), separator_(separator), first_line_(first_line), trees_(&trees) {}

  /// The rows must outlive the collector's next flush.
  void read(std::span<Row> rows) {
    if (separator_ == ',') std::ranges::for_each(rows, rejoin_trees);
    if (separator_ == ';') std::ranges::for_each(rows, [this](Row& row) { rejoin_tree_end(row); });
    for (std::size_t i = 0; i < rows.size(); ++i) read_first(rows.subspan(i));
  }

  void finish() const {
    if (!treeless_.empty()) warn_left_out(treeless_.front(), treeless_.size(), "end");
    if (empty_windows_ > 0)
      trees_->context().notice(
          at({*file_}, counted(empty_windows_, "window has", "windows have") + " no tree"));
  }

 private:
  /// The later rows help to find the trees' names.
  void read_first(std::span<const Row> rows) {
    const Row& row = rows.front();
    if (tree_column_ == kNoColumn) {
      if ((row.line < first_line_ || lacks_headed_tree(row)) &&
          std::ranges::none_of(row.cells, is_whole_tree)) {
        if (!row.cells.front().starts_with('#')) add_above(row);
        return;
      }
      find_header(row);
      may_be_newick_ = separator_ == ',' && !has_header_for(row);
      first_line_ = row.line;
      refuse_damaged_newick(row);
      find_columns(row);
      name_column_ = iteration_column_ != kNoColumn ? iteration_column_ : name_column_of(rows);
    }
    refuse_damaged_newick(row);
    if (repeats_header(row)) return;
    if (is_of_windows_ && is_missing(cell(row, tree_column_)) && row.filled() > 1) {
      ++empty_windows_;
      return;
    }
    if (!starts_like_tree(cell(row, tree_column_))) {
      if (!row.cells.front().starts_with('#')) treeless_.push_back(row.line);
      return;
    }
    if (!treeless_.empty()) {
      throw InputError({*file_, treeless_.front()},
                       fmt::format("this row has no tree in column {}; give it one, or delete it",
                                   column_name(tree_column_)));
    }
    add_tree(row);
  }

  /// A program that resumes a run may write its header again.
  bool repeats_header(const Row& row) const {
    const auto is_filled = [](const std::string& text) { return !text.empty(); };
    return std::ranges::equal(row.cells | std::views::filter(is_filled),
                              header_.cells | std::views::filter(is_filled));
  }

  static std::string_view cell(const Row& row, std::size_t column) {
    return column < row.cells.size() ? std::string_view(row.cells[column]) : "";
  }

  /// A tree typed into a comma-separated file without quotes was cut at its own commas.
  static void rejoin_trees(Row& row) {
    std::vector<std::string> cells;
    std::ptrdiff_t depth = 0;
    auto quoted = row.quoted_names.begin();
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      std::string& piece = row.cells[column];
      if (quoted != row.quoted_names.end() && *quoted == column) *quoted++ = cells.size();
      const auto change = std::ranges::count(piece, '(') - std::ranges::count(piece, ')');
      if (depth > 0) {
        cells.back().append(",").append(piece);
        depth += change;
      } else {
        depth = starts_like_tree(piece) ? open_parentheses(piece) : 0;
        cells.push_back(std::move(piece));
      }
    }
    row.cells = std::move(cells);
  }

  /// Between semicolons, the end of a tree without quotes makes an empty cell that the header
  /// lacks.
  void rejoin_tree_end(Row& row) {
    const auto tree = std::ranges::find_if(row.cells, is_tree);
    if (tree == row.cells.end()) treeless_width_ = std::max(treeless_width_, row.cells.size());
    if (row.cells.size() != treeless_width_ + 1 || row.cells.end() - tree < 3 || !tree[1].empty())
      return;
    const auto place = static_cast<std::size_t>(tree - row.cells.begin());
    for (std::size_t& column : row.quoted_names) column -= column > place ? 1 : 0;
    row.cells.erase(tree + 1);
  }

  /// Whether a header leaves no doubt that this row is a table's.
  bool has_header_for(const Row& row) const {
    return header_.cells.size() > 1 && !is_damaged_newick(header_) &&
           (header_.cells.size() == row.cells.size() ||
            std::ranges::any_of(header_.cells, is_tree_heading));
  }

  void refuse_damaged_newick(const Row& row) const {
    if (!may_be_newick_ || row.cells.front().starts_with('#')) return;
    // A whole tree alone on a line shows that the rows above it were Newick too.
    const bool is_bare = row.line != first_line_ && tree_column_ != 0 && row.cells.size() == 1 &&
                         is_tree(row.cells.front());
    if (!is_bare && !is_damaged_newick(row)) return;
    throw InputError({*file_, is_bare ? first_line_ : row.line},
                     "this line has part of a tree outside its parentheses; add the missing '(', "
                     "or if this is a table, give it a header with a column 'tree'");
  }

  void add_above(const Row& row) {
    above_.push_back(row);
    const auto heading = std::ranges::find_if(row.cells, is_tree_heading);
    if (heading != row.cells.end())
      headed_column_[row.cells.size()] = static_cast<std::size_t>(heading - row.cells.begin());
  }

  /// Whether the row has no value under the heading "tree", whatever its other cells look like.
  bool lacks_headed_tree(const Row& row) const {
    const auto found = headed_column_.find(row.cells.size());
    if (found == headed_column_.end()) return false;
    const std::string& value = row.cells[found->second];
    return !starts_like_tree(value) && is_missing(value);
  }

  /// The columns that may hold the trees. "(0.1, 0.5)" reads as Newick too, so it gives way to a
  /// column headed "tree" and to one whose tree ends in ';'.
  std::vector<std::size_t> tree_columns(const Row& row) const {
    std::vector<std::size_t> possible;
    std::vector<std::size_t> clear;
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      if (!is_tree(row.cells[column])) continue;
      possible.push_back(column);
      if (is_tree_heading(cell(header_, column)) || is_whole_tree(row.cells[column])) {
        clear.push_back(column);
      }
    }
    return clear.empty() ? possible : clear;
  }

  std::string column_name(std::size_t column) const {
    const std::string_view name = cell(header_, column);
    return name.empty() ? std::to_string(column + 1) : excerpt(name);
  }

  std::size_t column_named(std::string_view name) const {
    return find_column(header_.cells, name).value_or(kNoColumn);
  }

  void warn_left_out(std::size_t line, std::size_t rows, std::string_view place) const {
    trees_->context().warn(
        at({*file_, line}, fmt::format("left out {} with no tree at the {} of the table",
                                       counted(rows, "row"), place)));
  }

  /// Titles are narrower than the header, and a row of units comes after it.
  void find_header(const Row& first_tree) {
    if (above_.empty()) return;
    const auto width = [most = first_tree.filled()](const Row& row) {
      return std::min(row.filled(), most);
    };
    std::vector<std::size_t> widths(above_.size());
    std::ranges::transform(above_, widths.begin(), width);
    auto header = above_.begin() + (std::ranges::max_element(widths) - widths.begin());
    if (width(*header) == 1) header = above_.end() - 1;
    header_ = *header;
    if (++header != above_.end()) {
      warn_left_out(header->line, static_cast<std::size_t>(above_.end() - header), "top");
    }
  }

  void find_columns(const Row& row) {
    // R writes no heading above its row names.
    if (separator_ != ';' && header_.cells.size() + 1 == row.cells.size() &&
        header_.cells.size() > 1 && !row.cells.back().empty()) {
      header_.cells.insert(header_.cells.begin(), "");
    }
    std::vector<std::string> candidates;
    for (const std::size_t column : tree_columns(row)) {
      candidates.push_back(column_name(column));
      tree_column_ = column;
    }
    const std::string& asked = trees_->options().tree_column;
    if (!asked.empty()) tree_column_ = column_named(asked);
    if (!is_tree(cell(row, tree_column_)) || (asked.empty() && candidates.size() > 1)) {
      throw InputError({*file_, row.line},
                       candidates.empty()
                           ? "no cell of this row is a whole Newick tree; put each tree in one cell"
                           : fmt::format("there are trees in {} {}; choose one with --tree-column",
                                         candidates.size() == 1 ? "column" : "columns",
                                         listed(candidates, candidates.size())));
    }
    iteration_column_ = column_named("Iteration");
    replicate_column_ = column_named("Replicate_ID");
    is_of_windows_ = find_any_column(header_.cells, chromosome_headings()).has_value();
    trees_->set_columns(header_.cells, separator_);
  }

  std::size_t name_column_of(std::span<const Row> rows) const {
    std::vector<const Row*> with_trees;
    for (const Row& row : rows.first(std::min(rows.size(), kRowsForNames))) {
      if (starts_like_tree(cell(row, tree_column_))) with_trees.push_back(&row);
    }
    std::vector<std::size_t> others;
    for (std::size_t column = 0; column < rows[0].cells.size(); ++column) {
      if (!is_tree(rows[0].cells[column])) others.push_back(column);
    }
    return find_name_column(header_.cells, with_trees, others).value_or(kNoColumn);
  }

  void add_tree(const Row& row) {
    lacking_cells_ += header_.cells.size() - std::min(header_.cells.size(), row.cells.size());
    if (lacking_cells_ > kMostLackingCells) {
      throw InputError({*file_, row.line},
                       fmt::format("the rows so far are over {} cells shorter than the header, the "
                                   "limit; delete the headings of empty columns",
                                   kMostLackingCells));
    }
    TreeRecord record;
    record.newick = cell(row, tree_column_);
    const bool ended = record.newick.ends_with(';');
    if (ended) record.newick.remove_suffix(1);
    record.may_be_cut = !ended && !row.terminated;
    record.line = row.line;
    record.name = cell(row, name_column_);
    record.replicate = cell(row, replicate_column_);
    const std::optional<double> iteration = parse_number(cell(row, iteration_column_));
    if (iteration && *iteration >= 0 && *iteration < static_cast<double>(UINT64_MAX)) {
      record.iteration = static_cast<std::uint64_t>(*iteration);
    }
    for (std::size_t column = 0; column < header_.cells.size(); ++column) {
      const bool is_blank =
          column == tree_column_ || column >= row.cells.size() || row.is_missing(column);
      record.cells.emplace_back(is_blank ? "" : cell(row, column));
    }
    trees_->add(std::move(record));
  }

  const std::string* file_;
  char separator_;
  std::size_t first_line_;
  TreeCollector* trees_;
  /// The rows above the first tree.
  std::vector<Row> above_;
  /// For each width, the column that the last such row heads "tree".
  std::map<std::size_t, std::size_t> headed_column_;
  Row header_;
  /// Of the widest row without a tree, between semicolons.
  std::size_t treeless_width_ = 0;
  /// How many cells the rows so far lack beside the header.
  std::size_t lacking_cells_ = 0;
  /// Commas without a header may be those of damaged Newick.
  bool may_be_newick_ = false;
  std::size_t tree_column_ = kNoColumn;
  std::size_t name_column_ = kNoColumn;
  std::size_t iteration_column_ = kNoColumn;
  std::size_t replicate_column_ = kNoColumn;
  /// The lines of rows without a tree since the last one with.
  std::vector<std::size_t> treeless_;
  /// The rows are windows of a genome, of which some may have no tree.
  bool is_of_windows_ = false;
  std::size_t empty_windows_ = 0;
};

}  // namespace

void read_tree_table(TextSource& source, const TextLayout& layout, TreeCollector& trees) {
  const std::size_t first_line = 1 + count_line_ends(source.window().substr(0, layout.preamble));
  std::string_view rest = source.window().substr(layout.preamble);
  const std::string_view line = take_line(rest);
  const char separator =
      find_separator({&line, 1}, kCellSeparators, fit_as_row_of_tree).value_or('\t');
  TreeTableReader table(source.name(), separator, first_line, trees);
  RowReader reader(source, separator);
  for (auto batch = reader.next_batch(first_line + kRowsForNames); !batch.empty();
       batch = reader.next_batch()) {
    table.read(batch);
    trees.flush();
  }
  table.finish();
}

}  // namespace treeatlas
