#pragma once

// The library's messages name options as the shell does. This is the one place where they are put
// in the notation of Python or R.
//
// A message also holds the user's own text, which may look like an option and must stay as it is.
// That text gets into a message in two ways, and both are known here: it is a value or a path that
// the caller gave, or it was read from an input and is in quotes (see base/quoting.hpp).

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "treeatlas/commands/call.hpp"

namespace treeatlas::commands {

class Keywords {
 public:
  /// `given` are the values and paths in this call of the `command`.
  Keywords(Notation notation, std::string command, std::span<const std::string> given);

  /// "add --redo, or use -m rf" becomes "add `redo=True`, or use `metric="rf"`".
  std::string reworded(std::string_view message) const;

 private:
  bool is_given(std::string_view message, std::size_t position) const;
  /// Removes the option that starts `rest`, with its value if one follows, and appends it to
  /// `out`. Says whether there was one.
  bool take_option(std::string_view& rest, std::string& out) const;

  Notation notation_;
  std::string command_;
  /// Only those that could be taken for options.
  std::vector<std::string> given_;
};

}  // namespace treeatlas::commands
