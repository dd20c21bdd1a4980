// What the page of ranked trees draws.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "commands/ranked/shapes.hpp"
#include "ranked/mean.hpp"
#include "space/drivers.hpp"
#include "stats/pcoa.hpp"
#include "tree/weights.hpp"
#include "treeatlas/analysis/compare.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/metrics/registry.hpp"
#include "treeatlas/stats/maps.hpp"

namespace treeatlas {
namespace {

using Line = RankedPicture::Line;
using Point = std::pair<double, double>;

std::string metric_name(const RankedPictureOptions& options) {
  return options.mean.with_times ? "genealogy" : "ranked";
}

/// Time runs up from the youngest leaf.
Line drawing_of(const ranked::Genealogy& genealogy, std::string name) {
  const Tree tree = ranked::to_tree(genealogy);
  const std::span<const Node> nodes = tree.nodes();
  std::vector<double> x(nodes.size());
  std::vector<double> y(nodes.size(), genealogy.times.front());
  double leaves = 0;
  for (Index i = 0; i < tree.root(); ++i) {
    if (nodes[i].is_leaf()) x[i] = leaves++;
    x[nodes[i].parent] += x[i] / 2;
  }
  Line line{std::move(name)};
  for (Index i = tree.root(); i-- > 0;) {
    const Index parent = nodes[i].parent;
    y[i] = y[parent] - nodes[i].length;
    line.x.insert(line.x.end(), {x[i], x[i], x[parent], kNA});
    line.y.insert(line.y.end(), {y[i], y[parent], y[parent], kNA});
  }
  return line;
}

/// The convex hull of the half of the points that are nearest to the centre, by monotone chains.
Line central_hull(std::vector<Point> points, Point centre) {
  std::ranges::sort(points, {}, [&](const Point& p) {
    return std::hypot(p.first - centre.first, p.second - centre.second);
  });
  points.resize((points.size() + 1) / 2);
  std::ranges::sort(points);
  Line hull;
  for (int side = 0; side < 2; ++side) {
    const std::size_t start = hull.x.size();
    for (const auto& [x, y] : points) {
      for (std::size_t n = hull.x.size(); n >= start + 2; --n) {
        if ((hull.x[n - 1] - hull.x[n - 2]) * (y - hull.y[n - 2]) >
            (hull.y[n - 1] - hull.y[n - 2]) * (x - hull.x[n - 2]))
          break;
        hull.x.pop_back();
        hull.y.pop_back();
      }
      hull.x.push_back(x);
      hull.y.push_back(y);
    }
    std::ranges::reverse(points);
  }
  return hull;
}

/// The trees of every sample in one list, with the model's draws last.
struct Pool {
  RankedSample all;
  std::vector<std::string> names;
  std::vector<std::vector<Index>> members;
  /// If the user's trees are of several samples.
  std::optional<Comparison> comparison;
  std::optional<ShapeModel> model;
};

void add_files(Pool& pool, const TreeSet& trees, const ranked::Reading& reading,
               const RankedPictureOptions& options, const Context& context) {
  require_equal_weights(trees, "a picture");
  pool.all = ranked_sample(trees, reading, context);
  const std::vector<std::vector<Index>> of_run = trees.trees_by_run();
  const auto runs = std::ranges::count_if(of_run, [](const auto& run) { return !run.empty(); });
  if (runs == 1 && options.cohort.by.empty()) {
    pool.names = {trees.runs()[trees.info(0).run].name};
    pool.members = {all_indices(trees.size())};
    return;
  }
  const Cohort cohort = make_cohort(trees, options.cohort, context);
  pool.names = cohort.group_names;
  pool.members.resize(pool.names.size());
  for (const auto [group, tree] : std::views::zip(cohort.groups, cohort.positions))
    pool.members[group].push_back(tree);
  if (cohort.trees.size() == pool.names.size()) return;
  const MetricChoice metric{metric_name(options), {.reading = reading}};
  // The picture has no use for the intervals.
  pool.comparison =
      compare(trees, {metric, options.cohort, {.replicates = 1, .seed = reading.seed}},
              context.without_notices());
}

void add_model(Pool& pool, ShapeModel model, const Context& context) {
  RankedSample& all = pool.all;
  const std::size_t leaves = codes_of(all, "a model").empty() ? 0 : all.trees[0].leaf_count();
  if (model.leaves == 0) model.leaves = leaves;
  if (leaves > 0 && model.leaves != leaves)
    throw InputError(fmt::format("the trees have {} leaves; leave out --leaves", leaves));
  pool.names.push_back(model.beta == 0 ? "Kingman's model"
                                       : fmt::format("Blum-Francois, beta {:g}", model.beta));
  std::vector<Index>& members = pool.members.emplace_back();
  for (ranked::Genealogy& tree :
       ranked::from_trees(simulate_ranked(model, {}, context), {}, context)) {
    members.push_back(static_cast<Index>(all.trees.size()));
    all.trees.push_back(std::move(tree));
    all.weights.push_back(1);
  }
  pool.model = model;
}

/// Adds a sample's drawings and its line of the verdict, and gives its mean. Tip-dated trees have
/// no signed `squares`.
ranked::Genealogy add_sample(RankedPicture& result, const std::string& name,
                             const RankedSample& sample, const RankedMean& mean, double level,
                             std::span<const double> squares, const Context& context) {
  const ranked::Genealogy& centre = mean.mean.trees.front();
  RankedPicture::Sample& shown = result.samples.emplace_back();
  shown.trees.name = name;
  shown.variance = mean.mean.variance;
  shown.drawings.push_back(drawing_of(centre, "mean"));
  std::string line = fmt::format("{}: a typical tree is {:.3g} from the mean (variance {:.6g})",
                                 name, std::sqrt(shown.variance), shown.variance);
  if (!squares.empty()) {
    for (const double square : squares) shown.signed_distances.push_back(signed_root(square));
    const RankedBall ball = ranked_ball(sample, level, centre.code, context);
    for (const auto& [role, code] : ball.landmarks()) {
      if (role != "centre") shown.drawings.push_back(drawing_of(ranked::isochronous(code), role));
    }
    line += fmt::format("; {} of the shapes are within {:.3g} of its shape", percent(ball.mass),
                        std::sqrt(ball.squared_radius));
  }
  result.verdict.push_back(line + ".");
  return centre;
}

/// Places the pool's trees and the samples' `means`, and gives the distances among the means.
Matrix add_map(RankedPicture& result, const Pool& pool, std::span<const ranked::Genealogy> means,
               const RankedPictureOptions& options, const Context& context) {
  std::vector<ranked::Genealogy> mapped = pool.all.trees;
  mapped.append_range(means);
  // A unit of time between events keeps the ranks of tied branchings.
  for (ranked::Genealogy& tree : mapped) {
    if (!options.mean.with_times && tree.is_isochronous()) tree = ranked::isochronous(tree.code);
  }
  const Matrix distances = square_matrix(
      *measure(ranked::to_tree_set(mapped), metric_name(options), {}, context), context);
  const Matrix axes = pcoa(distances, 2, context).axes;
  const std::vector<MapQuality> quality = map_quality(distances, axes, context);
  if (!quality.empty() && !quality.back().is_trustworthy())
    result.verdict.emplace_back(
        "Two dimensions distort these distances: read the map as a sketch.");
  const auto point = [&](std::size_t i) {
    return Point{axes(0, i), axes.rows() > 1 ? axes(1, i) : 0};
  };
  std::vector<Index> rows_of_means;
  for (auto [shown, members] : std::views::zip(result.samples, pool.members)) {
    std::vector<Point> points;
    for (const Index i : members) {
      shown.trees.x.push_back(points.emplace_back(point(i)).first);
      shown.trees.y.push_back(points.back().second);
    }
    rows_of_means.push_back(static_cast<Index>(pool.all.trees.size() + rows_of_means.size()));
    const Point centre = point(rows_of_means.back());
    shown.mean = {"mean", {centre.first}, {centre.second}};
    shown.hull = central_hull(std::move(points), centre);
  }
  return distances.among(rows_of_means);
}

/// Whether the samples agree, and how far apart their means are.
std::vector<std::string> on_agreement(const RankedPicture& result, const Pool& pool,
                                      const Matrix& among_means) {
  constexpr std::size_t kMostPairs = 6;
  std::vector<std::string> lines;
  if (result.agree) {
    lines.push_back(fmt::format(
        "{} in that (p = {:.3g}); 'compare' says more.",
        *result.agree ? "No clear difference between the samples" : "The samples differ",
        pool.comparison->tests.location.p_value));
  }
  std::vector<std::string> pairs;
  for (std::size_t a = 0; a < pool.names.size(); ++a) {
    for (std::size_t b = a + 1; b < pool.names.size(); ++b)
      pairs.push_back(fmt::format("{:.3g} apart for {} and {}", among_means(a, b), pool.names[a],
                                  pool.names[b]));
  }
  if (!pairs.empty()) {
    lines.push_back(fmt::format("The means are {}.{}", listed(pairs, kMostPairs),
                                pool.model ? " The model was not tested; see 'ranked test'." : ""));
  }
  return lines;
}

}  // namespace

RankedPicture ranked_picture(const std::optional<TreeSet>& trees, const ranked::Reading& reading,
                             const RankedPictureOptions& options, const Context& context) {
  if (!trees && !options.model) throw InputError("give files of trees, or --model NAME --leaves N");
  Pool pool;
  if (trees) add_files(pool, *trees, reading, options, context);
  if (options.model) add_model(pool, *options.model, context);
  const RankedSample& all = pool.all;
  std::vector<double> squares;
  if (std::ranges::all_of(all.trees, &ranked::Genealogy::is_isochronous))
    squares = signed_squares(codes_of(all, ""), {}, context);
  RankedPicture result{
      .verdict = {fmt::format(
          "{} of {} leaves, compared by {}, whatever their taxa.",
          trees ? counted(trees->size(), "tree") : counted(all.trees.size(), "draw"),
          all.trees[0].leaf_count(),
          options.mean.with_times ? "shape and times" : "shape and order of branching")}};

  const ranked::Alignment room = ranked::joint_room(all.trees, pool.members);
  std::vector<ranked::Genealogy> means;
  bool are_proved = true;
  for (const auto& [name, members] : std::views::zip(pool.names, pool.members)) {
    const RankedSample own{pick(all.trees, members), pick(all.weights, members)};
    const RankedMean mean = pool.model && &members == &pool.members.back()
                                ? ranked_mean(*pool.model, options.mean, context)
                                : ranked_mean_in(room, own, options.mean, context);
    are_proved = are_proved && mean.caveats.empty();
    means.push_back(add_sample(result, name, own, mean, options.level,
                               squares.empty() ? squares : pick(squares, members), context));
  }
  if (!are_proved)
    result.verdict.emplace_back(
        "The means are approximate: they are the best that a search found.");

  const Matrix among_means = add_map(result, pool, means, options, context);
  if (pool.comparison && !std::isnan(pool.comparison->tests.location.p_value)) {
    const std::vector<Aspect> aspects = differ_in(*pool.comparison);
    result.agree = options.mean.with_times ? aspects.empty()
                                           : !std::ranges::contains(aspects, Aspect::kTopology);
  }
  result.verdict.insert_range(result.verdict.begin() + 1, on_agreement(result, pool, among_means));
  return result;
}

}  // namespace treeatlas
