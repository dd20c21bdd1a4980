#include "treeatlas/base/context.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <exception>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

#include "base/start_threads.hpp"
#include "base/system.hpp"
#include "treeatlas/base/error.hpp"

namespace treeatlas {
namespace {

/// Whether this thread is helping in a `parallel_for`, and so must not call back.
thread_local bool is_helper = false;

/// Deals indices to whichever thread asks, and keeps the exception of the lowest one.
class WorkQueue {
 public:
  explicit WorkQueue(std::size_t count) : count_(count) {}

  template <typename Body>
  void drain(const Body& body) {
    for (std::size_t index = next_++; index < count_; index = next_++) {
      try {
        body(index);
      } catch (...) {
        next_ = count_;
        const std::scoped_lock lock(mutex_);
        if (!error_ || index < failed_) {
          error_ = std::current_exception();
          failed_ = index;
        }
      }
    }
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::size_t count_;
  std::atomic<std::size_t> next_ = 0;
  std::mutex mutex_;
  std::exception_ptr error_;
  std::size_t failed_ = 0;
};

}  // namespace

void Context::notice(const std::string& message) const {
  if (on_notice) on_notice({Notice::Kind::kNote, message});
}

void Context::warn(const std::string& message) const {
  if (on_notice) on_notice({Notice::Kind::kWarning, message});
}

Context Context::without_notices() const {
  Context copy = *this;
  copy.on_notice = nullptr;
  return copy;
}

Context Context::quiet() const {
  Context copy = without_notices();
  copy.on_progress = nullptr;
  return copy;
}

Context Context::serial() const {
  // A helper does not copy the callbacks, which the calling thread may be changing as it runs them.
  Context copy = is_helper ? Context{.memory = memory, .held = held} : quiet();
  copy.threads = 1;
  return copy;
}

const Context& default_context() {
  static const Context kDefault;
  return kDefault;
}

void Context::progress(std::string_view task, std::size_t done, std::size_t total) const {
  if (on_progress && !task.empty()) on_progress(task, done, total);
}

void Context::stop_if_asked() const {
  if (!is_helper && should_stop && should_stop()) throw Cancelled();
}

unsigned Context::concurrency() const {
  if (threads == 1) return 1;
  // oneTBB's workers do not survive a fork, and may leave its locks held in the child.
  static const pid_t kOwnerOfThreads = getpid();
  if (getpid() != kOwnerOfThreads) return 1;
  const auto cores = static_cast<unsigned>(tbb::info::default_concurrency());
  if (threads > 0) return std::min(threads, cores);
  // oneTBB sees the machine's cores, and not the share of their time that a container may use.
  static const double kQuota = std::ceil(control_group_limits().cores);
  return static_cast<unsigned>(std::clamp<double>(kQuota, 1, cores));
}

void parallel_for(const Context& context, std::size_t count,
                  const std::function<void(std::size_t)>& body, std::string_view task) {
  WorkQueue queue(count);
  const auto lead = [&] {
    queue.drain([&](std::size_t index) {
      context.stop_if_asked();
      context.progress(task, index, count);
      body(index);
    });
  };
  const std::size_t threads = count > 1 ? std::min<std::size_t>(context.concurrency(), count) : 1;
  if (threads == 1) {
    lead();
  } else {
    // A fresh arena always has its reserved slot free, so `lead` stays on the calling thread.
    tbb::task_arena(static_cast<int>(threads)).execute([&] {
      tbb::task_group helpers;
      const auto help = [&] {
        // The calling thread may take this task too, while it waits.
        const bool was_helper = std::exchange(is_helper, true);
        queue.drain(body);
        is_helper = was_helper;
      };
      for (std::size_t i = 1; i < threads; ++i) helpers.run(help);
      lead();
      helpers.wait();
    });
  }
  context.progress(task, count, count);
  queue.rethrow();
}

void start_threads(const Context& context) {
  using Clock = std::chrono::steady_clock;
  const unsigned threads = context.concurrency();
  const Clock::time_point deadline = Clock::now() + std::chrono::seconds(1);
  std::atomic<unsigned> started = 0;
  parallel_for(context, threads, [&](std::size_t) {
    // A thread's first allocation reserves its part of the heap.
    [[maybe_unused]] const std::string first_allocation =
        std::to_string(++started) + std::string(100, ' ');
    while (started < threads && Clock::now() < deadline) std::this_thread::yield();
  });
}

void parallel_blocks(const Context& context, std::size_t count, std::size_t block,
                     const std::function<void(std::size_t, std::size_t)>& body,
                     std::string_view task) {
  parallel_for(
      context, (count + block - 1) / block,
      [&](std::size_t index) { body(index * block, std::min(count, (index + 1) * block)); }, task);
}

}  // namespace treeatlas
