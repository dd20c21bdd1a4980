#include "commands/ranks.hpp"

#include <fmt/core.h>

#include <filesystem>

namespace treeatlas::commands {

void warn_of_idle_ranks(const Invocation& invocation) {
  invocation.context.warn(
      fmt::format("only the matrices of 'dist' are shared among ranks; this runs on the first of "
                  "the {}, and the others wait",
                  invocation.team->size()));
}

void require_files_for_ranks(const Invocation& invocation) {
  for (const std::string& path : invocation.files_read) {
    std::error_code ignored;
    if (path == "-" || std::filesystem::is_other(path, ignored)) {
      throw InputError({path == "-" ? "standard input" : path},
                       "every rank reads the input, so it cannot be a pipe; save it to a file");
    }
  }
}

}  // namespace treeatlas::commands
