#include "treeatlas/base/memory.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <memory>

#include "treeatlas/base/context.hpp"
#include "treeatlas/base/error.hpp"

namespace treeatlas {
namespace {

constexpr double kGigabyte = 1e9;
/// Smaller requests are granted without asking the system.
constexpr double kAlwaysGranted = 64e6;

double memory_limit() {
  double limit =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  for (const char* path :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    double container = 0;
    if (std::ifstream(path) >> container) limit = std::min(limit, container);
  }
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
