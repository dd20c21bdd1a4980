#include "treeatlas/analysis/simulate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "genealogy/populations.hpp"
#include "genealogy/random_trees.hpp"
#include "points/tree_space.hpp"
#include "present/histogram.hpp"
#include "present/json_parts.hpp"
#include "tree/numbered_taxa.hpp"
#include "treeatlas/base/matrix.hpp"

namespace treeatlas {
namespace {

using enum TreeModel;

void check_options(const SimulateOptions& options) {
  const auto only_for = [&](bool is_given, std::initializer_list<TreeModel> models,
                            const char* message) {
    if (is_given && std::ranges::count(models, options.model) == 0) throw InputError(message);
  };
  const bool has_epoch = options.epoch.size != 1 || options.epoch.growth != 0;
  const bool has_sizes = !options.sizes.empty();
  const bool has_leaves = options.shapes.leaves > 0;
  if ((has_epoch || has_sizes) && (options.model != kCoalescent || has_epoch == has_sizes))
    throw InputError(
        "only the coalescent takes a population: either --size and --growth, or --sizes");
  if (options.model == kMallows && (!options.centre || has_leaves || options.shapes.beta != 0))
    throw InputError(
        "the Mallows model needs --centre FILE, with one tree, and no --leaves or --beta");
  if (options.model == kSprWalk && options.centre.has_value() == has_leaves)
    throw InputError(
        "an SPR walk starts either at --centre FILE, or at a uniform tree with --leaves N");
  only_for(options.centre.has_value(), {kMallows, kSprWalk},
           "--centre is for mallows and spr-walk");
  only_for(options.alpha != 1, {kMallows}, "--alpha is for the Mallows model");
  only_for(options.shapes.beta != 0, {kBlumFrancois, kCoalescent},
           "--beta is for blum-francois and coalescent");
  only_for(options.population > 0, {kWrightFisher},
           "--population is for wright-fisher; the coalescent takes --size");
  only_for(options.mu != 0 || options.distances, {kCoalescent, kWrightFisher},
           "--mu and --distances are for coalescent and wright-fisher");
  if (!(options.mu >= 0)) throw InputError("--mu takes a number above 0");
  if (options.distances && options.count > 1)
    throw InputError(
        "--distances writes the matrix of one tree; leave out -n, and vary --seed for more");
}

/// Checks the size of what is to be drawn, and gives no trees, on the taxa t1, t2...
TreeSet room_for(const ShapeModel& shapes) {
  constexpr double kBytesPerLeaf = 100;
  check_model(shapes);
  require_memory(kBytesPerLeaf * static_cast<double>(shapes.draws * shapes.leaves),
                 "drawing so many trees", "draw fewer");
  return TreeSet(numbered_taxa(shapes.leaves));
}

TreeSet draw_each(const ShapeModel& shapes, const std::function<Tree(RandomStream&)>& draw,
                  const Context& context) {
  TreeSet trees = room_for(shapes);
  std::vector<std::optional<Tree>> drawn(shapes.draws);
  parallel_for(
      context, drawn.size(),
      [&](std::size_t i) {
        RandomStream random(shapes.seed, i);
        drawn[i] = draw(random);
      },
      "drawing");
  for (const std::optional<Tree>& tree : drawn) {
    if (tree) trees.add(*tree);
  }
  return trees;
}

/// Of a Wright-Fisher model, and 0 for any other.
std::size_t population_of(const SimulateOptions& options) {
  if (options.model != kWrightFisher) return 0;
  return options.population > 0 ? options.population : options.shapes.leaves;
}

TreeSet wright_fisher(ShapeModel shapes, const SimulateOptions& options, const Context& context) {
  const std::size_t population = population_of(options);
  if (shapes.leaves == 0) shapes.leaves = population;
  check_model(shapes);
  if (shapes.leaves > population)
    throw InputError(
        "the leaves are a sample of the population; raise --population, or lower --leaves");
  if (options.mu > 2 * static_cast<double>(population)) {
    throw InputError(
        fmt::format("a generation mutates once at most, so --mu can be twice the population, or "
                    "{}; raise --population",
                    2 * population));
  }
  return draw_each(
      shapes,
      [&](RandomStream& random) { return sample_wright_fisher(shapes.leaves, population, random); },
      context);
}

TreeSet walk(ShapeModel shapes, const std::optional<TreeSet>& centre, bool rooted) {
  if (centre) {
    if (centre->size() != 1) {
      throw InputError(
          {centre->origin(0).file},
          fmt::format("a walk starts at one tree, and not {}; take one with 'treeatlas extract'",
                      centre->size()));
    }
    check_trees(*centre, find_metric("rf"), {.rooted = rooted});
    shapes.leaves = (*centre)[0].leaf_count();
  }
  const TreeSet numbered = room_for(shapes);
  TreeSet trees = centre ? centre->empty_copy() : numbered;
  RandomStream random(shapes.seed, 0);
  const Tree start =
      centre ? (*centre)[0].with_rooting(rooted) : uniform_tree(shapes.leaves, rooted, random);
  for (Tree& tree : spr_walk(start, shapes.draws, random)) trees.add(std::move(tree));
  return trees;
}

TreeSet draw(const SimulateOptions& options, const Context& context) {
  constexpr std::size_t kUsualCount = 100;
  ShapeModel shapes = options.shapes;
  shapes.draws = options.count > 0 ? options.count : kUsualCount;
  if (options.distances) shapes.draws = 1;
  const bool rooted = options.metric.options.rooted;
  if (options.model == kMallows && options.centre)
    return simulate_mallows(*options.centre, options.metric, options.alpha, shapes.draws,
                            shapes.seed, context);
  if (options.model == kWrightFisher) return wright_fisher(shapes, options, context);
  if (options.model == kSprWalk) return walk(shapes, options.centre, rooted);
  if (options.model == kUniform)
    return draw_each(
        shapes, [&](RandomStream& random) { return uniform_tree(shapes.leaves, rooted, random); },
        context);
  std::vector<ranked::Epoch> epochs;
  if (options.model == kCoalescent)
    epochs =
        options.sizes.empty() ? std::vector{options.epoch} : read_epochs(options.sizes, context);
  return simulate_ranked(shapes, epochs, context);
}

TreeSet with_mutations(const TreeSet& trees, const SimulateOptions& options) {
  constexpr double kMostMutations = 1e12;
  TreeSet changed = trees.empty_copy();
  for (std::size_t i = 0; i < trees.size(); ++i) {
    if (std::ranges::any_of(trees[i].nodes(), [&](const Node& node) {
          return node.length * options.mu > kMostMutations;
        }))
      throw InputError(
          "a branch would carry too many mutations to count; lower --mu or the population's size");
    // The streams up to the number of trees drew the trees and their labels.
    RandomStream random(options.shapes.seed, trees.size() + 1 + i);
    changed.add(mutated(trees[i], {options.mu, population_of(options)}, random), trees.info(i));
  }
  return changed;
}

std::vector<double> lower_triangle(const Matrix& distances) {
  std::vector<double> values;
  for (std::size_t row = 1; row < distances.rows(); ++row)
    values.append_range(distances.row(row).first(row));
  return values;
}

}  // namespace

Simulation simulate(const SimulateOptions& options, const Context& context) {
  check_options(options);
  Simulation result{draw(options, context), {}};
  if (options.distances) result.distances = path_lengths(history_of(result.trees[0]));
  if (options.mu == 0) return result;
  result.trees = with_mutations(result.trees, options);
  if (options.distances) {
    result.true_distances =
        std::exchange(result.distances, path_lengths(history_of(result.trees[0])));
    // A unit of time carries mu / 2 mutations.
    for (double& distance : result.distances.values()) distance /= options.mu / 2;
  }
  return result;
}

std::vector<Figure> figures(const Simulation& result) {
  constexpr std::size_t kBins = 60;
  const bool has_mutations = result.true_distances.rows() > 0;
  const std::vector<double> genealogical =
      lower_triangle(has_mutations ? result.true_distances : result.distances);
  const std::vector<double> genetic = lower_triangle(result.distances);
  const std::array<Counted, 2> samples{
      {{"genealogical", 1, genealogical}, {"genetic", 2, genetic}}};
  return {{.name = "distances",
           .title = "Distances between the leaves",
           .caption = "All the pairs that meet at one ancestor have one genealogical distance, so "
                      "those fall in a few spikes. Mutations blur the spikes.",
           .x_title = "Time along the path between two leaves",
           .y_title = "Pairs of leaves",
           .series = histograms(std::span(samples).first(has_mutations ? 2 : 1), kBins)}};
}

std::string to_json(const Simulation& result, const Provenance& provenance) {
  if (result.distances.rows() == 0) return to_json(result.trees, provenance);
  Json json = document(provenance);
  json["taxa"] = result.trees.taxa().names();
  json["distances"] = array_of(all_indices(result.distances.rows()), [&](Index row) {
    return array_of(result.distances.row(row), json_of_number);
  });
  return text_of(json);
}

}  // namespace treeatlas
