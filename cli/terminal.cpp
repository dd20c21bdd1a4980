#include "terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <filesystem>

#include "endings.hpp"
#include "treeatlas/base/error.hpp"

namespace treeatlas::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::string_view kClearLine = "\r\033[K";
constexpr std::size_t kMostOutputs = 32;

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

/// Appears once the program has run for a moment, and is redrawn a few times a second.
class ProgressBar {
 public:
  void operator()(std::string_view task, std::size_t done, std::size_t total) {
    constexpr std::size_t kWidth = 30;
    if (done >= total) {
      clear_bar();
    } else if (Clock::now() >= next_drawing_) {
      next_drawing_ = Clock::now() + std::chrono::milliseconds(100);
      bar_is_shown = true;
      write_to_stderr(fmt::format("{}{:<18} [{:<{}}] {:>3}%", kClearLine, task,
                                  std::string(kWidth * done / total, '#'), kWidth,
                                  100 * done / total));
    }
  }

 private:
  Clock::time_point next_drawing_ = Clock::now() + std::chrono::milliseconds(300);
};

/// A label could otherwise carry escape sequences to the terminal.
std::string harmless(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return text;
}

void protect_inputs(const std::string& output, const std::vector<std::string>& inputs) {
  std::error_code ignored;
  if (output == "-" || !std::filesystem::is_regular_file(output, ignored)) return;
  for (const std::string& input : inputs) {
    if (std::filesystem::equivalent(output, input == "-" ? "/dev/stdin" : input, ignored)) {
      throw InputError({output}, "this is an input file, and would be lost; write to another name");
    }
  }
}

}  // namespace

Context terminal_context() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    // One that is ignored, as under nohup, stays so.
    if (std::signal(signal, on_signal) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  Context context;
  context.on_notice = print_message;
  if (isatty(STDERR_FILENO) != 0) context.on_progress = ProgressBar();
  return context;
}

void print_message(const std::string& message) {
  clear_bar();
  write_to_stderr(fmt::format("treeatlas: {}\n", harmless(message)));
}

std::string for_terminal(std::span<const std::string> lines) {
  std::string text;
  for (const std::string& line : lines) text += harmless(line) + "\n";
  return text;
}

Outputs::~Outputs() {
  const SignalGuard guard;
  for (auto& slot : unfinished_files) slot = nullptr;
  files_.clear();
}

OutputFile& Outputs::open(const std::string& path, const std::vector<std::string>& inputs) {
  protect_inputs(path, inputs);
  const SignalGuard guard;
  OutputFile& file = files_.emplace_back(path);
  unfinished_files.at(files_.size() - 1) = file.temporary_path().c_str();
  return file;
}

void Outputs::commit() {
  for (OutputFile& file : files_) file.close();
  const SignalGuard guard;
  for (OutputFile& file : files_) file.commit();
}

void write_output(const Destination& output, const std::vector<std::string>& inputs,
                  const std::function<void(OutputFile&)>& write) {
  refuse_npy_name(output.path);
  Outputs outputs;
  write(outputs.open(output.path, inputs));
  outputs.commit();
}

}  // namespace treeatlas::cli
