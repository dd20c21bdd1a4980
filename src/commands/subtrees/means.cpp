// The means of clouds, and curves through tree space.

#include <fmt/core.h>

#include "commands/subtrees/parts.hpp"
#include "points/measure.hpp"
#include "points/tree_space.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas {
namespace {

struct Means {
  /// Named after their clouds.
  TreeSet trees;
  std::vector<double> variances;
  std::string caveat;
};

Means means_of(const Clouds& clouds, const Context& context) {
  const Metric& metric = find_metric(clouds.metric.name);
  if (!has_means(clouds.metric)) {
    throw InputError(
        fmt::format("'{}' has no mean; use bhv, bhv-angle or projective, which need branch lengths",
                    metric.name));
  }
  const TreeSet& first = clouds.clouds.front().trees;
  const std::size_t count = clouds.clouds.size();
  Means means{first.empty_copy(), std::vector<double>(count)};
  std::vector<Tree> found(count, first[0]);
  const auto find = [&](std::size_t i) {
    const TreeSet& trees = clouds.clouds[i].trees;
    check_trees(trees, metric, clouds.metric.options);
    const TreeMeans finder = metric.means(trees, clouds.metric.options, context.serial());
    const std::vector<double> weights(trees.size(), 1);
    const std::unique_ptr<Centre> centre = finder.find(weights, nullptr);
    found[i] = dynamic_cast<const TreeCentre&>(*centre).tree();
    means.variances[i] = centre->variance(weights);
    if (i == 0) means.caveat = finder.caveat;
  };
  parallel_for(context, count, find, "means");
  for (std::size_t i = 0; i < count; ++i)
    means.trees.add(found[i], {.name = clouds.clouds[i].name});
  return means;
}

/// The rows of a table of curves.
class Curves {
 public:
  Curves(MetricChoice metric, std::size_t steps) : metric_(std::move(metric)), steps_(steps) {
    if (find_metric(metric_.name).space != Metric::Space::kBhv)
      throw InputError("curves of geodesics are for -m bhv");
  }

  /// Adds the curve through the `corners`, which are at these `windows`.
  void add(const std::string& name, const TreeSet& corners, std::span<const std::string> windows,
           const Context& context) {
    require_room_for_subtrees(static_cast<double>(rows_.size() + corners.size() * steps_),
                              corners[0].leaf_count());
    const std::unique_ptr<Distances> distances =
        measure(corners, "bhv", metric_.options, context.quiet());
    rows_.push_back({name, windows[0], 1, 0, to_newick(corners[0], corners.taxa())});
    double along = 0;
    for (Index to = 1; to < corners.size(); ++to) {
      const TreeSet path =
          geodesic_trees(corners.subset(std::array{to - 1, to}), steps_, metric_, context.quiet());
      const double length = (*distances)(to - 1, to);
      for (std::size_t step = 1; step <= steps_; ++step) {
        const double fraction = static_cast<double>(step) / static_cast<double>(steps_);
        rows_.push_back({name, step == steps_ ? windows[to] : "NA", to + fraction,
                         along + fraction * length,
                         to_newick(step == steps_ ? corners[to] : path[step], corners.taxa())});
      }
      along += length;
    }
  }

  CloudReport report(const Clouds& clouds) const {
    Table table;
    table.add_each("curve", rows_, &Row::curve);
    table.add_each("window", rows_, &Row::window);
    table.add_each("position", rows_, &Row::position);
    table.add_each("length_so_far", rows_, &Row::along);
    table.add_each("newick", rows_, &Row::newick);
    CloudReport report = report_on(clouds);
    report.tables = {{"curves", table}};
    return report;
  }

 private:
  struct Row {
    std::string curve;
    std::string window;
    double position;
    double along;
    std::string newick;
  };

  MetricChoice metric_;
  std::size_t steps_;
  std::vector<Row> rows_;
};

}  // namespace

CloudReport cloud_means(const Clouds& clouds, const Context& context) {
  const Means means = means_of(clouds, context);
  Table table;
  table.add("cloud", means.trees.names());
  table.add_each("trees", clouds.clouds, [](const Cloud& cloud) { return cloud.trees.size(); });
  table.add("variance", means.variances);
  table.add_each("mean", means.trees.trees(),
                 [&](const Tree& tree) { return to_newick(tree, means.trees.taxa()); });
  CloudReport report = report_on(clouds);
  report.tables = {{"clouds", table}};
  if (!means.caveat.empty()) report.caveats.push_back(means.caveat);
  return report;
}

CloudReport window_curve(const TreeSet& trees, CloudOptions options, std::size_t steps,
                         const Context& context) {
  options.sets = CloudOptions::Sets::kWindows;
  const LeafSets sets = choose_sets(ordered_leaves(trees, options, context), trees.size(), options);
  const Clouds clouds = clouds_of(trees, sets, options.metric, context);
  std::vector<std::string> windows;
  for (std::size_t set = 0; set < sets.sets.size(); ++set)
    windows.push_back(sets.window(set, trees.taxa()));
  Curves curves(clouds.metric, steps);
  for (const Cloud& cloud : clouds.clouds) curves.add(cloud.name, cloud.trees, windows, context);
  return curves.report(clouds);
}

CloudReport window_curve(const SeasonClouds& clouds, std::size_t steps, const Context& context) {
  Curves curves(clouds.metric, steps);
  const TreeSet means = means_of(clouds, context).trees;
  curves.add("means", means, means.names(), context);
  return curves.report(clouds);
}

}  // namespace treeatlas
