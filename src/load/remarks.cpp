#include "load/remarks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tree/least_length.hpp"
#include "tree/sample.hpp"
#include "treeatlas/analysis/inventory.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

std::string remark_on_roots(const TreeSet& trees, bool compared_as_rooted) {
  if (compared_as_rooted || !std::ranges::all_of(trees.trees(), &Tree::is_rooted)) return {};
  // A verdict is put into words after its analysis has ended, and must start no thread.
  const Context one_thread{.threads = 1};
  const std::size_t rooted = distinct_topologies(trees, true, one_thread).first_tree.size();
  if (rooted == distinct_topologies(trees, false, one_thread).first_tree.size()) return {};
  return fmt::format("As rooted trees they have {} topologies; {} to compare those.", rooted,
                     sample_of(trees).dated ? "leave out --unrooted" : "add --rooted");
}

std::string remark_on_least_length(const TreeSet& trees) {
  const std::optional<LeastLength> least = find_least_length(trees);
  if (!least) return {};
  return fmt::format(
      "{} of the inner branches have the least length that their program allows, and so are "
      "arbitrary; --collapse-length {:g} removes them.",
      percent(least->share), least->limit);
}

std::string with_spelling_questions(std::string complaint, const TreeSet& trees,
                                    const Context& context) {
  const Inventory inventory = take_inventory(trees, context.quiet());
  if (!inventory.alike_names.empty()) complaint += '.';
  for (const auto& [one, other] : inventory.alike_names)
    complaint += " " + ask_about_spelling(one, other);
  return complaint;
}

}  // namespace treeatlas
