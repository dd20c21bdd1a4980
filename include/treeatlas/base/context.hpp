#pragma once

#include <any>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace treeatlas {

/// Something the user should know that does not stop the work.
struct Notice {
  enum class Kind : std::uint8_t {
    /// What was done, such as the burn-in that was dropped.
    kNote,
    /// What may be a fault in the input.
    kWarning,
  };

  Kind kind = Kind::kNote;
  std::string text;
};

/// How a computation may use the machine, and how it talks to its caller. Callbacks run on the
/// calling thread only, as R requires, and any of them may be empty.
struct Context {
  /// 0 means every core. Never changes a result.
  unsigned threads = 0;
  /// The bytes that a computation should stay within; 0 means a share of what the machine allows.
  double memory = 0;
  /// Called as a named task advances, and with `done == total` when it ends.
  std::function<void(std::string_view task, std::size_t done, std::size_t total)> on_progress;
  std::function<void(const Notice&)> on_notice;
  /// Polled between pieces of work; true makes the computation throw `Cancelled`.
  std::function<bool()> should_stop;
  /// Inputs that are in memory, under names that readers take in place of paths. Each is a
  /// `std::string` with a file's text, a `TreeSet` or a `MatrixView`.
  std::shared_ptr<const std::map<std::string, std::any>> held;

  /// The input of this name, if it is held and of this type.
  template <typename Input>
  const Input* find_held(const std::string& name) const {
    return held && held->contains(name) ? std::any_cast<Input>(&held->at(name)) : nullptr;
  }

  void notice(const std::string& message) const;
  void warn(const std::string& message) const;
  void progress(std::string_view task, std::size_t done, std::size_t total) const;
  void stop_if_asked() const;
  /// The number of threads that will really run.
  unsigned concurrency() const;
  /// `memory`, or else half of what the machine, the container or `ulimit` allows.
  double memory_budget() const;

  /// For a step whose notices would repeat others, or mean nothing to the user.
  Context without_notices() const;
  /// That, with no progress either. It can still be cancelled.
  Context quiet() const;
  /// That, on one thread. It is the one to use inside `parallel_for`.
  Context serial() const;
};

/// Every core and no callbacks. It is the default argument for the library's users. Inside the
/// library a call to it does not compile, so that no step can lose its caller's threads, memory
/// budget or cancellation by leaving the argument out.
#ifdef TREEATLAS_BUILDING_LIBRARY
[[gnu::error("pass on the caller's Context")]]
#endif
const Context& default_context();

/// Runs `body(0)` to `body(count - 1)`, started in that order, on the context's threads. If some
/// throw, the exception of the lowest index is rethrown. A non-empty `task` reports progress.
void parallel_for(const Context& context, std::size_t count,
                  const std::function<void(std::size_t)>& body, std::string_view task = {});

/// `parallel_for` over the fixed blocks [begin, end) of `block` items that cover `count` items.
void parallel_blocks(const Context& context, std::size_t count, std::size_t block,
                     const std::function<void(std::size_t begin, std::size_t end)>& body,
                     std::string_view task = {});

}  // namespace treeatlas
