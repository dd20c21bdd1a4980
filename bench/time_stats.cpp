// time-stats MATRIX TASK THREADS OUTPUT
//
// Times a matrix in memory to a result: a clustering (k = 5), upgma, nj, quality (of the 2-D PCoA),
// permanova-G (with point i in group i mod G), or a 2-D map. Prints the least seconds of several
// repeats and the cost, length, trustworthiness or F, and writes a map's coordinates to OUTPUT as
// doubles, axis by axis. The task `read` takes a file of trees instead, and gives their number.

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <exception>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

#include "genealogy/upgma.hpp"
#include "io/output_file.hpp"
#include "stats/pcoa.hpp"
#include "tree/neighbour_joining.hpp"
#include "treeatlas/io/read_matrix.hpp"
#include "treeatlas/io/read_trees.hpp"
#include "treeatlas/stats/clustering.hpp"
#include "treeatlas/stats/groups.hpp"
#include "treeatlas/stats/maps.hpp"

namespace treeatlas {
namespace {

/// Prints the least seconds that the `job` takes, and its result.
void time_job(const std::function<double()>& job) {
  using Clock = std::chrono::steady_clock;
  std::vector<double> seconds;
  double value = 0;
  while (std::reduce(seconds.begin(), seconds.end()) < (seconds.size() < 3 ? 3 : 0.2)) {
    const auto start = Clock::now();
    value = job();
    seconds.push_back(std::chrono::duration<double>(Clock::now() - start).count());
  }
  fmt::print("{} {}\n", std::ranges::min(seconds), value);
}

double length_of(const Tree& tree) {
  double length = 0;
  for (const Node& node : tree.nodes().first(tree.root())) length += node.length;
  return length;
}

double run_task(const std::string& task, const Matrix& distances, Matrix& axes,
                const Context& context) {
  const std::vector<std::string>& methods = cluster_method_names();
  if (const auto found = std::ranges::find(methods, task); found != methods.end()) {
    const auto method = static_cast<ClusterMethod>(found - methods.begin());
    return run_clustering(distances, method, std::vector<std::size_t>{5}, {}, context)[0].cost;
  }
  if (task.starts_with("permanova-")) {
    const auto count = static_cast<Index>(std::stoul(task.substr(task.find('-') + 1)));
    Labels groups = all_indices(distances.rows());
    for (Index& group : groups) group %= count;
    const Grouping grouping(groups, all_indices(groups.size()));
    return test_groups(distances, grouping, 999, kDefaultSeed, context).location.statistic;
  }
  RandomStream random(kDefaultSeed, 0);
  if (task == "upgma") return length_of(upgma(distances, random, context));
  if (task == "nj") return length_of(neighbour_joining(distances, context));
  if (task == "quality") return map_quality(distances, axes, context, 2).back().trustworthiness;
  const auto method = std::ranges::find(map_method_names(), task) - map_method_names().begin();
  axes = embed(distances, {static_cast<MapMethod>(method)}, false, context).front().axes;
  return 0;
}

void time_stats(const std::vector<std::string>& args) {
  const Context context{.threads = static_cast<unsigned>(std::stoul(args.at(2)))};
  const std::string& task = args.at(1);
  if (task == "read") {
    time_job([&] { return read_trees(std::span(args).first(1), {}, context).size(); });
    return;
  }
  const Matrix distances = read_matrix(args.at(0)).distances;
  Matrix axes = task == "quality" ? pcoa(distances, 2).axes : Matrix();
  time_job([&] { return run_task(task, distances, axes, context); });
  OutputFile out(args.at(3));
  out.write({reinterpret_cast<const char*>(axes.values().data()), axes.values().size_bytes()});
  out.commit();
}

}  // namespace
}  // namespace treeatlas

int main(int argc, char** argv) {
  try {
    treeatlas::time_stats({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
