// Where ranked trees come from: files, and models.

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "commands/ranked/shapes.hpp"
#include "ranked/models.hpp"
#include "tree/weights.hpp"
#include "treeatlas/base/matrix.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/metrics/registry.hpp"

namespace treeatlas {
namespace {

std::vector<ranked::Genealogy> draw(const ShapeModel& model, std::span<const ranked::Epoch> epochs,
                                    const Context& context) {
  constexpr double kBytesPerLeaf = 100;
  check_model(model);
  require_memory(kBytesPerLeaf * static_cast<double>(model.draws * model.leaves),
                 "drawing so many trees", "draw fewer");
  std::vector<ranked::Genealogy> trees(model.draws);
  parallel_for(context, trees.size(), [&](std::size_t i) {
    RandomStream random(model.seed, i);
    ranked::Code code = ranked::sample_blum_francois(model.leaves, model.beta, random);
    trees[i] = ranked::isochronous(
        std::move(code), epochs.empty()
                             ? std::vector<double>()
                             : ranked::sample_coalescent_times(model.leaves, epochs, random));
  });
  return trees;
}

}  // namespace

void check_model(const ShapeModel& model) {
  constexpr std::size_t kMostLeaves = 5000;
  if (model.leaves < 2 || model.leaves > kMostLeaves)
    throw InputError(fmt::format("a model needs --leaves N, from 2 to {}", kMostLeaves));
  if (!(model.beta >= -1 && model.beta <= 1e6))
    throw InputError("--beta takes a number from -1 (ladders) to a million; 0 is Kingman's model");
}

RankedSample ranked_sample(const TreeSet& trees, const ranked::Reading& reading,
                           const Context& context) {
  check_trees(trees, find_metric("ranked"), {.rooted = true, .reading = reading});
  return {ranked::from_trees(trees, reading, context), weights_of(trees), trees.names(), trees};
}

RankedSample ranked_sample(const ShapeModel& model, const Context& context) {
  check_model(model);
  RankedSample sample;
  if (model.leaves <= kMostLeavesListed) {
    ranked::for_each_code(model.leaves, [&](const ranked::Code& code) {
      const double chance = ranked::blum_francois_probability(code, model.beta);
      if (chance == 0) return;
      sample.trees.push_back(ranked::isochronous(code));
      sample.weights.push_back(chance);
    });
  } else {
    sample.trees = draw(model, {}, context);
    sample.weights.assign(model.draws, 1);
    sample.caveats.push_back(
        fmt::format("this is approximate: {} stand for the model", counted(model.draws, "draw")));
  }
  for (std::size_t i = 0; i < sample.trees.size(); ++i)
    sample.names.push_back(std::to_string(i + 1));
  return sample;
}

TreeSet simulate_ranked(const ShapeModel& model, std::span<const ranked::Epoch> epochs,
                        const Context& context) {
  const TreeSet drawn = ranked::to_tree_set(draw(model, epochs, context));
  // The labels say nothing of the shape.
  TreeSet trees = drawn.empty_copy();
  std::vector<TaxonId> taxa = all_indices(model.leaves);
  RandomStream random(model.seed, model.draws);
  for (std::size_t i = 0; i < drawn.size(); ++i) {
    random.shuffle(std::span(taxa));
    trees.add(relabelled(drawn[i], taxa), drawn.info(i));
  }
  return trees;
}

std::vector<ranked::Code> codes_of(const RankedSample& sample, std::string_view method) {
  std::vector<ranked::Code> codes;
  for (const ranked::Genealogy& tree : sample.trees) {
    if (!tree.is_isochronous() && sample.source) {
      throw sample.source->error(
          codes.size(),
          fmt::format(
              "has leaves at {} times, up to {:.3g} apart, and {} needs them all at one; if "
              "that is only rounding, raise --time-tolerance",
              tree.samplings.size(), tree.samplings.front().time, method));
    }
    codes.push_back(tree.code);
  }
  return codes;
}

std::vector<double> shares_of(const Topologies& distinct, std::span<const double> weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<double> shares(distinct.first_tree.size());
  for (std::size_t i = 0; i < weights.size(); ++i) shares[distinct.of_tree[i]] += weights[i];
  for (double& share : shares) share /= total;
  return shares;
}

}  // namespace treeatlas
