#include "treeatlas/analysis/reliability.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "commands/reliability/date_errors.hpp"
#include "genealogy/built_trees.hpp"
#include "genealogy/exact_errors.hpp"
#include "genealogy/rebuilding.hpp"
#include "genealogy/upgma.hpp"
#include "treeatlas/base/matrix.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kMostLeavesRebuilt = 5000;
constexpr double kLeastMu = 1e-3;
constexpr double kMostMu = 1e6;

Replicates replicates_for(std::size_t leaves, std::size_t usual, const ReliabilityOptions& options,
                          const Context& context) {
  constexpr std::size_t kCellsInAll = 100'000'000;
  constexpr std::size_t kFewest = 200;
  if (options.replicates > 0 && options.replicates < kFewest)
    throw InputError(fmt::format("--replicates takes {} or more", kFewest));
  require_memory(
      2.0 * sizeof(double) * static_cast<double>(leaves * leaves * context.concurrency()),
      "rebuilding trees this large", "use fewer threads (-T) or fewer leaves");
  const std::size_t affordable = std::clamp(kCellsInAll / (leaves * leaves), kFewest, usual);
  return {options.replicates > 0 ? options.replicates : affordable, options.seed};
}

ExpectedErrors expected_errors(double mu, std::size_t leaves, const ReliabilityOptions& options,
                               const Context& context) {
  constexpr std::size_t kUsualReplicates = 20'000;
  const double p_wrong = wrong_topology_chance(mu);
  if (leaves == 2) return {mu, leaves, p_wrong, {1}, 0};
  if (leaves == 3) return {mu, leaves, p_wrong, {1 - p_wrong, p_wrong}, 2 * p_wrong};
  const Replicates replicates = replicates_for(leaves, kUsualReplicates, options, context);
  const auto count = static_cast<double>(replicates.count);
  std::vector<double> shares;
  double sum = 0;
  double squares = 0;
  for (const std::size_t trees : count_wrong_clades(leaves, mu, replicates, context)) {
    const auto difference = static_cast<double>(2 * shares.size());
    sum += static_cast<double>(trees) * difference;
    squares += static_cast<double>(trees) * difference * difference;
    shares.push_back(static_cast<double>(trees) / count);
  }
  const double variance = std::max(0.0, squares - sum * sum / count) / (count - 1);
  return {mu, leaves, p_wrong, shares, sum / count, std::sqrt(variance / count), replicates.count};
}

Table topology_curve(double mu) {
  constexpr int kSteps = 8;
  std::vector<double> mus{mu};
  for (int step = -kSteps; step <= 4 * kSteps; ++step)
    mus.push_back(std::pow(10, step / double{kSteps}));
  std::ranges::sort(mus);
  mus.erase(std::ranges::unique(mus).begin(), mus.end());
  Table table;
  table.add("mu", mus);
  table.add_each("p_wrong", mus, wrong_topology_chance);
  return table;
}

Reliability of_model(double mu, std::size_t leaves, const ReliabilityOptions& options,
                     const Context& context) {
  Reliability result{expected_errors(mu, leaves, options, context), {}, {}};
  if (options.plots) {
    result.plots = {{"topology", topology_curve(mu)},
                    {"two_leaves", table_of(two_leaf_errors(mu))},
                    {"three_leaves", three_leaf_table(mu, context)}};
  }
  return result;
}

Taxa checked_taxa(const NamedMatrix& matrix) {
  const std::vector<std::string>& names = matrix.names;
  if (names.size() < 3 || names.size() > kMostLeavesRebuilt) {
    throw InputError({matrix.file}, fmt::format("has {}, and reliability takes 3 to {}",
                                                counted(names.size(), "row"), kMostLeavesRebuilt));
  }
  Taxa taxa;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (taxa.intern(names[i], true) != i) {
      throw InputError(
          matrix.origin(i),
          fmt::format("the name {} is repeated; give each row its own", excerpt(names[i])));
    }
    for (std::size_t j = 0; j < i; ++j) {
      if (!std::isnan(matrix.distances(i, j))) continue;
      throw InputError(
          matrix.origin(i),
          fmt::format("the distance from {} to {} is missing; fill it in, or leave out one of them",
                      excerpt(names[i]), excerpt(names[j])));
    }
  }
  return taxa;
}

/// Throws unless the `fit` can give mu, or suits the one given.
void check_fit(const ClockFit& fit, double given_mu, const std::string& file) {
  constexpr double kWidest = 1e100;
  if (fit.mean_distance == 0)
    throw InputError({file}, "every distance is 0, so they say nothing of the tree");
  if (!(fit.mean_distance > 1 / kWidest && fit.mean_distance < kWidest))
    throw InputError({file}, "the distances are too large or too small to square; rescale them");
  const double mutations = given_mu * fit.mean_distance;
  if (mutations < kLeastMu || mutations > kMostMu) {
    throw InputError(
        {file},
        fmt::format("--mu would put {:.3g} mutations between two typical leaves, and the limits "
                    "are {:g} and {:g}; with a matrix it is the mutations to a unit of distance",
                    mutations, kLeastMu, kMostMu));
  }
  if (!std::isnan(given_mu) || fit.can_estimate()) return;
  throw InputError({file}, fmt::format("mu cannot be estimated, since {}; give --mu, the mutations "
                                       "to a unit of distance (1 for counts of mutations)",
                                       fit.terms < 3 ? "that needs at least five leaves that differ"
                                                     : "sister clades are exactly as far from the "
                                                       "other leaves, with no noise to measure"));
}

