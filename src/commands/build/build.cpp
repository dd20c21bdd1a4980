#include "treeatlas/analysis/build.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "genealogy/built_trees.hpp"
#include "genealogy/fit.hpp"
#include "genealogy/upgma.hpp"
#include "present/json_parts.hpp"
#include "present/tree_table.hpp"
#include "tree/neighbour_joining.hpp"
#include "treeatlas/base/matrix.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas {
namespace {

/// Joins the rows in this `order`. Row i of the `distances` is still taxon i of the tree.
Tree build_in_order(const Matrix& distances, std::span<const Index> order,
                    const BuildOptions& options, RandomStream& random, const Context& context) {
  const Tree binary = options.method == BuildOptions::Method::kUpgma
                          ? upgma(distances.among(order), random, context)
                          : neighbour_joining(distances.among(order), context);
  return relabelled(without_empty_edges(binary), order);
}

/// A polytomy stands for an internal edge of length 0.
AttesonCondition condition_of(const Tree& tree, const Matrix& distances) {
  AttesonCondition condition = atteson_condition(tree, distances);
  if (tree.has_polytomy(false)) condition.shortest_edge = 0;
  return condition;
}

/// The number of each patient's random streams: the rank of its name, which no order of rows
/// changes.
std::vector<std::size_t> stream_numbers(std::span<const Evidence> evidence) {
  std::vector<std::string> names;
  names.reserve(evidence.size());
  for (const Evidence& each : evidence) names.push_back(each.name);
  std::vector<std::size_t> numbers(names.size());
  std::size_t rank = 0;
  for (const Index i : order_by_name(names)) numbers[i] = rank++;
  return numbers;
}

/// Counts in `redrawn` the samples that left some distance undefined.
std::vector<Tree> bootstrap(const Evidence& evidence, std::size_t number,
                            const BuildOptions& options, std::size_t& redrawn,
                            const Context& context) {
  constexpr std::size_t kMostDraws = 100;
  if (options.replicates > 0 && !evidence.resampled)
    throw InputError(
        "a matrix cannot be resampled; give the alignment or table that it came from, or see "
        "'reliability'");
  require_memory(
      static_cast<double>(options.replicates * evidence.matrix.names.size() * 4 * sizeof(Node)),
      "keeping these replicates", "ask for fewer");
  std::vector<Tree> trees(options.replicates, Tree({{.taxon = 0}}, true));
  std::vector<std::size_t> failures(trees.size());
  const std::vector<Index> by_name = order_by_name(evidence.matrix.names);
  const auto replicate = [&](std::size_t i) {
    RandomStream random(options.seed + number + 1, i);
    std::vector<Index> units(evidence.units);
    for (; failures[i] < kMostDraws; ++failures[i]) {
      for (Index& unit : units) unit = static_cast<Index>(random.below(units.size()));
      std::ranges::sort(units);
      const Matrix distances = evidence.resampled(units, context.serial());
      if (!std::ranges::all_of(distances.values(), [](double d) { return std::isfinite(d); }))
        continue;
      // Leaves go in at random, so that ties, which are common, favour no clade.
      std::vector<Index> order = by_name;
      random.shuffle(std::span(order));
      trees[i] = build_in_order(distances, order, options, random, {});
      return;
    }
    throw InputError({evidence.matrix.file},
                     fmt::format("resampling the {}s keeps leaving some distance undefined; "
                                 "leave out the leaves with least data",
                                 evidence.unit));
  };
  parallel_for(context, trees.size(), replicate, "bootstrap");
  redrawn += std::reduce(failures.begin(), failures.end());
  return trees;
}

}  // namespace

