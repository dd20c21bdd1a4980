#include "ranked/mean.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "ranked/anneal.hpp"
#include "ranked/beam_search.hpp"
#include "ranked/mean_times.hpp"
#include "ranked/models.hpp"
#include "ranked/order.hpp"
#include "treeatlas/base/matrix.hpp"

namespace treeatlas::ranked {
namespace {

constexpr double kRounding = 1e-11;
constexpr double kBytesPerEventPair = 24;

void set_trees(Mean& result, const ShapeProblem& problem, std::span<const Choices> best) {
  result.energy = problem.energy(best.front());
  result.trees.clear();
  for (const Choices& choices : best) result.trees.push_back(problem.tree_of(choices));
  // Leaves of one sampling, taken in another order, are the same tree.
  std::ranges::sort(result.trees, is_lexicographically_before, choices_of);
  const auto repeats = std::ranges::unique(result.trees, {}, choices_of);
  result.trees.erase(repeats.begin(), repeats.end());
  if (result.trees.front().is_isochronous())
    std::ranges::sort(result.trees, is_lexicographically_before, &Genealogy::code);
}

/// Widens the beam until it drops nothing that could be as good, or the effort is spent.
void search(Mean& result, const ShapeProblem& problem, double effort, const Context& context) {
  constexpr double kTableEntries = 2e7;
  constexpr double kStateColumns = 2e7;
  constexpr double kGrowth = 8;
  // Small problems can be proved, so they get more.
  constexpr double kProvable = 60;
  const auto columns = static_cast<double>(problem.frame.code.size());
  const double entries = std::min(kTableEntries, 4 * std::pow(columns, 4)) * effort;
  const double widest =
      std::max(4.0, kStateColumns * effort * (columns < kProvable ? 10 : 1) /
                        (columns * static_cast<double>(problem.steps.size() + 1)));
  const BandBound bound(problem, entries, context);
  const int rounds = static_cast<int>(std::max(0.0, std::log(widest / 16) / std::log(kGrowth)));
  for (int round = rounds; round >= 0 && !result.optimal; --round) {
    const BeamResult found =
        beam_search(problem, bound, static_cast<std::size_t>(widest / std::pow(kGrowth, round)),
                    result.energy, context);
    if (!found.best.empty() &&
        problem.energy(found.best.front()) <= result.energy * (1 + kRounding))
      set_trees(result, problem, found.best);
    result.optimal = found.least_dropped > result.energy;
    result.lower_bound = std::max(result.lower_bound, std::min(result.energy, found.least_dropped));
  }
}

/// The best shape for the times of `frame`, which is also where annealing starts.
Mean best_shape(const Genealogy& frame, const Alignment& alignment, std::span<const double> target,
                const MeanOptions& options, const Context& context) {
  constexpr double kPolishWork = 4e8;
  const ShapeProblem problem(frame, alignment, target, options.with_times);
  const auto leaves = static_cast<double>(frame.leaf_count());
  Mean result{.lower_bound = problem.constant};
  set_trees(result, problem, std::vector<Choices>{choices_of(frame)});
  Annealing annealing = options.annealing;
  const bool searches = options.method == MeanOptions::Method::kSearch;
  if (searches) {
    search(result, problem, options.effort, context);
    annealing.steps =
        std::min(annealing.steps,
                 static_cast<std::size_t>(kPolishWork * options.effort / (leaves * leaves)));
  }
  if (!result.optimal) {
    const Choices polished = anneal(problem, choices_of(result.trees.front()), annealing,
                                    searches ? 1 : leaves, context);
    if (problem.energy(polished) < result.energy * (1 - kRounding))
      set_trees(result, problem, {&polished, 1});
  }
  result.lower_bound = result.optimal ? result.energy : std::min(result.lower_bound, result.energy);
  return result;
}

/// Solves for the times of every shape if there are few, and else takes times and shape in turn.
Mean least_squares(Mean result, const Alignment& alignment, std::span<const double> target,
                   const MeanOptions& options, const Context& context) {
  constexpr std::size_t kMostEnumerated = 10;
  constexpr int kMostRounds = 8;
  const auto fitted = [&](const Genealogy& tree) {
    Mean one{{with_best_times(tree, target)}};
    one.energy = squared_distance(matrix_of(Events(one.trees.front(), alignment), true), target);
    return one;
  };
  const std::size_t leaves = result.trees.front().leaf_count();
  if (leaves <= kMostEnumerated && options.method == MeanOptions::Method::kSearch) {
    result.energy = kInfinity;
    for_each_code(leaves, [&](const Code& code) {
      Mean one = fitted(isochronous(code));
      if (one.energy < result.energy * (1 - kRounding)) result = {{}, one.energy, one.energy, true};
      if (one.energy <= result.energy * (1 + kRounding) && result.trees.size() < kMostTiedMeans)
        result.trees.push_back(one.trees.front());
    });
    std::ranges::sort(result.trees, is_lexicographically_before, &Genealogy::code);
    return result;
  }
  MeanOptions brief = options;
  brief.effort /= kMostRounds;
  for (int round = 0; round < kMostRounds; ++round) {
    result = fitted(result.trees.front());
    Mean reshaped = best_shape(result.trees.front(), alignment, target, brief, context);
    if (reshaped.energy >= result.energy * (1 - kRounding)) break;
    result = {std::move(reshaped.trees), reshaped.energy};
  }
  return result;
}

/// The sample's average matrix, and how its trees lie about that.
struct Average {
  Average(std::span<const Genealogy> trees, std::span<const double> weights,
          const Alignment& alignment, bool with_times) {
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (Index tree = 0; tree < trees.size(); ++tree) {
      if (weights[tree] == 0) continue;
      for_each_row(Events(trees[tree], alignment), with_times, [&](auto own, auto average) {
        for (std::size_t j = 0; j < own.size(); ++j) average[j] += weights[tree] * own[j];
      });
    }
    for (double& value : matrix) value /= total;
    for (Index tree = 0; tree < trees.size(); ++tree) {
      if (weights[tree] == 0) continue;
      double energy = 0;
      for_each_row(Events(trees[tree], alignment), with_times,
                   [&](auto own, auto average) { energy += squared_distance(own, average); });
      scatter += weights[tree] / total * energy;
      if (energy >= medoid_energy * (1 - kRounding)) continue;
      medoid_energy = energy;
      medoid = tree;
    }
  }

