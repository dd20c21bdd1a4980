#include "report_files.hpp"

#include <fmt/core.h>

#include <filesystem>

namespace treeatlas::cli {

std::vector<Option> report_options(ReportOptions& options) {
  return {text("--prefix", "P", options.prefix,
               "Write P.html, P.json and the rest (default: treeatlas)"),
          flag("--redo", options.redo, "Replace those files if they exist")};
}

Option figures_option(ReportOptions& options) {
  return text("--figures", "DIR", options.figures, "Also write the figures as SVG in this folder");
}

ReportFiles::ReportFiles(const ReportOptions& options, std::vector<std::string> endings,
                         const std::vector<std::string>& inputs)
    : options_(options), inputs_(inputs) {
  if (!std::filesystem::path(options_.prefix).has_filename()) {
    throw InputError(
        fmt::format("--prefix needs the start of a file name, as in {}trees", options_.prefix));
  }
  endings.insert(endings.begin(), {"html", "json"});
  for (const std::string& ending : endings)
    files_[ending] = &open(fmt::format("{}.{}", options.prefix, ending));
  if (options.figures.empty()) return;
  // Every command has a map, so a bad folder is found before the work is done.
  std::error_code ignored;
  std::filesystem::create_directories(options.figures, ignored);
  files_["map.svg"] = &open((std::filesystem::path(options.figures) / "map.svg").string());
}

OutputFile& ReportFiles::open(const std::string& path) {
  std::error_code ignored;
  if (!options_.redo && std::filesystem::exists(path, ignored)) {
    throw InputError({path},
                     fmt::format("exists already; add --redo to replace it, or choose another {}",
                                 path.ends_with(".svg") ? "--figures" : "--prefix"));
  }
  return outputs_.open(path, inputs_);
}

void ReportFiles::write_figures(const std::vector<Figure>& all) {
  for (const Figure& figure : all) {
    const std::string name = figure.name + ".svg";
    if (!files_.contains(name))
      files_[name] = &open((std::filesystem::path(options_.figures) / name).string());
    files_[name]->write(to_svg(figure));
  }
}

void ReportFiles::commit(const std::vector<std::string>& verdict) {
  outputs_.commit();
  OutputFile terminal("-");
  terminal.write(for_terminal(verdict));
  terminal.commit();
  print_message(fmt::format("wrote {0}.html, {0}.json and {1} more files {0}.*{2}", options_.prefix,
                            files_.size() - 2,
                            options_.figures.empty() ? "" : " and in " + options_.figures));
}

}  // namespace treeatlas::cli
