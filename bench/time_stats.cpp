// time-stats MATRIX TASK THREADS OUTPUT
//
// Times a matrix in memory to a result: a clustering (k = 5), upgma, quality (of the 2-D PCoA), or
// a 2-D map. Prints the least seconds of up to three repeats and the cost or trustworthiness, and
// writes a map's coordinates to OUTPUT as doubles, axis by axis.

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <exception>
#include <numeric>
#include <string>
#include <vector>

#include "genealogy/upgma.hpp"
#include "io/output_file.hpp"
#include "stats/pcoa.hpp"
#include "treeatlas/io/read_matrix.hpp"
#include "treeatlas/stats/clustering.hpp"
#include "treeatlas/stats/maps.hpp"

namespace treeatlas {
namespace {

void time_stats(const std::vector<std::string>& args) {
  using Clock = std::chrono::steady_clock;
  const Context context{.threads = static_cast<unsigned>(std::stoul(args.at(2)))};
  const Matrix distances = read_matrix(args.at(0)).distances;
  const std::string& task = args.at(1);
  Matrix axes = task == "quality" ? pcoa(distances, 2).axes : Matrix();
  const std::vector<std::string>& methods = cluster_method_names();
  std::vector<double> seconds;
  double value = 0;
  while (seconds.size() < 3 && std::reduce(seconds.begin(), seconds.end()) < 3) {
    const auto start = Clock::now();
    if (const auto found = std::ranges::find(methods, task); found != methods.end()) {
      const auto method = static_cast<ClusterMethod>(found - methods.begin());
      value = run_clustering(distances, method, std::vector<std::size_t>{5}, {}, context)[0].cost;
    } else if (task == "upgma") {
      RandomStream random(kDefaultSeed, 0);
      value = upgma(distances, random).nodes().front().length;
    } else if (task == "quality") {
      value = map_quality(distances, axes, context, 2).back().trustworthiness;
    } else {
      const auto method = std::ranges::find(map_method_names(), task) - map_method_names().begin();
      axes = embed(distances, {static_cast<MapMethod>(method)}, false, context).front().axes;
    }
    seconds.push_back(std::chrono::duration<double>(Clock::now() - start).count());
  }
  OutputFile out(args.at(3));
  out.write({reinterpret_cast<const char*>(axes.values().data()), axes.values().size_bytes()});
  out.commit();
  fmt::print("{} {}\n", std::ranges::min(seconds), value);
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
