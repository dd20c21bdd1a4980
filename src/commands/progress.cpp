#include <chrono>
#include <memory>
#include <utility>

#include "treeatlas/commands/call.hpp"

namespace treeatlas::commands {

ProgressReport at_intervals(ProgressReport report) {
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kFirstPause(300);
  static constexpr std::chrono::milliseconds kPause(100);
  struct State {
    Clock::time_point next = Clock::now() + kFirstPause;
    bool is_unfinished = false;
  };
  // The copies of a context share one state.
  return [report = std::move(report), state = std::make_shared<State>()](
             std::string_view task, std::size_t done, std::size_t total) {
    if (done >= total ? !state->is_unfinished : Clock::now() < state->next) return;
    state->next = Clock::now() + kPause;
    // A report that throws ends the work, and is not called again for the end of its task.
    state->is_unfinished = false;
    report(task, done, total);
    state->is_unfinished = done < total;
  };
}

}  // namespace treeatlas::commands
