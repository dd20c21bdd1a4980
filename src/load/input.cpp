#include "treeatlas/analysis/input.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "load/taxon_choice.hpp"
#include "load/tip_map.hpp"
#include "load/tree_choice.hpp"
#include "load/trees_on_disk.hpp"
#include "tree/collapse.hpp"
#include "tree/rooting.hpp"
#include "tree/sample.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

Index parse_position(std::string_view text, std::string_view list, std::size_t count) {
  text = trim(text);
  if (lower_case(text) == "last") return static_cast<Index>(count - 1);
  if (!is_whole_number(text)) {
    throw InputError(
        fmt::format("{} is not a list of positions; write it as 1,5-10,last", excerpt(list)));
  }
  const double position = parse_number(text).value_or(0);
  if (position < 1 || position > static_cast<double>(count)) {
    throw InputError(fmt::format("there is no tree {}; choose from 1 to {}", text, count));
  }
  return static_cast<Index>(position) - 1;
}

TreeSet as_sample(const TreeSet& trees, Sample sample, bool keep_zero_edges) {
  TreeSet result = trees.empty_copy();
  result.set_sample(sample);
  for (std::size_t i = 0; i < trees.size(); ++i) {
    Tree tree = trees[i];
    if (!keep_zero_edges) tree = sample.dated ? tree.with_rooting(true) : without_zero_edges(tree);
    result.add(std::move(tree), trees.info(i));
  }
  return result;
}

/// Whether the whole outgroup was pruned from trees that it had all rooted.
bool roots_replace_outgroup(const TreeStream& trees, const TreeInput& input) {
  if (input.outgroup.empty() || (input.drop_taxa.empty() && input.keep_taxa.empty())) return false;
  bool replace = true;
  trees.for_each([&](const TreeSet& batch) {
    const auto stays = [&](const std::string& name) { return batch.taxa().find(name).has_value(); };
    replace = replace && std::ranges::none_of(input.outgroup, stays) &&
              std::ranges::all_of(batch.trees(), &Tree::is_rooted);
  });
  return replace;
}

TreeStream rooted_input(const TreeStream& trees, const TreeInput& input, const Context& context) {
  const OutgroupCensus census = check_outgroup(trees, input.outgroup, context);
  TreeStream rooted = trees.changed([outgroup = input.outgroup](const TreeSet& batch) {
    return root_on_outgroup(batch, outgroup);
  });
  if (census.unrooted == 0 || !input.needs_roots) return rooted;
  std::vector<bool> has_root;
  rooted.for_each([&](const TreeSet& batch) {
    for (const Tree& tree : batch.trees()) has_root.push_back(tree.is_rooted());
  });
  context.notice(fmt::format("left out {} without a root, since roots are compared",
                             counted(census.unrooted, "tree")));
  return rooted.subset(std::move(has_root));
}

}  // namespace

TreeStream read_input(const TreeInput& input, std::size_t memory, const Context& context) {
  ReadOptions options = input.read;
  options.keep_notes = options.keep_notes || input.collapse_support.has_value();
  // Unless the user says that tips stand for species, a repeated label is a slip.
  const bool renames = !input.tip_map.empty() || !input.tip_pattern.empty();
  options.several_tips = options.several_tips && renames;
  TreeStream trees = stream_trees(input.paths, options, memory, context);
  if (!renames) return trees;
  return rename_tips(trees, {input.tip_map, input.tip_pattern, options.several_tips}, context);
}

TreeStream prepare_input(TreeStream trees, const TreeInput& input, const Context& context) {
  trees = without_named_trees(trees, input.drop_trees, context);
  // Rooting comes before the rest, since pruning or collapsing may take away the outgroup's edge.
  bool has_new_roots = false;
  if (!input.outgroup.empty()) {
    const TreeStream before = std::exchange(trees, rooted_input(trees, input, context));
    has_new_roots = roots_moved(before, trees);
  }
  const TaxonChoice choice{input.drop_taxa, input.keep_taxa};
  TreeStream chosen =
      with_enough_taxa(choose_taxa(trees, choice, context), input.min_taxa, context);
  Sample sample = decide_sample(chosen);
  if (has_new_roots) sample.dated = sample.rooted = false;
  // Nothing but the roots then says where the outgroup was, so a summary could not be rooted later.
  sample.rooted = sample.rooted || roots_replace_outgroup(chosen, input);
  if (input.unrooted) sample.rooted = sample.shares_root = false;
  if (input.collapse_support) {
    // Pruning merges edges, and a merged edge must stay if any of them is well supported.
    trees = collapse_weak_edges(trees, {*input.collapse_support, input.support_field, sample.dated},
                                context);
    chosen = with_enough_taxa(choose_taxa(trees, without_files(choice, chosen), context.quiet()),
                              input.min_taxa, context.quiet());
  } else if (input.support_field > 0) {
    throw InputError(
        "--support-field only says which support to collapse by; add --collapse-support");
  }
  if (input.collapse_length)
    chosen = collapse_short_edges(chosen, *input.collapse_length, sample.dated, context);
  return chosen.changed([sample, keep_zero_edges = input.keep_zero_edges](const TreeSet& batch) {
    return as_sample(batch, sample, keep_zero_edges);
  });
}

TreeSet as_analysed(const TreeSet& trees) { return as_sample(trees, sample_of(trees), false); }

TreeStream load_stream(const TreeInput& input, std::size_t memory, const Context& context) {
  return prepare_input(read_input(input, memory, context), input, context);
}

TreeSet load_trees(const TreeInput& input, const Context& context) {
  const std::size_t memory = memory_for_trees(context);
  return collect_within(load_stream(input, memory, context), memory);
}

std::vector<Index> parse_positions(std::string_view positions, std::size_t count) {
  std::vector<Index> chosen;
  for (const std::string_view item : split(positions, ",")) {
    const std::size_t dash = item.find('-');
    const Index first = parse_position(item.substr(0, dash), positions, count);
    const Index last = parse_position(item.substr(dash + 1), positions, count);
    if (last < first) {
      throw InputError(
          fmt::format("the range {} runs backwards; put its lower end first", excerpt(item)));
    }
    for (Index tree = first; tree <= last; ++tree) chosen.push_back(tree);
  }
  return chosen;
}

TreeSet trees_named(const TreeSet& trees, std::span<const std::string> names) {
  std::unordered_map<std::string_view, std::vector<Index>> by_name;
  for (Index tree = 0; tree < trees.size(); ++tree) {
    const std::string_view name = trees.info(tree).name;
    const std::string prefix = trees.runs()[trees.info(tree).run].file_name + ":";
    by_name[name].push_back(tree);
    if (name.starts_with(prefix)) by_name[name.substr(prefix.size())].push_back(tree);
  }
  std::vector<Index> chosen;
  for (const std::string& name : names) {
    const auto found = by_name.find(name);
    if (found == by_name.end()) {
      throw InputError(fmt::format("no tree is named {}; the names are like {}", excerpt(name),
                                   excerpt(trees.info(0).name)));
    }
    chosen.insert(chosen.end(), found->second.begin(), found->second.end());
  }
  return trees.subset(chosen);
}

}  // namespace treeatlas
