#include "commands/pages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "commands/methods.hpp"
#include "present/assets.hpp"
#include "present/atlas.hpp"
#include "present/markup.hpp"
#include "treeatlas/analysis/classify.hpp"
#include "treeatlas/analysis/compare.hpp"
#include "treeatlas/analysis/converge.hpp"
#include "treeatlas/analysis/explore.hpp"
#include "treeatlas/analysis/ranked.hpp"
#include "treeatlas/analysis/reliability.hpp"

namespace treeatlas {
namespace {

/// In JSON a '<' can only be inside a string, where its escape cannot end a script element.
std::string for_script(std::string_view json) {
  std::string safe;
  for (const char c : json)
    safe += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
  return safe;
}

/// Replaces each {{name}} of the template, and never looks inside a value.
std::string fill_in(std::string_view page,
                    const std::map<std::string_view, std::string_view>& values) {
  std::string filled;
  for (std::size_t open = 0; (open = page.find("{{")) != std::string_view::npos;) {
    const std::size_t close = page.find("}}", open);
    filled.append(page.substr(0, open)).append(values.at(page.substr(open + 2, close - open - 2)));
    page.remove_prefix(close + 2);
  }
  return filled.append(page);
}

struct PageParts {
  std::string_view question;
  std::string_view body;
  std::string_view script;
  /// The names of the tables that the script reads.
  std::vector<std::string_view> tables;
  std::string packed;
};

template <typename Result>
std::string page(const Result& result, const Provenance& provenance, const PageParts& layout) {
  std::string lines;
  for (const std::string& line : verdict(result)) lines += "<li>" + escape_markup(line) + "</li>\n";
  std::vector<NamedTable> plotted =
      layout.tables.empty() ? std::vector<NamedTable>() : tables(result);
  std::erase_if(plotted, [&](const NamedTable& table) {
    return std::ranges::count(layout.tables, table.name) == 0;
  });
  return fill_in(assets::kPage, {{"question", layout.question},
                                 {"verdict", lines},
                                 {"body", layout.body},
                                 {"result", for_script(to_json(result, provenance))},
                                 {"tables", for_script(to_json(plotted))},
                                 {"packed", layout.packed},
                                 {"palette", fmt::format("{}", fmt::join(kPalette, " "))},
                                 {"style", assets::kStyle},
                                 {"common", assets::kCommonScript},
                                 {"script", layout.script},
                                 {"plotly", assets::kPlotly}});
}

template <typename Result>
std::string atlas_page(const Result& result, const Provenance& provenance,
                       std::string_view question) {
  const std::string body = fill_in(
      assets::kAtlasBody, {{"methods", escape_markup(methods_paragraph(result, provenance))}});
  return page(result, provenance,
              {question, body, assets::kAtlasScript, {}, packed(atlas_of(result))});
}

}  // namespace

std::string to_html(const Exploration& result, const Provenance& provenance) {
  return atlas_page(result, provenance, "What structure is in these trees?");
}

std::string to_html(const Convergence& result, const Provenance& provenance) {
  return atlas_page(result, provenance, "Did these runs converge?");
}

std::string to_html(const Comparison& result, const Provenance& provenance) {
  return atlas_page(result, provenance, "Do these groups of trees differ?");
}

std::string to_html(const RankedPicture& result, const Provenance& provenance) {
  return page(result, provenance,
              {"What shape do these trees take?", assets::kRankedBody, assets::kRankedScript, {}});
}

std::string to_html(const Reliability& result, const Provenance& provenance) {
  return page(result, provenance,
              {"How far can the tree be believed?",
               assets::kReliabilityBody,
               assets::kReliabilityScript,
               {"topology", "differences", "two_leaves", "three_leaves", "tree"}});
}

std::string to_html(const Classification& result, const Provenance& provenance) {
  return page(result, provenance,
              {"Do the trees tell these groups apart?",
               assets::kClassifyBody,
               assets::kClassifyScript,
               {},
               packed(figures(result))});
}

}  // namespace treeatlas
