// The options of the figure of `summarize`, and its place in the command's document.

#include <fmt/core.h>

#include <limits>
#include <memory>
#include <utility>

#include "commands/documents.hpp"
#include "commands/summarize/figure.hpp"
#include "present/page.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas::commands {
namespace {

/// With a name for each of more tips than this, a figure is over two pages tall.
constexpr std::size_t kMostNamesOnTwoPages = 170;

bool wants_figures(const Invocation& invocation) {
  const Destination& output = invocation.output;
  return invocation.wants_every_part || !output.figure.empty() || !output.page.empty();
}

/// Each tree's name and title, without its picture.
std::vector<Figure> blank_figures(const Summary& summary) {
  const std::string_view method = kSummaryMethodNames[std::to_underlying(summary.options.method)];
  const auto title = [&](std::size_t trees) {
    return fmt::format("The summary ({}) of {}", method, counted(trees, "tree"));
  };
  std::vector<Figure> figures{{.name = "tree", .title = title(summary.trees)}};
  for (std::size_t i = 0; i < summary.modes.size(); ++i) {
    const Mode& mode = summary.modes[i];
    figures.push_back({.name = summary.tree.info(i + 1).name,
                       .title = fmt::format("{} in mode {} ({})", title(mode.trees), i + 1,
                                            percent(mode.share))});
  }
  return figures;
}

void advise_on_size(const Summary& summary, const SummaryFigureOptions& options,
                    const Invocation& invocation) {
  if (invocation.output.figure.empty()) return;
  const std::size_t tips = summary.tree[0].leaf_count();
  if (tips > kMostNamesOnTwoPages && options.fold == 0 &&
      options.names != TreeDrawing::Names::kNone) {
    invocation.context.notice(
        fmt::format("the figure names all {} tips, so it is several pages tall; --fold 60 or "
                    "--names none fits it on one",
                    tips));
  }
  if (!summary.modes.empty())
    invocation.context.notice("the figure is of the pooled tree; --html draws each mode too");
}

}  // namespace

void add_figure_options(Command& command, SummaryFigureOptions& options) {
  Invocation& invocation = *command.invocation;
  command.add(
      {output_path("--figure", "FILE", invocation.output.figure, "Also draw the tree, as SVG"),
       output_path("--html", "FILE", invocation.output.page,
                   "Also write a page with the drawing of the tree, and of each mode")});
  const Option::Scope with_table{"a column of the table of --meta; name that too",
                                 [&options] { return !options.meta.empty(); }};
  const Option::Scope with_column{"--colour-tips; name one of its columns",
                                  [&options] { return !options.colour_tips.empty(); }};
  command.add(only_for(
      {"the drawing; add --figure or --html", [&invocation] { return wants_figures(invocation); }},
      {text("--colour-branches", "NAME", options.colour_branches,
            "Colour the branches by this annotation, such as a trait or a rate, or by none")
           .by_default("the discrete trait, if there is just one"),
       text("--pies", "TRAIT", options.pies,
            "Draw the probabilities of this discrete trait's states at the nodes"),
       text("--colour-tips", "COLUMN", options.colour_tips,
            "Colour the tips by this column of --meta")
           .only_for(with_table),
       input_file("--meta", Option::Reads::kTable, options.meta,
                  "A table with a row for each taxon")
           .only_for(with_column),
       one_of("--names", options.names, {"plain", "species", "none"},
              "Of the tips, where species are in italics with spaces, and none fits any tree on a "
              "page"),
       one_of("--supports", options.supports, {"numbers", "dots", "none"},
              "How to draw the supports")
           .by_default("numbers, and dots beyond 100 tips"),
       count("--fold", options.fold, 2, std::numeric_limits<Index>::max(),
             "Fold clades into wedges, to leave this many rows at most"),
       flag("--cladogram", options.cladogram, "Draw the tree without its lengths"),
       one_of("--intervals", options.intervals, {"all", "majority", "none"},
              "Which nodes get a bar for their age, where majority means the clades of most trees")
           .by_default("all, and majority beyond 100 tips"),
       text("--scale-title", "TEXT", options.scale_title,
            "The words under the time axis, or beside the scale bar")}));
}

Document with_figures(Document document, const Summary& summary,
                      const SummaryFigureOptions& options, const Invocation& invocation) {
  if (!wants_figures(invocation)) return document;
  const auto drawings = share(summary_drawings(summary, options, invocation.context));
  advise_on_size(summary, options, invocation);
  document.figures = [drawings, blank = blank_figures(summary)] {
    std::vector<Figure> figures = blank;
    for (std::size_t i = 0; i < figures.size(); ++i) figures[i].picture = draw_tree((*drawings)[i]);
    return figures;
  };
  std::vector<std::string> lines = document.verdict;
  lines.insert(lines.end(), summary.caveats.begin(), summary.caveats.end());
  for (std::string& line : lines) line = as_sentence(std::move(line));
  lines.insert(lines.begin(), blank_figures(summary).front().title +
                                  ". Point at a branch or a bar for its values.");
  document.html = [lines, figures = document.figures, json = document.json] {
    return to_html({.question = "Which one tree stands for them?",
                    .verdict = lines,
                    .json = json(),
                    .packed = packed(figures())},
                   R"(<div id="figures"></div>)", embedded_file("src/commands/summarize/page.js"));
  };
  return document;
}

}  // namespace treeatlas::commands
