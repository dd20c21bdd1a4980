#include "commands/weights/weights.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "present/json_parts.hpp"
#include "structure/weight_words.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

void require_few_topologies(const TreeSet& trees, bool rooted) {
  const std::size_t taxa = count_present_taxa(trees);
  if (has_few_topologies(taxa, rooted)) return;
  if (taxa < 4) {
    throw InputError(fmt::format("the trees have {}, and so only one {}topology; give {}",
                                 counted(taxa, "species", "species"), rooted ? "" : "unrooted ",
                                 rooted ? "3 or more" : "4 or more, or 3 with --rooted"));
  }
  throw InputError(fmt::format(
      "the trees have {} taxa, whose topologies are too many to weigh; send the tips to at most {} "
      "species with --tip-map or --tip-pattern, or choose so many with --keep-taxa{}",
      taxa, kMostWeighedTaxa - (rooted ? 1 : 0), rooted ? "; --unrooted allows one more" : ""));
}

Table weight_table(const WeighedTrees& result, const std::vector<std::string>& names) {
  const TopologyWeights& weights = result.weights;
  Table table;
  table.add("tree", result.trees.names());
  for (std::size_t j = 0; j < names.size(); ++j)
    table.add(names[j], table.rows(), [&](std::size_t i) { return weights.weights(i, j); });
  table.add("unresolved", weights.unresolved);
  table.add("ways", weights.ways);
  return table;
}

/// How many trees give each topology more weight than any other.
std::vector<double> trees_led(const Matrix& weights) {
  std::vector<double> counts(weights.cols());
  for (std::size_t tree = 0; tree < weights.rows(); ++tree) {
    const std::span<const double> row = weights.row(tree);
    const auto top = std::ranges::max_element(row);
    if (std::ranges::count(row, *top) == 1) ++counts[static_cast<std::size_t>(top - row.begin())];
  }
  return counts;
}

}  // namespace

WeighedTrees weigh_topologies(const TreeSet& trees, bool rooted, const Context& context) {
  require_few_topologies(trees, rooted);
  for (std::size_t i = 0; i < trees.size() && rooted; ++i) {
    if (!trees[i].is_rooted())
      throw trees.error(i, "is unrooted; root the trees with --outgroup, or leave out --rooted");
  }
  WeighedTrees result{trees, rooted, topology_weights(trees, rooted, context)};
  if (std::isnan(result.weights.means[0]))
    throw InputError("no tree has every species; choose fewer with --keep-taxa");
  return result;
}

std::vector<std::string> verdict(const WeighedTrees& result) {
  const TopologyWeights& weights = result.weights;
  const auto lacking = static_cast<std::size_t>(std::ranges::count(weights.ways, 0));
  std::vector lines{
      fmt::format("Taking one tip of each species in every way, {} of {} give {}.",
                  counted(result.trees.size() - lacking, result.rooted ? "rooted tree" : "tree"),
                  counted(weights.topologies[0].leaf_count(), "species", "species"),
                  list_heaviest_topologies(weights, result.trees.taxa()))};
  if (lacking > 0) {
    lines.push_back(
        fmt::format("{} a species, and so no weights.",
                    counted(lacking, "other tree has no tip of", "other trees have no tip of")));
  }
  lines.push_back(
      fmt::format("{} were not looked at, and no difference was tested: 'support' tests "
                  "whether a branch's two rivals are equally common.",
                  result.rooted ? "Branch lengths" : "Roots and branch lengths"));
  return lines;
}

std::vector<NamedTable> tables(const WeighedTrees& result) {
  const std::vector<std::string> names = topology_names(result.weights, result.trees.taxa());
  Table topologies;
  topologies.add("topology", names);
  topologies.add("weight", result.weights.means);
  topologies.add("trees_led", trees_led(result.weights.weights));
  return {{"weights", weight_table(result, names)}, {"topologies", topologies}};
}

std::string to_json(const WeighedTrees& result, const Provenance& provenance) {
  Json json = document(provenance);
  json["verdict"] = verdict(result);
  json["rooted"] = result.rooted;
  json["trees"] = result.trees.size();
  json["unresolved"] = result.weights.mean_unresolved;
  for (const auto& [name, table] : tables(result)) json[name] = json_of_table(table);
  return text_of(json);
}

}  // namespace treeatlas
