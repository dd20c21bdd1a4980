#pragma once

#include <deque>
#include <span>
#include <string>

#include "io/output_file.hpp"

namespace treeatlas::commands {

/// Output files that all appear, or none does.
class Outputs {
 public:
  Outputs() = default;
  Outputs(const Outputs&) = delete;
  Outputs& operator=(const Outputs&) = delete;
  virtual ~Outputs() = default;

  virtual OutputFile& open(const std::string& path) { return files_.emplace_back(path); }
  void commit();
  std::size_t size() const { return files_.size(); }

 protected:
  /// Every file is whole by now.
  virtual void rename_all();
  void discard_all() { files_.clear(); }

 private:
  std::deque<OutputFile> files_;
};

/// Joins lines for a person, with control characters made harmless: a label could otherwise carry
/// escape sequences to the terminal.
std::string for_terminal(std::span<const std::string> lines);

}  // namespace treeatlas::commands
