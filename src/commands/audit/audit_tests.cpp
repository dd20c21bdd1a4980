#include "commands/audit/audit_tests.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include "genealogy/random_trees.hpp"
#include "genealogy/trial_trees.hpp"
#include "space/drivers.hpp"
#include "stats/descriptive.hpp"
#include "stats/distortion.hpp"
#include "tree/shape.hpp"
#include "treeatlas/stats/clustering.hpp"

namespace treeatlas::auditing {
namespace {

/// Smaller by more than rounding.
bool is_less(double a, double b) { return a < b - 1e-10 * std::max(1.0, b); }

double real(std::size_t count) { return static_cast<double>(count); }

double sum_of_squares(std::vector<double> values) {
  subtract_mean(values);
  return std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
}

Matrix all_distances(const Subject& subject, std::span<const Tree> trees) {
  return square_matrix(*subject.prepare(trees), subject.context.serial());
}

double distance(const Subject& subject, const Tree& a, const Tree& b) {
  return (*subject.prepare(std::array{a, b}))(0, 1);
}

/// From the first tree to each of the others.
std::vector<double> from_first(const Subject& subject, std::span<const Tree> trees) {
  const std::vector<Index> all = all_indices(trees.size());
  const Matrix row = cross_pairs(*subject.prepare(trees), std::span(all).first(1),
                                 std::span(all).subspan(1), subject.context.serial());
  return {row.values().begin(), row.values().end()};
}

struct Design {
  std::size_t conditions = 1;
  /// For each condition: ours at a scale of 1, and those published if by the same protocol.
  std::size_t replicates = 0;
  double published_replicates = kNA;
};

/// The mean score of equally many replicates of each condition.
Estimate replicated(const Subject& subject, const Design& design,
                    const std::function<double(std::size_t condition, RandomStream&)>& score) {
  const std::size_t each = subject.scaled(design.replicates);
  Matrix scores(design.conditions, each);
  const auto one = [&](std::size_t i) {
    RandomStream random(subject.seed, i);
    scores(i % design.conditions, i / design.conditions) = score(i % design.conditions, random);
  };
  parallel_for(subject.context, scores.values().size(), one, subject.task);
  double squares = 0;
  for (std::size_t condition = 0; condition < design.conditions; ++condition)
    squares += sum_of_squares({scores.row(condition).begin(), scores.row(condition).end()});
  const double spread = std::sqrt(squares / real(each - 1)) / real(design.conditions);
  return {mean_of(scores.values()), spread / std::sqrt(real(each)), scores.values().size(),
          spread / std::sqrt(design.published_replicates)};
}

constexpr std::size_t kSaturationTrees = 100'000;

/// How many random trees lie at each distance from a caterpillar, nearest first. The number of
/// distances grows with the sample, so that is never larger than the published one.
std::vector<double> trees_at_each_distance(const Subject& subject) {
  constexpr std::size_t kLeaves = 11;
  constexpr std::size_t kBlock = 1000;
  std::vector<double> distances(std::min(kSaturationTrees, subject.scaled(kSaturationTrees)));
  // The random trees are rooted at the node beside taxon 0, and so is this.
  const Tree ladder = trial::caterpillar(kLeaves);
  std::vector<bool> goes(ladder.nodes().size());
  goes[ladder.root() - 1] = true;
  const Tree reference = contract_edges({ladder.nodes().begin(), ladder.nodes().end()}, goes, true);
  const auto block = [&](std::size_t begin, std::size_t end) {
    RandomStream random(subject.seed, begin);
    std::vector<Tree> trees{reference};
    for (std::size_t i = begin; i < end; ++i) trees.push_back(trial::random_tree(kLeaves, random));
    std::ranges::copy(from_first(subject, trees), std::span(distances).subspan(begin).begin());
  };
  parallel_blocks(subject.context, distances.size(), kBlock, block, subject.task);
  std::ranges::sort(distances);
  std::vector<double> counts;
  for (std::size_t i = 0; i < distances.size(); ++i) {
    if (i == 0 || is_less(distances[i - 1], distances[i])) counts.push_back(0);
    ++counts.back();
  }
  return counts;
}

Estimate count_among(double trees, double value, double error) {
  return {value, error, static_cast<std::size_t>(trees), error, trees == real(kSaturationTrees)};
}

/// The share of the variance that lies between the groups.
double r_squared_of_groups(const std::vector<std::vector<double>>& groups) {
  std::vector<double> all;
  double within = 0;
  for (const std::vector<double>& group : groups) {
    within += sum_of_squares(group);
    all.insert(all.end(), group.begin(), group.end());
  }
  return 1 - within / sum_of_squares(all);
}

/// The standard error of Pearson's r, from its influence function, whatever the distribution.
double error_of_correlation(std::vector<double> x, std::vector<double> y, double r) {
  const double count = real(x.size());
  for (std::vector<double>* values : {&x, &y}) {
    const double spread = std::sqrt(sum_of_squares(*values) / count);
    subtract_mean(*values);
    for (double& value : *values) value /= spread;
  }
  for (std::size_t i = 0; i < x.size(); ++i)
    x[i] = x[i] * y[i] - r * (x[i] * x[i] + y[i] * y[i]) / 2;
  return std::sqrt(sum_of_squares(x)) / count;
}

Estimate bullseye(const Subject& subject, trial::Damage damage) {
  return replicated(subject, {.replicates = 500}, [&](std::size_t, RandomStream& random) {
    const std::vector<double> errors = from_first(
        subject, trial::truth_and_estimates(damage, 50, random, subject.context.serial()));
    return is_less(errors[0], errors[1]) ? 1000 : 0;
  });
}

}  // namespace

std::unique_ptr<Distances> Subject::prepare(std::span<const Tree> trees) const {
  const MetricOptions options{.normalize = normalizes && metric.matches_information};
  const auto taxa = std::make_shared<Taxa>();
  while (taxa->size() < trees.front().leaf_count()) taxa->intern(std::to_string(taxa->size()));
  TreeSet set(taxa);
  for (const Tree& tree : trees)
    set.add(metric.uses_lengths(options) ? trial::with_unit_lengths(tree) : tree);
  return measure(set, metric.name, options, context.serial());
}

std::size_t Subject::scaled(std::size_t usual) const {
  return static_cast<std::size_t>(std::max(2.0, std::round(real(usual) * scale)));
}

Estimate length_of_move(const Subject& subject) {
  const trial::Placements placements = trial::leaf_placements();
  const Matrix distances = all_distances(subject, placements.trees);
  const std::span<const double> lengths = placements.move_lengths.values();
  std::vector<std::vector<double>> of_length(static_cast<std::size_t>(std::ranges::max(lengths)) +
                                             1);
  for (std::size_t i = 0; i < lengths.size(); ++i)
    of_length[static_cast<std::size_t>(lengths[i])].push_back(distances.values()[i]);
  Estimate faults{.value = 0};
  for (std::size_t length = 1; length < of_length.size(); ++length) {
    const std::vector<double>& shorter = of_length[length - 1];
    const std::vector<double>& longer = of_length[length];
    for (const double d : longer) faults.value += is_less(std::ranges::max(shorter), d) ? 0 : 1;
    for (const double d : shorter) faults.value += is_less(d, std::ranges::min(longer)) ? 0 : 1;
    faults.samples += shorter.size() + longer.size();
  }
  return faults;
}

Estimate leaves_moved(const Subject& subject) {
  // Every metric fails twice from each of the 17 starts: where nothing moves, and on one of the two
  // edges beside the start, where either move gives the same two trees.
  constexpr std::size_t kUnavoidable = 34;
  const std::vector<trial::LeafOrCherry> moves = trial::leaf_or_cherry_moves();
  const auto faults = std::ranges::count_if(moves, [&](const trial::LeafOrCherry& move) {
    const std::vector<double> costs =
        from_first(subject, std::array{move.start, move.leaf_moved, move.cherry_moved});
    return !is_less(costs[0], costs[1]);
  });
  return {.value = static_cast<double>(faults) - real(kUnavoidable),
          .samples = moves.size() - kUnavoidable};
}

Estimate saturation(const Subject& subject) {
  const std::vector<double> counts = trees_at_each_distance(subject);
  const double trees = std::reduce(counts.begin(), counts.end());
  return count_among(trees, counts.back(), std::sqrt(counts.back() * (1 - counts.back() / trees)));
}

Estimate sensitivity(const Subject& subject) {
  const std::vector<double> counts = trees_at_each_distance(subject);
  // The expected number of values seen once bounds the variance (Efron & Stein 1981).
  const double once = std::max(1.0, static_cast<double>(std::ranges::count(counts, 1.0)));
  return count_among(std::reduce(counts.begin(), counts.end()), real(counts.size()),
                     std::sqrt(once));
}

Estimate shape_effect(const Subject& subject) {
  constexpr std::size_t kEach = 100;
  const Design design{.replicates = 10, .published_replicates = 1};
  return replicated(subject, design, [&](std::size_t, RandomStream& random) {
    std::vector<Tree> trees;
    while (trees.size() < trial::kShapes * kEach)
      trees.push_back(trial::labelled_shape(trees.size() / kEach, random));
    const Matrix distances = all_distances(subject, trees);
    std::vector<std::vector<double>> groups;
    for (std::size_t a = 0; a < trees.size(); a += kEach) {
      for (std::size_t b = a; b < trees.size(); b += kEach) {
        // A triangle of each block, so that every pair of shapes has the same weight.
        std::vector<double>& group = groups.emplace_back();
        for (std::size_t i = 0; i < kEach; ++i) {
          for (std::size_t j = 0; j < i; ++j) group.push_back(distances(a + i, b + j));
        }
      }
    }
    return r_squared_of_groups(groups);
  });
}

Estimate balance_effect(const Subject& subject) {
  constexpr std::size_t kPairs = 10'000;
  constexpr std::size_t kBlock = 100;
  std::vector<double> distances(std::max(kBlock, subject.scaled(kPairs)));
  std::vector<double> gaps(distances.size());
  const auto block = [&](std::size_t begin, std::size_t end) {
    RandomStream random(subject.seed, begin);
    for (std::size_t i = begin; i < end; ++i) {
      const Tree a = trial::random_tree(25, random);
      const Tree b = trial::random_tree(25, random);
      distances[i] = distance(subject, a, b);
      gaps[i] = std::abs(cophenetic_index(a) - cophenetic_index(b));
    }
  };
  parallel_blocks(subject.context, gaps.size(), kBlock, block, subject.task);
  const double r = correlation(gaps, distances);
  const double error = error_of_correlation(gaps, distances, r);
  // The standard deviation of the square of a normal variable.
  const auto of_square = [r](double e) { return std::sqrt(4 * r * r * e * e + 2 * e * e * e * e); };
  return {r * r, of_square(error), gaps.size(),
          of_square(error * std::sqrt(real(gaps.size()) / real(kPairs)))};
}

Estimate cluster_recovery(const Subject& subject) {
  using enum trial::Planting;
  using enum ClusterMethod;
  constexpr std::size_t kEach = 50;
  static constexpr std::array kMethods{kKMedoids, kComplete, kSingle, kAverage};
  std::vector<std::pair<trial::Planting, std::size_t>> conditions;
  for (std::size_t k = 4; k <= 28; k += 4) {
    if (k <= 16) conditions.emplace_back(kSwaps, k);
    if (k >= 12) conditions.insert(conditions.end(), {{kSkeleton, k}, {kSpr, k}});
  }
  Labels planted(kEach, 0);
  planted.resize(2 * kEach, 1);
  const Design design{conditions.size(), 4, 500};
  return replicated(subject, design, [&](std::size_t condition, RandomStream& random) {
    const auto [planting, k] = conditions[condition];
    std::vector<Tree> trees = trial::planted_group(planting, k, 40, kEach, random);
    std::ranges::move(trial::planted_group(planting, k, 40, kEach, random),
                      std::back_inserter(trees));
    const Matrix distances = all_distances(subject, trees);
    const auto recovered = std::ranges::count_if(kMethods, [&](ClusterMethod method) {
      const std::array<std::size_t, 1> two{2};
      return run_clustering(distances, method, two, {.seed = subject.seed},
                            subject.context.serial())[0]
                 .labels == planted;
    });
    return 100 * static_cast<double>(recovered) / real(kMethods.size());
  });
}

Estimate bullseye_subsampled(const Subject& subject) {
  return bullseye(subject, trial::Damage::kSubsampling);
}

Estimate bullseye_miscoded(const Subject& subject) {
  return bullseye(subject, trial::Damage::kMiscoding);
}

Estimate walk_correlation(const Subject& subject) {
  constexpr std::size_t kTrees = 100;
  // Over the whole square, with its diagonal, as published.
  std::vector<float> steps;
  for (std::size_t a = 0; a < kTrees; ++a) {
    for (std::size_t b = 0; b < kTrees; ++b)
      steps.push_back(static_cast<float>(std::max(a, b) - std::min(a, b)));
  }
  const Kendall kendall(steps);
  const Design design{.replicates = 20, .published_replicates = 1};
  return replicated(subject, design, [&](std::size_t, RandomStream& random) {
    const Matrix distances = all_distances(
        subject, spr_walk(trial::caterpillar(50), kTrees, random, SprChoice::kCutFirst));
    return kendall.with(std::vector<float>(distances.values().begin(), distances.values().end()));
  });
}

Estimate random_pair_spread(const Subject& subject) {
  // The middles of 18 equal parts of the published range, 20 to 200 leaves. That had 1,000 pairs
  // for each number of leaves, which is 100 times as many.
  const Design design{18, 2, 100};
  return replicated(subject, design, [&](std::size_t part, RandomStream& random) {
    std::vector<double> distances(100);
    for (double& between : distances) {
      const Tree first = trial::random_tree(25 + 10 * part, random);
      between = distance(subject, first, trial::random_tree(first.leaf_count(), random));
    }
    std::ranges::sort(distances);
    const double low = quantile(distances, 0.25);
    const double high = quantile(distances, 0.75);
    return is_less(low, high) ? 100 * (high - low) / quantile(distances, 0.5) : 0;
  });
}

}  // namespace treeatlas::auditing
