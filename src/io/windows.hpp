#pragma once

// Trees that are windows along a genome, and the tables that say where each window is.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "io/sheet.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

struct TreeFile;

/// The usual headings of a column of chromosomes.
std::span<const std::string> chromosome_headings();

/// Gives each tree the row of a table that has its place in the order of the windows. A line of the
/// trees' file that is NA or empty is a window without a tree, and takes a row too.
class WindowJoin {
 public:
  /// There is one of the `paths` for each of the `files`, or one for all. Throws `InputError`
  /// unless every window gets a row and every row a window.
  WindowJoin(std::span<const std::string> paths, std::span<const TreeFile> files,
             const Context& context);

  /// Appends the table's headings to the run's own.
  void add_columns(Run& run) const;
  /// The `info` of the tree that comes at this `order`, from 0, in this `file`, with its row's
  /// cells after its own.
  TreeInfo joined(TreeInfo info, std::size_t file, std::size_t order) const;

  /// What counts as a window in a file of trees.
  enum class Counted : std::uint8_t { kTrees, kTreesAndGaps, kLines };

 private:
  struct Rows {
    std::size_t sheet = 0;
    std::size_t first = 0;
    Counted counted = Counted::kTrees;
  };

  void add_sheet(const std::string& path, std::span<const TreeFile> files, const Context& context);

  std::vector<Sheet> sheets_;
  std::vector<Rows> rows_of_file_;
};

}  // namespace treeatlas
