#pragma once

// The figure and the page of a summary tree. See docs/figures.md.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "commands/command.hpp"
#include "present/tree_drawing.hpp"
#include "treeatlas/analysis/summarize.hpp"

namespace treeatlas {

struct SummaryFigureOptions {
  enum class Supports : std::uint8_t { kNumbers, kDots, kNone };
  enum class Intervals : std::uint8_t { kAll, kMajority, kNone };

  /// An annotation, or "none". If it is empty, the tree's discrete trait, if it has just one.
  std::string colour_branches;
  /// A discrete trait.
  std::string pies;
  /// A column of the table of taxa `meta`.
  std::string colour_tips;
  std::string meta;
  TreeDrawing::Names names = TreeDrawing::Names::kAsGiven;
  /// By default a small tree has numbers and all its bars, and a large one dots and those of the
  /// clades that most trees have.
  std::optional<Supports> supports;
  std::optional<Intervals> intervals;
  /// The most rows, or 0 to fold nothing.
  std::size_t fold = 0;
  bool cladogram = false;

  std::string scale_title;
};

/// One for each tree of the summary. Throws `InputError` for an annotation or a column that is not
/// there.
std::vector<TreeDrawing> summary_drawings(const Summary& summary,
                                          const SummaryFigureOptions& options,
                                          const Context& context);

namespace commands {

/// Adds --figure, --html, and the options that say what they show.
void add_figure_options(Command& command, SummaryFigureOptions& options);

/// The `document` of the summary, with its figures and its page if they are wanted.
Document with_figures(Document document, const Summary& summary,
                      const SummaryFigureOptions& options, const Invocation& invocation);

}  // namespace commands
}  // namespace treeatlas
