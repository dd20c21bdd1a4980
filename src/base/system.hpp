#pragma once

// What the operating system allows this process. Calls that differ between systems are made here
// and nowhere else.

#include <cstddef>
#include <filesystem>
#include <limits>
#include <string>
#include <vector>

namespace treeatlas {

/// What a container or a batch job allows. A limit that is not set is infinite.
struct ControlGroupLimits {
  double bytes = std::numeric_limits<double>::infinity();
  /// The share of time on processors, which may be a fraction.
  double cores = std::numeric_limits<double>::infinity();
};

/// Reads the control groups, of either version, from /proc and /sys below `root`.
ControlGroupLimits control_group_limits(const std::filesystem::path& root = "/");

/// The bytes that the machine, the control groups and `ulimit` all allow.
double memory_limit();

/// The bytes of memory that the process occupies now.
double resident_bytes();

/// From now on, an allocation fails if the process would have grown by more than `bytes`. It is for
/// a program of our own, since it binds the whole process. The stack of a thread that starts later
/// counts in full. macOS has no such limit, so there this does nothing.
void limit_growth(double bytes);

/// Gives up the memory behind part of a file that is mapped for reading. It is read again if used.
void release_mapped(const void* start, std::size_t bytes);

/// Keeps memory that is freed for reuse, since faulting in fresh pages is a large part of a short
/// run. It too is for a program of our own. macOS's allocator has no such setting.
void keep_freed_memory();

/// The numbers of the cores that the process is bound to. There are none on macOS, which never
/// binds.
std::vector<int> bound_cores();

/// The file of the running program, or an empty path if the system does not say.
std::filesystem::path own_program();

/// The start of the name of the parent process's program, or nothing if the system does not say.
std::string parent_program_name();

}  // namespace treeatlas