  /// Pairs each row of a tree's matrix with the average's. A whole matrix would miss the cache.
  template <typename Visit>
  void for_each_row(const Events& events, bool with_times, const Visit& visit) {
    matrix.resize(entry(events.size() - 1, 0));
    MatrixRows<double> rows;
    rows.start(events, with_times);
    std::vector<double> own(events.size());
    for (std::size_t i = 0; i + 1 < events.size(); ++i) {
      rows.write(own.data());
      visit(std::span(own).first(i + 1), std::span(matrix).subspan(entry(i, 0), i + 1));
    }
  }

  std::vector<double> matrix;
  double scatter = 0;
  Index medoid = kNone;
  double medoid_energy = kInfinity;
};

}  // namespace

Mean mean(std::span<const Genealogy> trees, std::span<const double> weights,
          const MeanOptions& options, const Context& context, Alignment room) {
  constexpr std::size_t kMostAnnealed = 300;
  const Genealogy frame = with_mean_times(trees, weights);
  Alignment alignment = std::move(room);
  for (const Genealogy& tree : trees) make_room(alignment, tree);
  if (options.method != MeanOptions::Method::kMedoid) make_room(alignment, frame);
  const bool is_isochronous = std::accumulate(alignment.begin(), alignment.end(), Index{0}) == 1;
  const double events =
      std::accumulate(alignment.begin(), alignment.end(), static_cast<double>(alignment.size()));
  require_memory(kBytesPerEventPair * events * events, "the mean of trees this large",
                 "take fewer leaves with --subsample-leaves");
  const Average average(trees, weights, alignment, options.with_times);
  const auto fit = [&](const MeanOptions& how) {
    Mean found = best_shape(frame, alignment, average.matrix, how, context);
    if (how.with_times || !is_isochronous) found.scope = "the trees with the sample's mean times";
    const bool may_fit_times = how.with_times && is_isochronous;
    if (may_fit_times && how.times == MeanOptions::Times::kMeanTimes) return found;
    if (may_fit_times)
      found = least_squares(std::move(found), alignment, average.matrix, how, context);
    // A member of the sample may have times that suit it better than the means do.
    if (found.energy > average.medoid_energy * (1 + kRounding)) {
      found = best_shape(trees[average.medoid], alignment, average.matrix, how, context);
      found.scope = "the trees with the medoid's times";
    }
    return found;
  };
  Mean result = options.method == MeanOptions::Method::kMedoid
                    ? Mean{{trees[average.medoid]}, average.medoid_energy}
                    : fit(options);
  // Where the beam proves nothing, annealing from afar sometimes does better.
  if (options.method == MeanOptions::Method::kSearch && !(result.optimal && result.scope.empty()) &&
      frame.leaf_count() <= kMostAnnealed) {
    MeanOptions annealing = options;
    annealing.method = MeanOptions::Method::kAnneal;
    Mean other = fit(annealing);
    if (other.scope == result.scope)
      other.lower_bound = std::max(other.lower_bound, result.lower_bound);
    if (other.energy < result.energy * (1 - kRounding)) result = std::move(other);
  }
  result.variance = result.energy + average.scatter;
  result.medoid_variance = average.medoid_energy + average.scatter;
  result.medoid = average.medoid;
  return result;
}

Alignment joint_room(std::span<const Genealogy> trees,
                     std::span<const std::vector<Index>> samples) {
  Alignment room;
  for (const Genealogy& tree : trees) make_room(room, tree);
  for (const std::vector<Index>& members : samples) {
    std::vector<double> weights(trees.size());
    for (const Index tree : members) weights[tree] = 1;
    make_room(room, with_mean_times(trees, weights));
  }
  return room;
}

Mean kingman_mean_shape(std::size_t leaves, const MeanOptions& options, const Context& context) {
  Code ladder = all_indices(leaves);
  ladder.erase(ladder.begin());
  const Genealogy frame = isochronous(ladder);
  Alignment alignment;
  make_room(alignment, frame);
  Mean result = best_shape(frame, alignment, kingman_mean(leaves), options, context);
  result.variance = result.energy;
  for (std::size_t row = 1; row < leaves; ++row) {
    for (std::size_t col = 1; col <= row; ++col) {
      const auto i = static_cast<double>(row);
      const auto j = static_cast<double>(col);
      result.variance += kingman_covariance(i, j, i, j);
    }
  }
  return result;
}

}  // namespace treeatlas::ranked
