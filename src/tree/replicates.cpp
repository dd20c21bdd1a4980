#include "tree/replicates.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "tree/weights.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

bool is_named_as_bootstraps(const Run& run) {
  constexpr std::array<std::string_view, 5> kWords{"ufboot", "boottrees", "bootstraps", "bootstrap",
                                                   "bs"};
  const std::string name = lower_case(run.file_name);
  return std::ranges::any_of(split(name, "._-"), [&](std::string_view word) {
    return std::ranges::contains(kWords, word);
  });
}

}  // namespace

bool are_replicates(const TreeSet& trees) {
  // A folder of genes has a file for each, which may well be named for its bootstrap supports.
  const auto holds_bootstraps = [](const Run& run) {
    return run.trees_read > 1 && is_named_as_bootstraps(run);
  };
  return trees.has_traces() || first_unequal_weight(trees) != kNone ||
         (std::ranges::all_of(trees.runs(), holds_bootstraps) && trees.all_have_same_taxa());
}

}  // namespace treeatlas
