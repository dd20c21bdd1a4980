#include "treeatlas/report/explore_page.hpp"

#include <map>

#include "assets.hpp"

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

}  // namespace

std::string explore_page(const Exploration& result, const Provenance& provenance) {
  std::string lines;
  for (const std::string& line : verdict(result)) lines += "<li>" + escape_html(line) + "</li>\n";
  std::vector<NamedTable> plotted = tables(result);
  std::erase_if(plotted, [](const NamedTable& table) { return table.name != "map"; });
  return fill_in(assets::kPage, {{"verdict", lines},
                                 {"result", for_script(to_json(result, provenance))},
                                 {"tables", for_script(to_json(plotted))},
                                 {"style", assets::kStyle},
                                 {"script", assets::kScript},
                                 {"plotly", assets::kPlotly}});
}

}  // namespace treeatlas
