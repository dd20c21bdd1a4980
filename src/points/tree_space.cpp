#include "points/tree_space.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bhv/epsilon_net.hpp"
#include "bhv/mallows.hpp"
#include "bhv/projective.hpp"
#include "load/remarks.hpp"
#include "space/drivers.hpp"
#include "stats/embeddings.hpp"
#include "treeatlas/base/matrix.hpp"

namespace treeatlas {
namespace {

/// The trees' clades, once they are known to suit `what`, which is for the space of the metric
/// `name`.
std::vector<Clades> checked_clades(const TreeSet& trees, const MetricChoice& metric,
                                   std::string_view name, std::string_view what,
                                   const Context& context) {
  const MetricOptions& options = metric.options;
  for (std::size_t tree = 1; tree < trees.size(); ++tree) {
    if (trees[tree].taxa() == trees[0].taxa()) continue;
    const std::string complaint = fmt::format(
        "differs in taxa from tree {}, and {} needs the same taxa in every tree; choose such trees "
        "with --trees",
        trees.info(0).name, what);
    throw trees.error(tree, with_spelling_questions(complaint, trees, context));
  }
  if (find_metric(metric.name).space != find_metric(name).space || options.normalize ||
      options.shared_taxa || !options.pendants) {
    throw InputError(fmt::format(
        "{} is for -m {}, without --normalize, --shared-taxa or --no-pendants", what, name));
  }
  check_trees(trees, find_metric(name), options);
  return clades_of(trees, {options.rooted, true}, context);
}

/// Those for `projective`, at total length 1.
std::vector<Clades> scaled_clades(const TreeSet& trees, const MetricChoice& metric,
                                  const NetOptions& net, std::string_view what,
                                  const Context& context) {
  std::vector<Clades> scaled = checked_clades(trees, metric, "projective", what, context);
  for (Clades& tree : scaled) bhv::scale_to_unit_total(tree);
  const Index leaves = scaled.front().leaf_count();
  if (net.points > 0 && (leaves < 3 || leaves > bhv::EpsilonNet::kMostLeaves)) {
    throw InputError(
        fmt::format("an epsilon net can cover trees of 3 to {} leaves; leave out --epsilon-net",
                    bhv::EpsilonNet::kMostLeaves));
  }
  return scaled;
}

Stretch stretch_of_paths(const Matrix& paths, const Matrix& exact) {
  // Trees that are the same once scaled may be about so far apart by rounding.
  constexpr double kSameTree = 1e-6;
  Stretch stretch;
  for (std::size_t i = 0; i < paths.values().size(); ++i) {
    if (exact.values()[i] < kSameTree) continue;
    const double ratio = paths.values()[i] / exact.values()[i];
    stretch = {std::fmin(stretch.least, ratio), std::fmax(stretch.most, ratio)};
  }
  return stretch;
}

}  // namespace

TreeSet geodesic_trees(const TreeSet& trees, std::size_t steps, const MetricChoice& metric,
                       const Context& context) {
  if (trees.size() != 2) {
    throw InputError(
        fmt::format("a geodesic is between two trees, and not {}; choose two, as with --trees 1,2",
                    trees.size()));
  }
  const std::vector<Clades> ends = checked_clades(trees, metric, "bhv", "--geodesic", context);
  bhv::Geodesic geodesic;
  geodesic.solve(ends[0], ends[1]);
  TreeSet path = trees.empty_copy();
  for (std::size_t step = 0; step <= steps; ++step) {
    const double fraction = static_cast<double>(step) / static_cast<double>(steps);
    path.add(geodesic.tree_at(fraction, trees[0].taxa(), metric.options.rooted),
             {.name = fmt::format("{}", fraction)});
  }
  return path;
}

Table projective_bounds(const TreeSet& trees, const MetricChoice& metric, const NetOptions& net,
                        const Context& context) {
  constexpr double kBytesPerRow = 200;
  const std::vector<Clades> scaled =
      scaled_clades(trees, metric, net, "a table of bounds", context);
  const Index leaves = scaled.front().leaf_count();
  require_memory(kBytesPerRow * std::pow(trees.size(), 2) / 2, "a table of every pair",
                 "choose fewer with --trees");
  std::vector<std::pair<Index, Index>> pairs;
  for (Index a = 0; a < trees.size(); ++a) {
    for (Index b = a + 1; b < trees.size(); ++b) pairs.emplace_back(a, b);
  }
  std::vector<bhv::Bracket> brackets(pairs.size());
  const auto bound = [&](std::size_t begin, std::size_t end) {
    bhv::ProjectivePath path(metric.options.rooted);
    for (std::size_t i = begin; i < end; ++i) {
      const Clades& a = scaled[pairs[i].first];
      const Clades& b = scaled[pairs[i].second];
      brackets[i] = path.bracket(a, b);
      if (leaves <= bhv::kMostExactLeaves)
        brackets[i].lower = brackets[i].upper = path.distance(a, b);
    }
  };
  parallel_blocks(context, pairs.size(), 256, bound, "bounds");

  Table table;
  table.add_each("tree1", pairs, [&](auto pair) { return trees.info(pair.first).name; });
  table.add_each("tree2", pairs, [&](auto pair) { return trees.info(pair.second).name; });
  table.add_each("lower", brackets, &bhv::Bracket::lower);
  table.add_each("upper", brackets, &bhv::Bracket::upper);
  if (net.points > 0) {
    const Matrix through = bhv::epsilon_net_distances(
        scaled, {net.points, net.kappa, net.seed, metric.options.rooted}, context);
    table.add_each("epsilon_net", pairs,
                   [&](auto pair) { return through(pair.first, pair.second); });
  }
  return table;
}

EmbeddedNet embed_epsilon_net(const TreeSet& trees, const MetricChoice& metric,
                              const NetOptions& net, const Context& context) {
  // The time grows as the cube of the points.
  constexpr std::size_t kMostPoints = 5000;
  if (trees.size() + net.points > kMostPoints) {
    throw InputError(
        fmt::format("a net that is written has at most {} trees, yours included; "
                    "choose a smaller --epsilon-net, or fewer with --trees",
                    kMostPoints));
  }
  const bool rooted = metric.options.rooted;
  const std::vector<Clades> scaled = scaled_clades(trees, metric, net, "an epsilon net", context);
  const bhv::WholeNet whole =
      bhv::whole_epsilon_net(scaled, {net.points, net.kappa, net.seed, rooted}, context);
  if (std::ranges::contains(whole.paths.row(0), HUGE_VAL))
    throw InputError("the net falls apart; choose a larger --epsilon-net or --kappa");
  EmbeddedNet result{trees.empty_copy(), trees.size(),
                     bourgain_axes(whole.paths, net.seed, context)};
  for (std::size_t i = 0; i < whole.points.size(); ++i) {
    TreeInfo info{.name = fmt::format("net_{}", i + 1 - trees.size())};
    info.cells.resize(trees.runs().front().columns.size());
    result.trees.add(whole.points[i].to_tree(trees[0].taxa(), rooted),
                     i < trees.size() ? trees.info(i) : info);
  }
  result.embedding = stretch_of(whole.paths, result.axes, context);
  if (scaled.front().leaf_count() <= bhv::kMostExactLeaves) {
    result.paths = stretch_of_paths(
        whole.paths, square_matrix(*distances_among(result.trees, metric, context), context));
  }
  return result;
}

TreeSet simulate_mallows(const TreeSet& centre, const MetricChoice& metric, double alpha,
                         std::size_t count, std::uint64_t seed, const Context& context) {
  constexpr Index kMostLeaves = 200;
  if (centre.size() != 1) {
    throw InputError(
        {centre.origin(0).file},
        fmt::format("the centre is one tree, and not {}; take one with 'treeatlas extract'",
                    centre.size()));
  }
  const bool projective = find_metric(metric.name).space == Metric::Space::kProjective;
  const Index leaves = checked_clades(centre, metric, projective ? "projective" : "bhv",
                                      "the Mallows model", context)
                           .front()
                           .leaf_count();
  if (leaves < 3 || leaves > kMostLeaves) {
    throw centre.error(0, fmt::format("has {} leaves, and the Mallows sampler takes 3 to {}",
                                      leaves, kMostLeaves));
  }
  context.notice("the trees come from Markov chains, so they follow the model only approximately");
  TreeSet trees = centre.empty_copy();
  for (Tree& tree : bhv::sample_mallows(centre[0], count,
                                        {alpha, projective, metric.options.rooted, seed}, context))
    trees.add(std::move(tree));
  return trees;
}

}  // namespace treeatlas
