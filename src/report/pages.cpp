#include "treeatlas/report/pages.hpp"

#include <algorithm>
#include <map>

#include "assets.hpp"
#include "treeatlas/analysis/classify.hpp"
#include "treeatlas/analysis/compare.hpp"
#include "treeatlas/analysis/converge.hpp"
#include "treeatlas/analysis/explore.hpp"
#include "treeatlas/analysis/ranked.hpp"
#include "treeatlas/analysis/reliability.hpp"

namespace treeatlas {
namespace {

std::string escape_html(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const bool is_markup = std::string_view("&<>\"'").find(c) != std::string_view::npos;
    escaped += is_markup ? "&#" + std::to_string(c) + ";" : std::string(1, c);
  }
  return escaped;
}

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

struct Layout {
  std::string_view question;
  std::string_view body;
  std::string_view script;
  /// The names of the tables that the script reads.
  std::vector<std::string_view> tables;
};

/// `limits` are passed on to the result's `tables`.
template <typename Result, typename... Limits>
std::string page(const Result& result, const Provenance& provenance, const Layout& layout,
                 Limits... limits) {
  std::string lines;
  for (const std::string& line : verdict(result)) lines += "<li>" + escape_html(line) + "</li>\n";
  std::vector<NamedTable> plotted = tables(result, limits...);
  std::erase_if(plotted, [&](const NamedTable& table) {
    return std::ranges::count(layout.tables, table.name) == 0;
  });
  return fill_in(assets::kPage, {{"question", layout.question},
                                 {"verdict", lines},
                                 {"body", layout.body},
                                 {"result", for_script(to_json(result, provenance))},
                                 {"tables", for_script(to_json(plotted))},
                                 {"style", assets::kStyle},
                                 {"script", layout.script},
                                 {"plotly", assets::kPlotly}});
}

}  // namespace

std::string to_html(const Exploration& result, const Provenance& provenance) {
  return page(
      result, provenance,
      {"What structure is in these trees?", assets::kExploreBody, assets::kExploreScript, {"map"}});
}

std::string to_html(const Convergence& result, const Provenance& provenance) {
  constexpr std::size_t kMostTracedPerRun = 2500;
  return page(result, provenance,
              {"Did these runs converge?",
               assets::kConvergeBody,
               assets::kConvergeScript,
               {"trace", "splits", "map"}},
              kMostTracedPerRun);
}

std::string to_html(const Comparison& result, const Provenance& provenance) {
  return page(result, provenance,
              {"Do these groups of trees differ?",
               assets::kCompareBody,
               assets::kCompareScript,
               {"trees", "groups", "bootstrap", "distributions"}});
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
               {}});
}

}  // namespace treeatlas
