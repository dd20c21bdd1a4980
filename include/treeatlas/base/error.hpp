#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace treeatlas {

/// A place in the user's input. An empty file or a line of 0 means "not known".
struct Location {
  std::string file;
  std::size_t line = 0;
};

/// "file, line 3: message".
std::string at(const Location& where, const std::string& message);

/// Bad input or usage. The message says where, what, and the remedy.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  InputError(const Location& where, const std::string& message)
      : std::runtime_error(at(where, message)) {}
};

/// Thrown out of a computation whose `Context` asked it to stop.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("interrupted") {}
};

}  // namespace treeatlas
