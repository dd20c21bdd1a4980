#pragma once

#include <string>

#include "treeatlas/base/context.hpp"

namespace treeatlas {

/// The program's code, its libraries and its buffers for files take up to so much, so a smaller
/// budget cannot be kept.
inline constexpr double kLeastMemory = 40 * 0x1p20;

/// The share of a budget that trees which are kept on disk may occupy while they are in use.
inline constexpr double kShareForMappedTrees = 1.0 / 16;

/// In the units of --memory.
std::string bytes_text(double bytes);

/// If the context has a budget, makes any allocation fail that would take the process over it. It
/// is for a program of our own, and not for a library in another's process.
void enforce_memory_budget(const Context& context);

}  // namespace treeatlas
