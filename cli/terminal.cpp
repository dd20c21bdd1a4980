#include "terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>

#include "treeatlas/commands/call.hpp"

namespace treeatlas::cli {
namespace {

constexpr std::string_view kClearLine = "\r\033[K";
/// `converge --figures` writes the most files: ten for its prefix, and up to 26 figures.
constexpr std::size_t kMostOutputs = 128;

// A signal handler can reach only globals, and only lock-free ones.
std::array<std::atomic<const char*>, kMostOutputs> unfinished_files{};
std::atomic<bool> bar_is_shown = false;
std::atomic<int> open_guards = 0;
std::atomic<int> deferred_signal = 0;

void write_to_stderr(std::string_view text) {
  [[maybe_unused]] const auto written = write(STDERR_FILENO, text.data(), text.size());
}

void clear_bar() {
  if (bar_is_shown.exchange(false)) write_to_stderr(kClearLine);
}

void on_signal(int signal) {
  deferred_signal = signal;
  if (open_guards > 0) return;
  for (const auto& slot : unfinished_files) {
    if (const char* const path = slot) unlink(path);
  }
  clear_bar();
  if (signal != SIGPIPE) write_to_stderr("treeatlas: interrupted\n");
  // Dying of the signal itself tells a calling shell to stop too.
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// Holds signals back while files are created, renamed or removed.
struct SignalGuard {
  SignalGuard() { ++open_guards; }
  SignalGuard(const SignalGuard&) = delete;
  SignalGuard& operator=(const SignalGuard&) = delete;
  ~SignalGuard() {
    if (--open_guards == 0 && deferred_signal != 0) on_signal(deferred_signal);
  }
};

void draw_bar(std::string_view task, std::size_t done, std::size_t total) {
  constexpr std::size_t kWidth = 30;
  if (done >= total) return clear_bar();
  bar_is_shown = true;
  write_to_stderr(fmt::format("{}{:<18} [{:<{}}] {:>3}%", kClearLine, task,
                              std::string(kWidth * done / total, '#'), kWidth, 100 * done / total));
}

}  // namespace

Context terminal_context() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    // One that is ignored, as under nohup, stays so.
    if (std::signal(signal, on_signal) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  // A file that outgrows `ulimit -f` is then an error like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  Context context;
  context.on_notice = [](const Notice& notice) {
    print_message((notice.kind == Notice::Kind::kWarning ? "warning: " : "") + notice.text);
  };
  if (isatty(STDERR_FILENO) != 0) context.on_progress = commands::at_intervals(draw_bar);
  return context;
}

void print_message(const std::string& message) {
  clear_bar();
  write_to_stderr("treeatlas: " + commands::for_terminal({&message, 1}));
}

GuardedOutputs::~GuardedOutputs() {
  const SignalGuard guard;
  for (auto& slot : unfinished_files) slot = nullptr;
  discard_all();
}

OutputFile& GuardedOutputs::open(const std::string& path) {
  const SignalGuard guard;
  OutputFile& file = Outputs::open(path);
  unfinished_files.at(size() - 1) = file.temporary_path().c_str();
  return file;
}

void GuardedOutputs::rename_all() {
  const SignalGuard guard;
  Outputs::rename_all();
}

}  // namespace treeatlas::cli
