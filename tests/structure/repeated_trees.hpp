#pragma once

#include <string>
#include <utility>
#include <vector>

#include "treeatlas/io/read_trees.hpp"

namespace treeatlas::test {

/// So many copies of each Newick tree in turn, with their labels.
inline TreeSet repeated_trees(const std::vector<std::pair<int, std::string>>& counts) {
  std::string text;
  for (const auto& [count, newick] : counts) {
    for (int copy = 0; copy < count; ++copy) text += newick + "\n";
  }
  return parse_trees(text, {.keep_notes = true}, Context{});
}

}  // namespace treeatlas::test
