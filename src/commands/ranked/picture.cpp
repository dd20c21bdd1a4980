// What the page of ranked trees draws.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "commands/ranked/shapes.hpp"
#include "space/drivers.hpp"
#include "stats/pcoa.hpp"
#include "tree/weights.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/metrics/registry.hpp"
#include "treeatlas/stats/maps.hpp"

namespace treeatlas {
namespace {

using Line = RankedPicture::Line;
using Point = std::pair<double, double>;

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

}  // namespace

RankedPicture ranked_picture(const RankedSample& sample, const ranked::MeanOptions& options,
                             double level, const Context& context) {
  if (!sample.source) throw InputError("a picture needs trees, and not a model");
  const TreeSet& source = *sample.source;
  require_equal_weights(source, "a picture");
  std::vector<std::vector<Index>> of_run = source.trees_by_run();
  std::erase(of_run, std::vector<Index>());
  const bool is_isochronous = std::ranges::all_of(sample.trees, &ranked::Genealogy::is_isochronous);
  std::vector<double> squares;
  if (is_isochronous) squares = signed_squares(codes_of(sample, ""), {}, context);

  RankedPicture result{.verdict = {fmt::format("{} of {} leaves.", counted(source.size(), "tree"),
                                               sample.trees[0].leaf_count()),
                                   fmt::format("Means and map are under '{}'.",
                                               options.with_times ? "genealogy" : "ranked")}};
  std::vector<ranked::Genealogy> mapped = sample.trees;
  for (const std::vector<Index>& members : of_run) {
    const RankedSample own{pick(sample.trees, members), pick(sample.weights, members)};
    const RankedMean mean = ranked_mean(own, options, context);
    RankedPicture::Sample& shown = result.samples.emplace_back();
    shown.trees.name = source.runs()[source.info(members[0]).run].name;
    shown.drawings.push_back(drawing_of(mapped.emplace_back(mean.mean.trees.front()), "mean"));
    std::vector<std::string> lines = verdict(mean);
    if (is_isochronous) {
      for (const Index i : members) shown.signed_distances.push_back(signed_root(squares[i]));
      const RankedBall ball = ranked_ball(own, level, mapped.back().code, context);
      for (const auto& [role, code] : ball.landmarks()) {
        if (role != "centre") shown.drawings.push_back(drawing_of(ranked::isochronous(code), role));
      }
      lines.push_back(verdict(ball).front());
    }
    std::string text = shown.trees.name;
    for (const std::string& line : lines) text += (&line == lines.data() ? ": " : "; ") + line;
    result.verdict.push_back(text + ".");
  }

  // A unit of time between events keeps the ranks of tied branchings.
  for (ranked::Genealogy& tree : mapped) {
    if (!options.with_times && tree.is_isochronous()) tree = ranked::isochronous(tree.code);
  }
  const Matrix distances =
      square_matrix(*measure(ranked::to_tree_set(mapped),
                             options.with_times ? "genealogy" : "ranked", {}, context),
                    context);
  const Matrix axes = pcoa(distances, 2, context).axes;
  const std::vector<MapQuality> quality = map_quality(distances, axes, context);
  if (!quality.empty() && !quality.back().is_trustworthy())
    result.verdict.emplace_back(
        "Two dimensions distort these distances: read the map as a sketch.");
  const auto point = [&](std::size_t i) {
    return Point{axes(0, i), axes.rows() > 1 ? axes(1, i) : 0};
  };
  for (std::size_t run = 0; run < of_run.size(); ++run) {
    RankedPicture::Sample& shown = result.samples[run];
    std::vector<Point> points;
    for (const Index i : of_run[run]) {
      shown.trees.x.push_back(points.emplace_back(point(i)).first);
      shown.trees.y.push_back(points.back().second);
    }
    const Point centre = point(sample.trees.size() + run);
    shown.mean = {"mean", {centre.first}, {centre.second}};
    shown.hull = central_hull(std::move(points), centre);
  }
  return result;
}

}  // namespace treeatlas
