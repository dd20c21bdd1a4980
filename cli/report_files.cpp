#include "report_files.hpp"

#include <fmt/core.h>

#include <filesystem>

namespace treeatlas::cli {

std::vector<Option> report_options(ReportOptions& options) {
  return {text("--prefix", "P", options.prefix,
               "Write P.html, P.json and the rest (default: treeatlas)"),
          flag("--redo", options.redo, "Replace those files if they exist")};
}

ReportFiles::ReportFiles(const ReportOptions& options, std::vector<std::string> endings,
                         const std::vector<std::string>& inputs)
    : prefix_(options.prefix) {
  if (!std::filesystem::path(prefix_).has_filename()) {
    throw InputError(
        fmt::format("--prefix needs the start of a file name, as in {}trees", prefix_));
  }
  endings.insert(endings.begin(), {"html", "json"});
  for (const std::string& ending : endings) {
    const std::string path = fmt::format("{}.{}", prefix_, ending);

    std::error_code ignored;
    if (!options.redo && std::filesystem::exists(path, ignored)) {
      throw InputError({path},
                       "exists already; add --redo to replace it, or choose another --prefix");
    }
    files_[ending] = &outputs_.open(path, inputs);
  }
}

void ReportFiles::commit(const std::vector<std::string>& verdict) {
  outputs_.commit();
  OutputFile terminal("-");
  terminal.write(for_terminal(verdict));
  terminal.commit();
  print_message(
      fmt::format("wrote {0}.html, {0}.json and {1} more files {0}.*", prefix_, files_.size() - 2));
}

}  // namespace treeatlas::cli
