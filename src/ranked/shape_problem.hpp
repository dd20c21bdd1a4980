#pragma once

// Once its times are fixed, a tree is a choice for each node after the root: which branching's
// branch ends there. Column c of the state after a step counts the live branches that began by
// branching c, and the energy is a sum of weighted squares over those counts.

#include <cstddef>
#include <span>
#include <vector>

#include <limits>
#include "ranked/f_matrix.hpp"

namespace treeatlas::ranked {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// For each step, the branching whose branch ends. Each branching comes twice in all.
using Choices = std::vector<Index>;

struct ShapeProblem {
  struct Term {
    double weight = 0;
    double target = 0;

    double at(double count) const { return weight * (count - target) * (count - target); }
  };
  struct Step {
    bool is_branching = false;
    /// The live branches before it.
    Index live = 0;
    /// One for each branching so far. A step that leaves a sampling unfinished has no weight.
    std::vector<Term> terms;
  };

  /// The trees with the times and samplings of `frame`, against the matrix `target`.
  ShapeProblem(Genealogy frame, const Alignment& alignment, std::span<const double> target,
               bool with_times);

  Genealogy tree_of(const Choices& choices) const;
  /// The choices, with those of the last sampling added if they are left out.
  Choices completed(Choices choices) const;
  /// The counts after each step.
  std::vector<std::vector<double>> counts_of(const Choices& choices) const;
  double energy(const Choices& choices) const;

  Genealogy frame;
  /// Those of the last sampling are not here, since they change nothing.
  std::vector<Step> steps;
  /// The part of the energy that no choice changes.
  double constant = 0;
};

Choices choices_of(const Genealogy& tree);

}  // namespace treeatlas::ranked
