// time-distances FILE METRIC THREADS [MOST_TREES]
//
// Times parsed trees to a full matrix in memory, preparation included, as the R peers are timed.
// A file with more than MOST_TREES trees is sampled evenly, as they sample it. Prints the least
// seconds of several repeats, the number of pairs and the sum of the distances.

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <exception>
#include <numeric>
#include <string>
#include <vector>

#include "space/drivers.hpp"
#include "treeatlas/analysis/tree_distances.hpp"
#include "treeatlas/io/read_trees.hpp"

namespace treeatlas {
namespace {

void time_distances(const std::vector<std::string>& args) {
  using Clock = std::chrono::steady_clock;
  const Context context{.threads = static_cast<unsigned>(std::stoul(args.at(2)))};
  TreeSet trees = read_trees(std::span(args).first(1), {}, context);
  if (args.size() > 3) {
    const std::size_t thin = (trees.size() - 1) / std::stoul(args[3]) + 1;
    trees = read_trees(std::span(args).first(1), {.thin = thin}, context);
  }
  const MetricChoice metric = settled({args.at(1), {.shared_taxa = true}}, trees);
  std::vector<double> seconds;
  double sum = 0;
  while (std::reduce(seconds.begin(), seconds.end()) < (seconds.size() < 3 ? 5 : 0.5)) {
    const auto start = Clock::now();
    DistanceMatrix matrix(trees.size());
    condensed_distances(trees, metric, matrix.condensed(), context);
    seconds.push_back(std::chrono::duration<double>(Clock::now() - start).count());
    sum = std::reduce(matrix.condensed().begin(), matrix.condensed().end());
  }
  fmt::print("{} {} {}\n", std::ranges::min(seconds), trees.size() * (trees.size() - 1) / 2, sum);
}

}  // namespace
}  // namespace treeatlas

int main(int argc, char** argv) {
  try {
    treeatlas::time_distances({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
