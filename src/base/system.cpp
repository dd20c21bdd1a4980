#include "base/system.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __APPLE__
#include <libproc.h>
#else
#include <malloc.h>
#include <sched.h>
#endif

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "treeatlas/base/matrix.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

namespace fs = std::filesystem;

constexpr double kNoLimit = std::numeric_limits<double>::infinity();

/// The folders of this process's control group and of all that hold it. A container's limit is at
/// the top, and a batch job's further down. Version 2 has one group, for the empty `controller`.
std::vector<fs::path> control_groups(const fs::path& root, std::string_view controller) {
  std::vector<fs::path> folders{root / "sys/fs/cgroup" / controller};
  std::ifstream groups(root / "proc/self/cgroup");
  // A line is such as "4:cpu,cpuacct:/job/step", or "0::/job/step".
  for (std::string line; std::getline(groups, line);) {
    const std::size_t first = line.find(':') + 1;
    const std::size_t second = line.find(':', first);
    if (second == std::string::npos) continue;
    const std::string_view listed = std::string_view(line).substr(first, second - first);
    if (listed != controller && std::ranges::count(split(listed, ","), controller) == 0) continue;
    for (const fs::path& part : fs::path(line.substr(second + 1)).relative_path())
      folders.push_back(folders.back() / part);
  }
  return folders;
}

/// The number in a file. "max", -1 and no file all mean that there is no limit.
double limit_in(const fs::path& file) {
  double limit = 0;
  return std::ifstream(file) >> limit && limit > 0 ? limit : kNoLimit;
}

}  // namespace

ControlGroupLimits control_group_limits(const fs::path& root) {
  ControlGroupLimits limits;
  const auto add_quota = [&](double quota, double period) {
    if (period < kNoLimit) limits.cores = std::min(limits.cores, quota / period);
  };
  for (const fs::path& group : control_groups(root, "")) {
    limits.bytes = std::min(limits.bytes, limit_in(group / "memory.max"));
    double quota = 0;
    double period = 0;
    if (std::ifstream(group / "cpu.max") >> quota >> period) add_quota(quota, period);
  }
  for (const fs::path& group : control_groups(root, "memory"))
    limits.bytes = std::min(limits.bytes, limit_in(group / "memory.limit_in_bytes"));
  for (const fs::path& group : control_groups(root, "cpu"))
    add_quota(limit_in(group / "cpu.cfs_quota_us"), limit_in(group / "cpu.cfs_period_us"));
  return limits;
}

double memory_limit() {
  static const double kOfGroups = control_group_limits().bytes;
  double limit = std::min(kOfGroups, static_cast<double>(sysconf(_SC_PHYS_PAGES)) *
                                         static_cast<double>(sysconf(_SC_PAGESIZE)));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit process{};
    if (getrlimit(resource, &process) == 0)
      limit = std::min(limit, static_cast<double>(process.rlim_cur));
  }
  return limit;
}

void release_mapped(const void* start, std::size_t bytes) {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): nothing is written.
  madvise(const_cast<void*>(start), bytes, MADV_DONTNEED);
}

#ifdef __APPLE__

double resident_bytes() {
  proc_taskinfo task{};
  proc_pidinfo(getpid(), PROC_PIDTASKINFO, 0, &task, sizeof(task));
  return static_cast<double>(task.pti_resident_size);
}

void limit_growth(double /*bytes*/) {}

void prefer_huge_pages(void* /*block*/, std::size_t /*bytes*/) {}

void keep_freed_memory() {}

std::vector<int> bound_cores() { return {}; }

fs::path own_program() {
  std::array<char, PROC_PIDPATHINFO_MAXSIZE> path{};
  proc_pidpath(getpid(), path.data(), path.size());
  return path.data();
}

std::string parent_program_name() {
  std::array<char, PROC_PIDPATHINFO_MAXSIZE> name{};
  proc_name(getppid(), name.data(), name.size());
  return name.data();
}

#else

namespace {

/// The value of a line such as "VmRSS: 1234 kB" in the process's status.
double status_bytes(std::string_view key) {
  std::ifstream status("/proc/self/status");
  double kilobytes = 0;
  for (std::string word; status >> word;) {
    if (word == key) status >> kilobytes;
  }
  return 1024 * kilobytes;
}

}  // namespace

double resident_bytes() { return status_bytes("VmRSS:"); }

void limit_growth([[maybe_unused]] double bytes) {
  // The address sanitizer pads every allocation, and holds on to those that are freed.
#ifndef __SANITIZE_ADDRESS__
  rlimit data{};
  getrlimit(RLIMIT_DATA, &data);
  const double wanted = status_bytes("VmData:") + bytes;
  if (wanted >= static_cast<double>(data.rlim_cur)) return;
  data.rlim_cur = static_cast<rlim_t>(wanted);
  setrlimit(RLIMIT_DATA, &data);
#endif
}

void prefer_huge_pages(void* block, std::size_t bytes) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20U;
  if (bytes >= 2 * kHugePage && std::align(kHugePage, kHugePage, block, bytes) != nullptr)
    madvise(block, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
}

void keep_freed_memory() {
#ifdef __GLIBC__
  constexpr int kLargestReused = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargestReused);
  mallopt(M_TRIM_THRESHOLD, 2 * kLargestReused);
  mallopt(M_TOP_PAD, kLargestReused / 8);
  // The advice outlasts the block, so the start of the heap is faulted in a few large steps.
  constexpr std::size_t kStartOfHeap = kLargestReused - kLargestReused / 32;
  void* const block = std::malloc(kStartOfHeap);
  if (block != nullptr) prefer_huge_pages(block, kStartOfHeap);
  std::free(block);
#endif
}

std::vector<int> bound_cores() {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof(allowed), &allowed);
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &allowed)) cores.push_back(core);
  }
  return cores;
}

fs::path own_program() {
  std::error_code unknown;
  return fs::read_symlink("/proc/self/exe", unknown);
}

std::string parent_program_name() {
  std::string name;
  std::getline(std::ifstream(fs::path("/proc") / std::to_string(getppid()) / "comm"), name);
  return name;
}

#endif

}  // namespace treeatlas
