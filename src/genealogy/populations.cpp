#include "genealogy/populations.hpp"

#include <algorithm>
#include <array>
#include <boost/random/binomial_distribution.hpp>
#include <boost/random/poisson_distribution.hpp>
#include <cmath>
#include <numeric>

#include "ranked/models.hpp"

namespace treeatlas {
namespace {

/// For each lineage, the chance that in one generation it is the first to pick a parent already
/// picked.
std::vector<double> first_collisions(std::size_t lineages, double population) {
  std::vector<double> chances(lineages);
  double none = 1;
  for (std::size_t i = 0; i < lineages; ++i) {
    chances[i] = none * static_cast<double>(i) / population;
    none -= chances[i];
  }
  return chances;
}

double mutations_on(double length, const Mutation& model, RandomStream& random) {
  if (!(length > 0)) return 0;
  if (model.population == 0) {
    const boost::random::poisson_distribution<std::int64_t> count(model.mu * length / 2);
    return static_cast<double>(count(random));
  }
  const auto size = static_cast<double>(model.population);
  const boost::random::binomial_distribution<std::int64_t> count(std::llround(length * size),
                                                                 model.mu / (2 * size));
  return static_cast<double>(count(random));
}

}  // namespace

Tree sample_wright_fisher(std::size_t leaves, std::size_t population, RandomStream& random) {
  const auto size = static_cast<double>(population);
  std::vector<Index> lineages = all_indices(leaves);
  std::vector<Node> nodes;
  for (const Index leaf : lineages) nodes.push_back({.taxon = leaf});
  std::vector<double> ages(leaves);
  double now = 0;
  const auto attach = [&](Index child, Index parent) {
    nodes[child].parent = parent;
    nodes[child].length = (now - ages[child]) / size;
  };
  while (lineages.size() > 1) {
    // Generations in which no lineages merge are skipped.
    const std::vector<double> chances = first_collisions(lineages.size(), size);
    const double any = std::min(1.0, std::accumulate(chances.begin(), chances.end(), 0.0));
    now += 1 + std::floor(std::log1p(-random.uniform()) / std::log1p(-any));
    const std::size_t first = random.weighted(chances);
    std::size_t parents = first;
    for (std::size_t i = first; i < lineages.size(); ++i) {
      const std::size_t picked = random.below(i == first ? parents : population);
      if (picked >= parents) {
        lineages[parents++] = lineages[i];
        continue;
      }
      if (ages[lineages[picked]] < now) {
        const auto parent = static_cast<Index>(nodes.size());
        nodes.emplace_back();
        ages.push_back(now);
        attach(std::exchange(lineages[picked], parent), parent);
      }
      attach(lineages[i], lineages[picked]);
    }
    lineages.resize(parents);
  }
  return tree_from_parents(nodes, true);
}

std::vector<Merge> random_merges(std::size_t leaves, RandomStream& random) {
  std::vector<Index> lineages = all_indices(leaves);
  std::vector<Merge> merges;
  merges.reserve(leaves - 1);
  for (std::size_t left = leaves - 1; left > 0; --left) {
    const Index gone = std::exchange(lineages[random.below(left + 1)], lineages[left]);
    merges.push_back({gone, lineages[random.below(left)], 0});
  }
  return merges;
}

History sample_coalescent(std::size_t leaves, RandomStream& random) {
  constexpr std::array<ranked::Epoch, 1> kSteady{};
  const std::vector<double> times = ranked::sample_coalescent_times(leaves, kSteady, random);
  History history{random_merges(leaves, random), {}};
  history.lengths.reserve(2 * leaves - 2);
  std::vector<double> ages(leaves);
  std::size_t left = leaves - 1;
  for (Merge& merge : history.merges) {
    merge.height = times[--left];
    history.lengths.push_back(merge.height - ages[merge.first]);
    history.lengths.push_back(merge.height - std::exchange(ages[merge.second], merge.height));
  }
  return history;
}

void mutate(std::span<double> lengths, const Mutation& model, RandomStream& random) {
  for (double& length : lengths) length = mutations_on(length, model, random);
}

Tree mutated(const Tree& tree, const Mutation& model, RandomStream& random) {
  std::vector<Node> nodes(tree.nodes().begin(), tree.nodes().end());
  for (Node& node : std::span(nodes).first(tree.root()))
    node.length = mutations_on(node.length, model, random);
  return {std::move(nodes), true};
}

}  // namespace treeatlas
