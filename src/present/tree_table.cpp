#include "present/tree_table.hpp"

#include <algorithm>

#include "io/sheet.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas {
namespace {

/// Those of all the runs, each once.
std::vector<std::string> own_headings(const TreeSet& trees) {
  std::vector<std::string> headings;
  for (const Run& run : trees.runs()) {
    for (const std::string& heading : run.columns) {
      if (!heading.empty() && !std::ranges::contains(headings, heading))
        headings.push_back(heading);
    }
  }
  return headings;
}

Table::Texts own_cells(const TreeSet& trees, const std::string& heading) {
  Table::Texts cells;
  for (std::size_t tree = 0; tree < trees.size(); ++tree) {
    const TreeInfo& info = trees.info(tree);
    const std::vector<std::string>& columns = trees.runs()[info.run].columns;
    const auto place =
        static_cast<std::size_t>(std::ranges::find(columns, heading) - columns.begin());
    cells.push_back(place < info.cells.size() ? info.cells[place] : "");
  }
  return cells;
}

}  // namespace

Table tree_table(const TreeSet& trees, const Table& more) {
  Table table;
  std::vector<std::string> taken{"name", "tree"};
  const auto unused = [&](std::string heading) {
    while (find_column(taken, heading)) heading += "_2";
    return taken.emplace_back(std::move(heading));
  };
  table.add("name", trees.names());
  for (const std::string& heading : own_headings(trees)) {
    Table::Texts cells = own_cells(trees, heading);
    // The column in which the trees came is blank.
    if (std::ranges::all_of(cells, &std::string::empty)) continue;
    std::ranges::replace(cells, std::string(), std::string("NA"));
    table.add(unused(heading), std::move(cells));
  }
  for (const Table::Column& column : more.columns()) table.add(unused(column.name), column.cells);
  table.add_each("tree", trees.trees(),
                 [&](const Tree& tree) { return to_newick(tree, trees.taxa()); });
  return table;
}

}  // namespace treeatlas
