#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "treeatlas/base/context.hpp"

namespace treeatlas {

/// A wait that is longer than this is announced.
inline constexpr double kLongWaitSeconds = 10;

/// "40 seconds", "3 minutes", "5 hours" or "2 days".
std::string duration_text(double seconds);

using ReadClock = std::function<std::chrono::steady_clock::time_point()>;

/// The same context, but it also times the start of each task that reports progress, and gives
/// notice of the time that is left if the task will be a long wait.
Context announcing_long_waits(Context context, ReadClock now = std::chrono::steady_clock::now);

}  // namespace treeatlas
