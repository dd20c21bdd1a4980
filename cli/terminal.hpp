#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/io/output_file.hpp"

namespace treeatlas::cli {

/// Notices go to standard error, and so do progress bars if it is a terminal. From now on Ctrl-C,
/// SIGTERM and SIGHUP remove any unfinished output and end the program at once.
Context terminal_context();

/// Clears any progress bar and prints a line to standard error.
void print_message(const std::string& message);
/// Joins lines for a person, with control characters made harmless.
std::string for_terminal(std::span<const std::string> lines);

/// Output files that all appear, or none does, even if a signal ends the program.
class Outputs {
 public:
  Outputs() = default;
  Outputs(const Outputs&) = delete;
  Outputs& operator=(const Outputs&) = delete;
  ~Outputs();

  /// Opening early reports a bad path before the work is done. Throws `InputError` if the file is
  /// among the `inputs`.
  OutputFile& open(const std::string& path, const std::vector<std::string>& inputs);
  void commit();

 private:
  std::deque<OutputFile> files_;
};

struct Destination {
  std::string path = "-";
  bool json = false;
};

/// Opens a command's one output, has `write` do the work, and commits it.
void write_output(const Destination& output, const std::vector<std::string>& inputs,
                  const std::function<void(OutputFile&)>& write);

}  // namespace treeatlas::cli
