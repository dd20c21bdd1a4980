#pragma once

#include <string>

#include "commands/outputs.hpp"
#include "treeatlas/base/context.hpp"

namespace treeatlas::cli {

/// Notices go to standard error, and so do progress bars if it is a terminal. From now on Ctrl-C,
/// SIGTERM and SIGHUP remove any unfinished output and end the program at once.
Context terminal_context();

/// Clears any progress bar and prints a line to standard error.
void print_message(const std::string& message);

/// Output files that all appear, or none does, even if a signal ends the program.
class GuardedOutputs final : public commands::Outputs {
 public:
  GuardedOutputs() = default;
  GuardedOutputs(const GuardedOutputs&) = delete;
  GuardedOutputs& operator=(const GuardedOutputs&) = delete;
  ~GuardedOutputs() override;

  OutputFile& open(const std::string& path) override;

 protected:
  void rename_all() override;
};

}  // namespace treeatlas::cli
