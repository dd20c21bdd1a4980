#include "treeatlas/base/matrix.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <memory>
#include <string>

#include "treeatlas/base/context.hpp"
#include "treeatlas/base/error.hpp"

namespace treeatlas {
namespace {

constexpr double kGigabyte = 1e9;
/// Smaller requests are granted without asking the system.
constexpr double kAlwaysGranted = 64e6;

/// The least limit in the control group at `group`, below `root`, and in those that hold it.
double least_limit(const char* root, std::string group, const char* file) {
  double least = std::numeric_limits<double>::infinity();
  while (true) {
    double limit = 0;
    if (std::ifstream(fmt::format("{}{}/{}", root, group, file)) >> limit)
      least = std::min(least, limit);
    if (group.size() <= 1 || !group.starts_with('/')) return least;
    group.resize(group.rfind('/'));
  }
}

/// A container's limit is at the root of the control groups, and a batch job's further down.
double control_group_limit() {
  std::string unified;
  std::string of_memory;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (line.starts_with("0::")) unified = line.substr(line.find('/'));
    if (line.find(":memory:") != std::string::npos) of_memory = line.substr(line.find('/'));
  }
  return std::min(least_limit("/sys/fs/cgroup", unified, "memory.max"),
                  least_limit("/sys/fs/cgroup/memory", of_memory, "memory.limit_in_bytes"));
}

double memory_limit() {
  double limit =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  limit = std::min(limit, control_group_limit());
  rlimit process{};
  if (getrlimit(RLIMIT_AS, &process) == 0) {
    limit = std::min(limit, static_cast<double>(process.rlim_cur));
  }
  return limit;
}

}  // namespace

double Context::memory_budget() const { return memory > 0 ? memory : memory_limit() / 2; }

void prefer_huge_pages([[maybe_unused]] void* block, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = std::size_t{2} << 20U;
  if (bytes >= 2 * kHugePage && std::align(kHugePage, kHugePage, block, bytes) != nullptr)
    madvise(block, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
}

void require_memory(double bytes, std::string_view what, std::string_view remedy) {
  if (bytes < kAlwaysGranted) return;
  const double limit = memory_limit();
  if (bytes > limit) {
    throw InputError(fmt::format("{} needs {:.1f} GB of memory, but {:.1f} GB is available; {}",
                                 what, bytes / kGigabyte, limit / kGigabyte, remedy));
  }
}

}  // namespace treeatlas
