#include "base/memory.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/start_threads.hpp"
#include "base/system.hpp"
#include "treeatlas/base/error.hpp"
#include "treeatlas/base/matrix.hpp"

namespace treeatlas {
namespace {

constexpr double kGigabyte = 1e9;
/// Smaller requests are granted without asking the system.
constexpr double kAlwaysGranted = 64e6;

}  // namespace

double Context::memory_budget() const { return memory > 0 ? memory : memory_limit() / 2; }

std::string bytes_text(double bytes) {
  return bytes < 0x1p30 ? fmt::format("{:.{}f} MB", bytes / 0x1p20, bytes < 10 * 0x1p20 ? 1 : 0)
                        : fmt::format("{:.1f} GB", bytes / 0x1p30);
}

void enforce_memory_budget(const Context& context) {
  // Code comes into memory as it is first run, and room that was reserved earlier may yet be used.
  constexpr double kUncounted = 10 * 0x1p20;
  constexpr double kLeastGrowth = 16 * 0x1p20;
  if (context.memory < kLeastMemory) return;
  // The stacks of threads are large and hardly used, so they are kept out of the count.
  start_threads(context);
  limit_growth(std::max(
      kLeastGrowth, (1 - kShareForMappedTrees) * context.memory - resident_bytes() - kUncounted));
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