Built build_trees(const std::vector<Evidence>& evidence, const BuildOptions& options,
                  const Context& context) {
  const auto taxa = std::make_shared<Taxa>();
  std::vector<std::vector<TaxonId>> ids(evidence.size());
  for (std::size_t i = 0; i < evidence.size(); ++i) {
    for (const std::string& name : evidence[i].matrix.names) ids[i].push_back(taxa->intern(name));
  }
  Run run;
  if (!evidence.front().name.empty()) run.columns = {"patient"};
  for (const auto& [heading, value] : evidence.front().facts) run.columns.push_back(heading);
  Built result{options, TreeSet(taxa, {run}), TreeSet(taxa, {run})};
  std::size_t redrawn = 0;
  const std::vector<std::size_t> streams = stream_numbers(evidence);
  for (std::size_t i = 0; i < evidence.size(); ++i) {
    const Matrix& distances = evidence[i].matrix.distances;
    const std::string& name = evidence[i].name;
    std::vector<std::string> cells(name.empty() ? 0 : 1, name);
    for (const auto& [heading, value] : evidence[i].facts) cells.push_back(value);
    const auto as_written = [&](const Tree& tree) {
      const bool stays =
          evidence[i].normal == kNone || options.method == BuildOptions::Method::kUpgma;
      return relabelled(stays ? tree : root_at_leaf(tree, evidence[i].normal), ids[i]);
    };
    const std::vector<Tree> replicates =
        bootstrap(evidence[i], streams[i], options, redrawn, context);
    RandomStream random(options.seed, streams[i]);
    const Tree tree = build_in_order(distances, order_by_name(evidence[i].matrix.names), options,
                                     random, context);
    result.conditions.push_back(condition_of(tree, distances));
    result.trees.add(as_written(replicates.empty() ? tree : with_support(tree, replicates)),
                     {.name = name, .cells = cells});
    for (std::size_t r = 0; r < replicates.size(); ++r) {
      result.replicates.add(
          as_written(replicates[r]),
          {.name = fmt::format("{}_{}", name.empty() ? "replicate" : name, r + 1), .cells = cells});
    }
  }
  if (redrawn > 0)
    result.caveats.push_back(fmt::format(
        "{} left some distance undefined and had to be drawn again", counted(redrawn, "sample")));
  return result;
}

std::vector<std::string> verdict(const Built& result) {
  std::vector<std::string> lines;
  const AttesonCondition& first = result.conditions.front();
  const auto judged = std::ranges::count_if(result.conditions, [](const AttesonCondition& each) {
    return !std::isnan(each.shortest_edge);
  });
  if (judged > 0 && result.conditions.size() > 1) {
    const auto holding = std::ranges::count_if(result.conditions, [](const AttesonCondition& each) {
      return each.shortest_edge > 0 && each.holds();
    });
    lines.push_back(fmt::format(
        "In {} of the {} with an internal edge, the distances fit so closely that they allow no "
        "other topology (Atteson's condition).{}",
        holding, counted(static_cast<std::size_t>(judged), "tree"),
        holding < judged ? " Real data seldom do; in the others, short edges may be wrong." : ""));
  } else if (first.shortest_edge == 0) {
    lines.emplace_back(
        "The tree has a polytomy, where the data give no reason for one order of branching, so "
        "Atteson's condition fails.");
  } else if (judged > 0) {
    lines.push_back(fmt::format(
        "Atteson's condition {}: the distances are up to {:.3g} from this tree's, and half its "
        "shortest internal edge is {:.3g}. {}",
        first.holds() ? "holds" : "fails", first.largest_error, first.shortest_edge / 2,
        first.holds() ? "Neighbour joining gives this topology on any subset of the leaves too."
                      : "That is usual, and means that short edges may be wrong; see --support and "
                        "'reliability'."));
  }
  for (const std::string& caveat : result.caveats) lines.push_back(as_sentence(caveat));
  return lines;
}

std::optional<Table> patient_table(const TreeSet& trees) {
  if (trees.runs().front().columns.empty()) return std::nullopt;
  return tree_table(trees);
}

std::string to_json(const Built& result, const Provenance& provenance) {
  const auto newick = [&](const Tree& tree) { return to_newick(tree, result.trees.taxa()); };
  Json json = measured_document(provenance, std::nullopt, result.caveats);
  json["verdict"] = verdict(result);
  json["method"] = result.options.method == BuildOptions::Method::kUpgma ? "upgma" : "nj";
  json["names"] = result.trees.names();
  json["newick"] = array_of(result.trees.trees(), newick);
  json["atteson"] = array_of(result.conditions, [](const AttesonCondition& condition) {
    return Json{{"holds", condition.holds()},
                {"largest_error", condition.largest_error},
                {"shortest_edge", condition.shortest_edge}};
  });
  json["replicates"] = array_of(result.replicates.trees(), newick);
  return text_of(json);
}

}  // namespace treeatlas
