#pragma once

// Genealogies and their mutations (Prignano & Serva). Time is in units of N generations, so
// two haploids are on average 1 from their common ancestor and differ by mu mutations.

#include <cstddef>
#include <span>

#include "genealogy/history.hpp"
#include "treeatlas/base/random.hpp"

namespace treeatlas {

/// The genealogy of so many `leaves` among a Wright-Fisher `population`, traced backwards. Several
/// lineages may merge in one generation. The cost does not grow with the population.
Tree sample_wright_fisher(std::size_t leaves, std::size_t population, RandomStream& random);

/// Joins uniform pairs of lineages until one is left, which gives the topologies of both Kingman's
/// and Yule's model. The heights are 0.
std::vector<Merge> random_merges(std::size_t leaves, RandomStream& random);

/// Kingman's coalescent.
History sample_coalescent(std::size_t leaves, RandomStream& random);

struct Mutation {
  double mu = 0;
  /// If not 0, each generation mutates once at most, with the chance mu / (2 `population`).
  /// Otherwise an edge of length t carries Poisson(mu t / 2) mutations.
  std::size_t population = 0;
};

/// Replaces each length by a number of mutations.
void mutate(std::span<double> lengths, const Mutation& model, RandomStream& random);
Tree mutated(const Tree& tree, const Mutation& model, RandomStream& random);

}  // namespace treeatlas
