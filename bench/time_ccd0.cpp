// time-ccd0 FILE
//
// Times parsed trees to the CCD0 tree and its entropy on one thread, as TimeCcd0.java times the CCD
// package. Prints the least seconds of several repeats, the number of forks and the entropy.

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <exception>
#include <string>
#include <vector>

#include "tree/hipstr.hpp"
#include "treeatlas/io/read_trees.hpp"

namespace treeatlas {
namespace {

void time_ccd0(const std::string& path) {
  using Clock = std::chrono::steady_clock;
  constexpr int kRepeats = 5;
  const Context context{.threads = 1};
  const TreeSet trees = read_trees({&path, 1}, {.burnin = Burnin::parse("10%")}, context);
  std::vector<double> seconds;
  for (int repeat = 1; repeat <= kRepeats; ++repeat) {
    const auto start = Clock::now();
    const CladeStream stream(trees, trees, true, context);
    const Hipstr found =
        hipstr(stream, count_clades(stream, {.find_best = true}), {.pairs_clades = true});
    seconds.push_back(std::chrono::duration<double>(Clock::now() - start).count());
    if (repeat == kRepeats)
      fmt::print("{} {} {}\n", std::ranges::min(seconds), found.forks, found.entropy);
  }
}

}  // namespace
}  // namespace treeatlas

int main(int argc, char** argv) {
  try {
    treeatlas::time_ccd0(std::vector<std::string>(argv, argv + argc).at(1));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
