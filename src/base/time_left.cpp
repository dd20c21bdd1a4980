#include "base/time_left.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

using TimePoint = std::chrono::steady_clock::time_point;

/// Follows tasks by name, since one can run inside another.
class TaskTimer {
 public:
  /// The seconds that the task has left, the first time that it is seen to be a long wait.
  std::optional<double> long_wait(std::string_view task, std::size_t done, std::size_t total,
                                  TimePoint now) {
    // The pace of a shorter start says little about the rest.
    constexpr double kSecondsTimed = 2;
    auto found = starts_.find(task);
    if (found == starts_.end()) found = starts_.emplace(task, Start{now, done}).first;
    Start& start = found->second;
    if (done >= total || done < start.done) {
      starts_.erase(found);
      return {};
    }
    const double seconds = std::chrono::duration<double>(now - start.time).count();
    if (start.is_announced || seconds < kSecondsTimed || done == start.done) return {};
    const double left =
        seconds * static_cast<double>(total - done) / static_cast<double>(done - start.done);
    start.is_announced = seconds + left > kLongWaitSeconds && left > kSecondsTimed;
    return start.is_announced ? std::optional(left) : std::nullopt;
  }

 private:
  struct Start {
    TimePoint time;
    std::size_t done = 0;
    bool is_announced = false;
  };

  std::map<std::string, Start, std::less<>> starts_;
};

}  // namespace

std::string duration_text(double seconds) {
  const auto [unit, length] = seconds < 100         ? std::pair("second", 1)
                              : seconds < 2 * 3600  ? std::pair("minute", 60)
                              : seconds < 48 * 3600 ? std::pair("hour", 3600)
                                                    : std::pair("day", 24 * 3600);
  return counted(static_cast<std::size_t>(std::lround(seconds / length)), unit);
}

Context announcing_long_waits(Context context, ReadClock now) {
  context.on_progress = [plain = context, timer = std::make_shared<TaskTimer>(),
                         now = std::move(now)](std::string_view task, std::size_t done,
                                               std::size_t total) {
    if (const std::optional<double> left = timer->long_wait(task, done, total, now()))
      plain.notice(fmt::format("{}: about {} to go", task, duration_text(*left)));
    plain.progress(task, done, total);
  };
  return context;
}

}  // namespace treeatlas
