#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <memory>

#include "tree/numbered_taxa.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/ranked/genealogy.hpp"

namespace treeatlas::ranked {
namespace {

using Count = boost::multiprecision::cpp_int;

/// The Euler zigzag number, by Seidel's triangle.
Count zigzag(std::size_t index) {
  std::vector<Count> row{1};
  for (std::size_t i = 0; i < index; ++i) {
    std::ranges::reverse(row);
    row.insert(row.begin(), 0);
    for (std::size_t j = 1; j < row.size(); ++j) row[j] += row[j - 1];
  }
  return row.back();
}

/// Steps through the sequences that start with 1 and give each later node an earlier parent that
/// has room, like an odometer. `is_branching` says which nodes take children.
void for_each_parents(std::span<const Index> is_branching,
                      const std::function<void(const std::vector<Index>&)>& visit) {
  std::vector<Index> last_label(is_branching.size() + 1, 1);
  for (std::size_t k = 0; k < is_branching.size(); ++k)
    last_label[k + 1] = last_label[k] + is_branching[k];
  std::vector<Index> parents(is_branching.size(), 1);
  std::vector<Index> uses(last_label.back() + 2);
  for (std::size_t at = 1; at > 0;) {
    if (at == parents.size()) {
      visit(parents);
      --at;
      continue;
    }
    if (parents[at] > 1) --uses[parents[at]];
    ++parents[at];
    while (uses[parents[at]] == 2) ++parents[at];
    if (parents[at] > last_label[at]) {
      parents[at--] = 1;
    } else {
      ++uses[parents[at++]];
    }
  }
}

bool has_valid_parents(std::span<const Index> parents, std::span<const Index> is_branching) {
  if (parents.empty() || parents.size() != is_branching.size() || parents[0] != 1 ||
      is_branching[0] != 1)
    return false;
  std::vector<Index> uses(3);
  for (std::size_t k = 1; k < parents.size(); ++k) {
    if (is_branching[k] > 1 || parents[k] < 2 || parents[k] >= uses.size() ||
        ++uses[parents[k]] > 2)
      return false;
    uses.resize(uses.size() + is_branching[k]);
  }
  return true;
}

}  // namespace

bool is_valid(const Code& code) {
  return has_valid_parents(code, std::vector<Index>(code.size(), 1));
}

bool is_valid(const Strings& strings) {
  return has_valid_parents(strings.parents, strings.is_branching) &&
         2 * std::ranges::count(strings.is_branching, 1) + 1 == std::ssize(strings.parents);
}

Strings strings_of(const Genealogy& tree) {
  Strings strings;
  auto sampling = tree.samplings.begin();
  for (Index k = 0; k < tree.code.size(); ++k) {
    strings.parents.push_back(tree.code[k]);
    strings.is_branching.push_back(1);
    for (; sampling != tree.samplings.end() && sampling->after == k; ++sampling) {
      for (const Index parent : sampling->parents) strings.parents.push_back(parent + 2);
    }
    strings.is_branching.resize(strings.parents.size());
  }
  return strings;
}

Genealogy from_strings(const Strings& strings) {
  Genealogy tree;
  for (std::size_t k = 0; k < strings.parents.size(); ++k) {
    const auto time = static_cast<double>(strings.parents.size() - 1 - k);
    if (strings.is_branching[k] == 0) {
      tree.samplings.push_back(
          {time, static_cast<Index>(tree.code.size() - 1), {strings.parents[k] - 2}});
    } else {
      tree.code.push_back(strings.parents[k]);
      tree.times.push_back(time);
    }
  }
  return tree;
}

Genealogy isochronous(Code code, std::vector<double> times) {
  while (times.size() < code.size())
    times.push_back(static_cast<double>(code.size() - times.size()));
  std::vector<Index> leaves(code.size(), 2);
  for (const Index label : std::span(code).subspan(1)) --leaves[label - 2];
  Sampling present{0, static_cast<Index>(code.size() - 1), {}};
  for (Index k = 0; k < code.size(); ++k)
    present.parents.insert(present.parents.end(), leaves[k], k);
  return {std::move(code), std::move(times), {std::move(present)}};
}

std::string to_text(std::span<const Index> code) { return fmt::format("{}", fmt::join(code, ",")); }

Code parse_code(std::string_view text) {
  Code code;
  const bool has_commas = text.find(',') != std::string_view::npos;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t length = has_commas ? std::min(rest.size(), rest.find(',')) : 1;
    const std::string_view label = trim(rest.substr(0, length));
    code.push_back(
        is_whole_number(label) && label.size() < 9 ? static_cast<Index>(*parse_number(label)) : 0);
    rest.remove_prefix(length + (rest.substr(length).starts_with(',') ? 1 : 0));
  }
  if (is_valid(code)) return code;
  throw InputError(fmt::format(
      "{} is not a functional code: it starts with 1, entry k is from 2 to k, and no value "
      "comes more than twice, as in 1,2,3,2",
      excerpt(text)));
}

void for_each_code(std::size_t leaves, const std::function<void(const Code&)>& visit) {
  for_each_parents(std::vector<Index>(leaves - 1, 1), visit);
}

void for_each_strings(std::size_t leaves, const std::function<void(const Strings&)>& visit) {
  Strings strings{{}, std::vector<Index>(2 * leaves - 1)};
  std::fill_n(strings.is_branching.begin(), leaves - 1, 1);
  for (bool more = true; more;
       more = std::prev_permutation(strings.is_branching.begin() + 1, strings.is_branching.end())) {
    for_each_parents(strings.is_branching, [&](const std::vector<Index>& parents) {
      strings.parents = parents;
      visit(strings);
    });
  }
}

std::string count_codes(std::size_t leaves) { return zigzag(leaves - 1).str(); }

// These are the reduced tangent numbers.
std::string count_strings(std::size_t leaves) {
  return Count(zigzag(2 * leaves - 1) >> (leaves - 1)).str();
}

Tree to_tree(const Genealogy& tree) {
  std::vector<Node> nodes(1);
  for (std::size_t k = 1; k < tree.code.size(); ++k) {
    nodes.push_back({tree.code[k] - 2, kNone, tree.times[tree.code[k] - 2] - tree.times[k]});
  }
  for (const Sampling& sampling : tree.samplings) {
    for (const Index parent : sampling.parents) {
      nodes.push_back({parent, static_cast<TaxonId>(nodes.size() - tree.code.size()),
                       tree.times[parent] - sampling.time});
    }
  }
  return tree_from_parents(nodes, true);
}

TreeSet to_tree_set(std::span<const Genealogy> trees) {
  std::size_t leaves = 0;
  for (const Genealogy& tree : trees) leaves = std::max(leaves, tree.leaf_count());
  TreeSet set(numbered_taxa(leaves));
  for (const Genealogy& tree : trees) set.add(to_tree(tree));
  return set;
}

}  // namespace treeatlas::ranked
