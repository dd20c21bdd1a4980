// Chooses sets of leaves, and cuts trees down to them.

#include "treeatlas/analysis/subtrees.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "commands/subtrees/parts.hpp"
#include "present/json_parts.hpp"
#include "present/tree_table.hpp"
#include "treeatlas/base/matrix.hpp"

namespace treeatlas {
namespace {

/// Sorts t2 before t10, and an underscore as a space.
std::string sorting_key(std::string_view name) {
  std::string key;
  while (!name.empty()) {
    const std::size_t digits = std::min(name.find_first_not_of("0123456789"), name.size());
    key += digits > 0 ? fmt::format("{:0>20}", name.substr(0, digits))
                      : std::string(1, name[0] == '_' ? ' ' : name[0]);
    name.remove_prefix(std::max<std::size_t>(digits, 1));
  }
  return key;
}

TaxonId named_leaf(const TreeSet& trees, const std::string& name) {
  if (const auto taxon = trees.taxa().find(name)) return *taxon;
  const std::vector<std::string>& known = trees.taxa().names();
  const auto alike = std::ranges::find_if(
      known, [&](const std::string& other) { return spelled_alike(name, other); });
  throw InputError({trees.origin(0).file},
                   fmt::format("no tree has the leaf {}; {}", excerpt(name),
                               alike == known.end() ? "'treeatlas check --json' lists the leaves"
                                                    : "is it " + excerpt(*alike) + "?"));
}

std::vector<TaxonId> named_leaves(const TreeSet& trees, std::span<const std::string> names) {
  const std::vector<std::size_t> counts = trees.taxon_counts();
  std::vector<TaxonId> leaves;
  for (const std::string& name : names) {
    const TaxonId taxon = named_leaf(trees, name);
    if (std::ranges::count(leaves, taxon) > 0)
      throw InputError(fmt::format("--leaves names {} twice; give each leaf once", excerpt(name)));
    for (std::size_t tree = 0; counts[taxon] < trees.size(); ++tree) {
      if (std::ranges::binary_search(trees[tree].taxa(), taxon)) continue;
      throw trees.error(tree,
                        fmt::format("lacks {}; name leaves that every tree has", excerpt(name)));
    }
    leaves.push_back(taxon);
  }
  return leaves;
}

std::vector<TaxonId> shared_leaves(const TreeSet& trees, const Context& context) {
  const std::vector<std::size_t> counts = trees.taxon_counts();
  std::vector<TaxonId> leaves = all_indices(counts.size());
  std::erase_if(leaves, [&](TaxonId taxon) { return counts[taxon] < trees.size(); });
  if (!trees.all_have_same_taxa()) {
    context.warn(fmt::format("the trees' leaves differ, so only the {} that all have are used",
                             leaves.size()));
  }
  std::vector<std::pair<std::string, std::string>> keys;
  for (const std::string& name : trees.taxa().names()) keys.emplace_back(sorting_key(name), name);
  std::ranges::sort(leaves, [&](TaxonId a, TaxonId b) { return keys[a] < keys[b]; });
  return leaves;
}

/// Appends the subtrees of one tree to `out`.
void add_subtrees(const TreeSet& trees, std::size_t tree, const LeafSets& sets, bool by_position,
                  TreeSet& out, const Context& context) {
  constexpr std::size_t kBlock = 4096;
  const Restrictor restrictor(trees[tree]);
  const std::vector<TaxonId> positions = all_indices(sets.sets.k());
  std::vector<Tree> subtrees(sets.sets.size(), trees[tree]);
  parallel_blocks(context, subtrees.size(), kBlock, [&](std::size_t begin, std::size_t end) {
    for (std::size_t set = begin; set < end; ++set) {
      const std::vector<TaxonId> taxa = sets[set];
      subtrees[set] = restrictor.restricted(taxa, by_position ? positions : taxa);
    }
  });
  const TreeInfo& source = trees.info(tree);
  for (std::size_t set = 0; set < subtrees.size(); ++set) {
    out.add(std::move(subtrees[set]),
            {subtrees.size() > 1 ? fmt::format("{}.{}", source.name, set + 1) : source.name,
             source.weight,
             source.run,
             source.line,
             source.position,
             {},
             {},
             source.cells});
  }
  context.progress("subtrees", tree + 1, trees.size());
}

LeafSets sets_to_cut(const TreeSet& trees, const CloudOptions& options, const Context& context) {
  for (std::size_t tree = 0; tree < trees.size() && options.metric.options.rooted; ++tree) {
    if (!trees[tree].is_rooted())
      throw trees.error(tree, "is unrooted, so its subtrees have no root; add --outgroup TAXON");
  }
  LeafSets sets = choose_sets(ordered_leaves(trees, options, context), trees.size(), options);
  if (!sets.caveat.empty()) context.notice(sets.caveat);
  return sets;
}

TreeSet cut_to_sets(const TreeSet& trees, const LeafSets& sets, bool by_position,
                    const Context& context) {
  TreeSet out = by_position ? on_positions(sets.sets.k(), trees.runs()) : trees.empty_copy();
  for (std::size_t tree = 0; tree < trees.size(); ++tree)
    add_subtrees(trees, tree, sets, by_position, out, context);
  return out;
}

}  // namespace

std::string LeafSets::window(std::size_t set, const Taxa& taxa) const {
  return fmt::format("{} to {}", taxa.name(leaves[sets[set].front()]),
                     taxa.name(leaves[sets[set].back()]));
}

std::vector<TaxonId> ordered_leaves(const TreeSet& trees, const CloudOptions& options,
                                    const Context& context) {
  std::vector<TaxonId> leaves =
      options.leaves.empty() ? shared_leaves(trees, context) : named_leaves(trees, options.leaves);
  const DateSource& source = options.dates;
  if (source.table.empty() && source.field.empty() && source.column.empty() &&
      source.order == DateOrder::kUnknown)
    return leaves;
  const std::vector<Location> places(leaves.size(), {trees.origin(0).file});
  const std::vector<Date> dates =
      date_names(pick(trees.taxa().names(), leaves), places, source, context).dates;
  std::vector<Index> order = all_indices(leaves.size());
  const auto date_of = [&](Index leaf) { return dates[leaf].middle(); };
  std::ranges::stable_sort(order, {}, date_of);
  if (std::ranges::adjacent_find(order, {}, date_of) != order.end()) {
    context.notice(fmt::format("leaves with the same date are in the order of {}",
                               options.leaves.empty() ? "their names" : "--leaves"));
  }
  return pick(leaves, order);
}

void require_room_for_subtrees(double count, std::size_t k) {
  constexpr double kBytesPerTree = 600;
  constexpr double kBytesPerLeaf = 120;
  require_memory(count * (kBytesPerTree + kBytesPerLeaf * static_cast<double>(k)),
                 fmt::format("keeping {:.3g} subtrees", count),
                 "draw fewer with -n, or keep fewer trees with --thin");
}

LeafSets choose_sets(std::vector<TaxonId> leaves, std::size_t trees, const CloudOptions& options) {
  using Sets = CloudOptions::Sets;
  if (options.k == 0 && options.leaves.empty())
    throw InputError("give the subtrees' number of leaves, as in -k 4, or name them with --leaves");
  const std::size_t count = leaves.size();
  const std::size_t k = options.k == 0 ? count : options.k;
  if (k < 2 || k > count) {
    throw InputError(
        fmt::format("cannot make subtrees of {} from {}; they take 2 or more, and no "
                    "more than every tree has",
                    counted(k, "leaf", "leaves"), count));
  }
  const double possible = Subsets::possible(count, k);
  const auto draws = static_cast<double>(options.count);
  const auto require_room = [&](double each) {
    require_room_for_subtrees(each * static_cast<double>(trees), k);
  };
  if (options.sets == Sets::kWindows) {
    require_room(static_cast<double>(count - k + 1));
    return {std::move(leaves), Subsets::windows(count, k)};
  }
  if (options.sets == Sets::kAll || (options.sets == Sets::kAllIfFew && possible <= draws)) {
    require_room(possible);
    return {std::move(leaves), Subsets::all(count, k)};
  }
  require_room(draws);
  return {
      std::move(leaves), Subsets::sampled(count, k, options.count, options.seed),
      fmt::format("this is a sample of {} from the {:.10g} sets of {} leaves; -n sets its size, "
                  "and --all takes every set",
                  options.count, possible, k)};
}

TreeSet on_positions(std::size_t k, std::span<const Run> runs) {
  auto taxa = std::make_shared<Taxa>();
  for (std::size_t position = 1; position <= k; ++position) taxa->intern(std::to_string(position));
  return TreeSet(std::move(taxa), {runs.begin(), runs.end()});
}

TreeSet cut_subtrees(const TreeSet& trees, const CloudOptions& options, bool by_position,
                     const Context& context) {
  return cut_to_sets(trees, sets_to_cut(trees, options, context), by_position, context);
}

Table subtree_table(const TreeSet& trees, const CloudOptions& options, bool by_position,
                    const Context& context) {
  const LeafSets sets = sets_to_cut(trees, options, context);
  const TreeSet subtrees = cut_to_sets(trees, sets, by_position, context);
  const std::size_t each = sets.sets.size();
  Table more;
  more.add("source", subtrees.size(), [&](std::size_t i) { return trees.info(i / each).name; });
  if (options.sets == CloudOptions::Sets::kWindows) {
    more.add("window", subtrees.size(),
             [&](std::size_t i) { return sets.window(i % each, trees.taxa()); });
  }
  more.add("leaves", subtrees.size(), [&](std::size_t i) {
    return fmt::to_string(fmt::join(pick(trees.taxa().names(), sets[i % each]), ", "));
  });
  return tree_table(subtrees, more);
}

MetricChoice metric_for(const MetricChoice& choice, const TreeSet& subtrees,
                        const Context& context) {
  MetricChoice metric = settled(choice, subtrees, context);
  const std::size_t fewest = fewest_shared_taxa(
      metric.options.rooted, find_metric(metric.name).uses_lengths(metric.options));
  if (subtrees[0].leaf_count() >= fewest) return metric;
  throw InputError(fmt::format("'{}' needs subtrees of {} or more leaves; choose a larger -k",
                               metric.name, fewest));
}

Clouds clouds_of(const TreeSet& trees, const LeafSets& sets, const MetricChoice& metric,
                 const Context& context) {
  const TreeSet none = on_positions(sets.sets.k(), trees.runs());
  Clouds result{.caveat = sets.caveat};
  for (std::size_t tree = 0; tree < trees.size(); ++tree) {
    result.clouds.push_back({trees.info(tree).name, none});
    add_subtrees(trees, tree, sets, true, result.clouds.back().trees, context);
  }
  result.metric = metric_for(metric, result.clouds.front().trees, context);
  // A fault is named in the user's own trees, where the leaves have their names.
  Metric whole = find_metric(result.metric.name);
  whole.most_leaves = SIZE_MAX;
  whole.unlabelled = false;
  MetricOptions lenient = result.metric.options;
  lenient.shared_taxa = true;
  check_trees(trees, whole, lenient);
  return result;
}

Clouds clouds_of(const TreeSet& trees, const CloudOptions& options, const Context& context) {
  return clouds_of(trees,
                   choose_sets(ordered_leaves(trees, options, context), trees.size(), options),
                   options.metric, context);
}

TreeSet trees_of(const Clouds& clouds) {
  TreeSet all = clouds.clouds.front().trees.empty_copy();
  for (const Cloud& cloud : clouds.clouds) {
    for (std::size_t i = 0; i < cloud.trees.size(); ++i)
      all.add(cloud.trees[i], cloud.trees.info(i));
  }
  return all;
}

CloudReport report_on(const Clouds& clouds) {
  CloudReport report{clouds.metric};
  if (!clouds.caveat.empty()) report.caveats.push_back(clouds.caveat);
  return report;
}

std::vector<std::string> verdict(const CloudReport& report) {
  std::vector<std::string> lines = report.findings;
  for (const std::string& caveat : report.caveats) lines.push_back(as_sentence(caveat));
  return lines;
}

std::string to_json(const CloudReport& report, const Provenance& provenance) {
  Json json = measured_document(provenance, report.metric, report.caveats);
  for (const auto& [name, value] : report.numbers) json[name] = json_of_number(value);
  for (const auto& [name, table] : report.tables) json[name] = json_of_table(table);
  return text_of(json);
}

}  // namespace treeatlas
