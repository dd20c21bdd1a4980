#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "commands/command.hpp"
#include "commands/endings.hpp"
#include "commands/ranks.hpp"
#include "io/write_table.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas::commands {
namespace {

namespace fs = std::filesystem;

fs::path resolved(const std::string& path) {
  std::error_code error;
  const auto full = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? fs::path(path) : full;
}

void protect_inputs(const std::string& output, const std::vector<std::string>& inputs) {
  std::error_code ignored;
  if (output == "-" || !fs::is_regular_file(output, ignored)) return;
  for (const std::string& input : inputs) {
    if (fs::equivalent(output, input == "-" ? "/dev/stdin" : input, ignored))
      throw InputError({output}, "this is an input file, and would be lost; write to another name");
  }
}

/// The files of one run of a command.
class Files {
 public:
  Files(const Command& command, Outputs& outputs)
      : invocation_(*command.invocation), output_(invocation_.output), outputs_(outputs) {
    if (output_.prefix.empty()) {
      open_main(command.writes.npy);
    } else {
      open_report(command.writes.endings());
    }
    if (!output_.figure.empty()) open_only_figure();
    if (output_.figures.empty()) return;
    std::error_code ignored;
    fs::create_directories(output_.figures, ignored);
    figure(command.writes.first_figure);
  }

  void write(const Document& document) {
    if (main_ != nullptr) write_main(document, *main_);
    if (page_ != nullptr) page_->write(document.html());
    if (only_figure_ != nullptr) only_figure_->write(to_svg(document.figures().front()));
    if (!output_.prefix.empty()) write_report(document);
    if (output_.figures.empty()) return;
    for (const Figure& each : document.figures()) figure(each.name).write(to_svg(each));
  }

 private:
  OutputFile& open(const std::string& path) {
    protect_inputs(path, invocation_.files_read);
    return outputs_.open(path);
  }

  OutputFile& open_anew(const std::string& path, std::string_view option) {
    std::error_code ignored;
    if (!output_.redo && fs::exists(path, ignored)) {
      throw InputError({path}, fmt::format("exists already; add --redo to replace it, or choose "
                                           "another {}",
                                           option));
    }
    return open(path);
  }

  void require_apart_from_main(const std::string& path, std::string_view option) const {
    if (path.empty() || resolved(path) != resolved(output_.path)) return;
    throw InputError(
        {path}, fmt::format("both {} and -o would write here; give each its own file", option));
  }

  void open_only_figure() {
    if (!lower_case(output_.figure).ends_with(".svg"))
      throw InputError({output_.figure}, "the figure is SVG; give it a name that ends in .svg");
    only_figure_ = &open(output_.figure);
  }

  void open_main(bool may_be_npy) {
    if (!may_be_npy) refuse_npy_name(output_.path);
    require_apart_from_main(output_.page, "--html");
    require_apart_from_main(output_.figure, "--figure");
    if (!output_.path.empty()) main_ = &open(output_.path);
    if (!output_.page.empty()) page_ = &open(output_.page);
  }

  void open_report(std::vector<std::string> endings) {
    if (!fs::path(output_.prefix).has_filename()) {
      throw InputError(
          fmt::format("--prefix needs the start of a file name, as in {}trees", output_.prefix));
    }
    endings.insert(endings.begin(), {"html", "json"});
    for (const std::string& ending : endings)
      report_[ending] = &open_anew(fmt::format("{}.{}", output_.prefix, ending), "--prefix");
  }

  OutputFile& figure(const std::string& name) {
    OutputFile*& file = figures_[name];
    if (file == nullptr)
      file = &open_anew((fs::path(output_.figures) / (name + ".svg")).string(), "--figures");
    return *file;
  }

  void write_main(const Document& document, OutputFile& out) const {
    if (output_.json && document.json) return out.write(document.json());
    if (document.write) return document.write(out);
    if (document.main == Document::Part::kTable)
      return write_tsv(document.table(document.main_table), out.sink());
    if (document.main == Document::Part::kTrees && document.trees)
      return write_trees_as_named(*document.trees, output_.path, out);
    out.write(document.main == Document::Part::kPage ? document.html()
                                                     : for_terminal(document.verdict));
  }

  void write_report(const Document& document) const {
    report_.at("html")->write(document.html());
    report_.at("json")->write(document.json());
    for (const auto& [name, table] : document.tables)
      write_tsv(table, report_.at(name + ".tsv")->sink());
    for (const auto& [ending, file] : report_) {
      if (ending.ends_with("nwk") && document.trees) write_newick(*document.trees, file->sink());
    }
  }

  const Invocation& invocation_;
  const Destination& output_;
  Outputs& outputs_;
  OutputFile* main_ = nullptr;
  OutputFile* page_ = nullptr;
  OutputFile* only_figure_ = nullptr;
  std::map<std::string, OutputFile*> report_;
  std::map<std::string, OutputFile*> figures_;
};

}  // namespace

void Outputs::commit() {
  for (OutputFile& file : files_) file.close();
  rename_all();
}

void Outputs::rename_all() {
  for (OutputFile& file : files_) file.commit();
}

std::string for_terminal(std::span<const std::string> lines) {
  std::string text;
  for (std::string line : lines) {
    std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
    text += line + "\n";
  }
  return text;
}

Document execute(const Command& command, Outputs& outputs) {
  const Invocation& invocation = *command.invocation;
  if (invocation.team != nullptr) {
    if (!invocation.team->leads()) return command.uses_team ? command.run(invocation) : Document();
    if (!command.uses_team) warn_of_idle_ranks(invocation);
  }
  Files files(command, outputs);
  Document document = command.run(invocation);
  files.write(document);
  outputs.commit();
  return document;
}

}  // namespace treeatlas::commands
