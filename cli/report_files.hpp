#pragma once

#include <map>
#include <string>
#include <vector>

#include "command.hpp"
#include "terminal.hpp"
#include "treeatlas/io/write_table.hpp"
#include "treeatlas/report/figures.hpp"
#include "treeatlas/report/pages.hpp"

namespace treeatlas::cli {

struct ReportOptions {
  std::string prefix = "treeatlas";
  bool redo = false;
  /// If not empty, a folder for the figures.
  std::string figures;
};

std::vector<Option> report_options(ReportOptions& options);
Option figures_option(ReportOptions& options);

/// The files of a command that gives a verdict: P.html, P.json, and others by their endings.
class ReportFiles {
 public:
  /// Throws `InputError` if one exists and may not be replaced, or is among the `inputs`.
  ReportFiles(const ReportOptions& options, std::vector<std::string> endings,
              const std::vector<std::string>& inputs);

  OutputFile& operator[](const std::string& ending) { return *files_.at(ending); }

  /// Writes each as SVG, if a folder was named.
  template <typename Result>
  void draw(const Result& result) {
    if (!options_.figures.empty()) write_figures(figures(result));
  }

  /// Writes the page, the JSON and the tables, makes every file appear, and prints the verdict.
  template <typename Result>
  void finish(const Result& result, const Provenance& provenance) {
    (*this)["html"].write(to_html(result, provenance));
    (*this)["json"].write(to_json(result, provenance));
    for (const auto& [name, table] : tables(result)) (*this)[name + ".tsv"].write(to_tsv(table));
    commit(verdict(result));
  }

 private:
  OutputFile& open(const std::string& path);
  void write_figures(const std::vector<Figure>& all);
  void commit(const std::vector<std::string>& verdict);

  ReportOptions options_;
  std::vector<std::string> inputs_;
  Outputs outputs_;
  std::map<std::string, OutputFile*> files_;
};

}  // namespace treeatlas::cli