/// Fills in the clades, and notes them on the tree.
void add_clades(TreeReliability& data, const History& history, std::span<const double> chances) {
  const std::span<const Node> nodes = data.tree.nodes();
  const Nesting nesting(history.merges);
  const std::vector<ConfidenceLimits> intervals = height_intervals(history, data.mu);
  std::vector<NodeNote> notes(nodes.size());
  for (Index node = 0; node < nodes.size(); ++node) {
    if (nodes[node].is_leaf()) continue;
    const std::size_t i = data.clades.size();
    std::vector<TaxonId> taxa(nesting.both(i).begin(), nesting.both(i).end());
    std::ranges::sort(taxa);
    data.clades.push_back(
        {node, std::move(taxa), history.merges[i].height, intervals[i], chances[i]});
    notes[node].node_comments = fmt::format("[&chance_wrong={:.4g},height_95={{{:.6g},{:.6g}}}]",
                                            chances[i], intervals[i].low, intervals[i].high);
  }
  data.tree = Tree({nodes.begin(), nodes.end()}, true, std::move(notes));
}

}  // namespace

double TreeReliability::expected_wrong_clades() const {
  double sum = 0;
  for (const CladeReliability& clade : clades) sum += clade.chance_wrong;
  return sum;
}

Reliability reliability(const ReliabilityOptions& options, const Context& context) {
  std::vector<double> mus = options.more_mus;
  mus.push_back(options.mu);
  if (!std::ranges::all_of(mus, [](double mu) { return mu >= kLeastMu && mu <= kMostMu; })) {
    throw InputError(
        fmt::format("give a matrix of distances, or --mu M, the mutations between two typical "
                    "leaves, from {:g} to {:g}",
                    kLeastMu, kMostMu));
  }
  if (options.leaves == 1 || options.leaves > kMostLeavesRebuilt)
    throw InputError(fmt::format("--leaves takes 2 to {}", kMostLeavesRebuilt));
  const std::size_t leaves = options.leaves == 0 ? 3 : options.leaves;
  Reliability result = of_model(options.mu, leaves, options, context);
  if (options.more_mus.empty()) return result;
  std::ranges::sort(mus);
  mus.erase(std::ranges::unique(mus).begin(), mus.end());
  for (const double mu : mus) {
    result.rates.push_back(mu == options.mu ? result.model
                                            : expected_errors(mu, leaves, options, context));
  }
  return result;
}

Reliability reliability(const NamedMatrix& matrix, const ReliabilityOptions& options,
                        const Context& context) {
  constexpr std::size_t kUsualReplicates = 2000;
  const std::size_t leaves = matrix.names.size();
  if (options.leaves != 0 && options.leaves != leaves)
    throw InputError({matrix.file}, fmt::format("has {} leaves; leave out --leaves", leaves));
  if (!options.more_mus.empty())
    throw InputError({matrix.file}, "a matrix has one rate of mutation; give --mu one number");
  Taxa taxa = checked_taxa(matrix);
  const Replicates replicates = replicates_for(leaves, kUsualReplicates, options, context);
  RandomStream random(options.seed, 0);
  const std::vector<Index> order = order_by_name(matrix.names);
  const Tree tree = relabelled(upgma(matrix.distances.among(order), random, context), order);
  const History history = history_of(tree);
  const ClockFit fit = fit_clock(matrix.distances, history.merges);
  check_fit(fit, options.mu, matrix.file);

  const bool is_given = !std::isnan(options.mu);
  const ClockBootstrap bootstrap = bootstrap_clock(history, fit, options.mu, replicates, context);
  TreeReliability data{.taxa = std::move(taxa),
                       .tree = tree,
                       .clades = {},
                       .fit = fit,
                       .mu = is_given ? options.mu : fit.mu(),
                       .mu_is_given = is_given,
                       .replicates = replicates.count,
                       .p_spread = fit.p_value(is_given ? options.mu : least_mu(matrix.distances)),
                       .p_unevenness = bootstrap.p_unevenness,
                       .p_misfit = bootstrap.p_misfit};
  add_clades(data, history, bootstrap.chance_wrong);
  Reliability result = of_model(std::clamp(data.mu * fit.mean_distance, kLeastMu, kMostMu), leaves,
                                options, context);
  result.data = std::move(data);
  return result;
}

}  // namespace treeatlas
