#include "present/page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "present/atlas.hpp"
#include "present/markup.hpp"
#include "treeatlas/present/json.hpp"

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
  // Growing by doubling would take three times a large page's memory.
  std::size_t size = page.size();
  for (const auto& [name, value] : values) size += value.size();
  filled.reserve(size);
  for (std::size_t open = 0; (open = page.find("{{")) != std::string_view::npos;) {
    const std::size_t close = page.find("}}", open);
    filled.append(page.substr(0, open)).append(values.at(page.substr(open + 2, close - open - 2)));
    page.remove_prefix(close + 2);
  }
  return filled.append(page);
}

std::string joined_scripts(std::initializer_list<std::string_view> names) {
  std::vector<std::string_view> scripts;
  for (const std::string_view name : names)
    scripts.push_back(embedded_file(fmt::format("web/{}.js", name)));
  return fmt::to_string(fmt::join(scripts, "\n"));
}

}  // namespace

std::string to_html(const Page& page, std::string_view body, std::string_view script) {
  std::string lines;
  for (const std::string& line : page.verdict) lines += "<li>" + escape_markup(line) + "</li>\n";
  return fill_in(embedded_file("web/page.html"),
                 {{"question", page.question},
                  {"verdict", lines},
                  {"body", body},
                  {"result", for_script(page.json)},
                  {"tables", for_script(to_json(page.tables))},
                  {"packed", page.packed},
                  {"palette", fmt::to_string(fmt::join(kPalette, " "))},
                  {"style", embedded_file("web/report.css")},
                  {"common", joined_scripts({"plotting", "downloads", "figures"})},
                  {"script", script},
                  {"plotly", embedded_file("plotly")}});
}

std::string to_html(Page page, const Atlas& atlas, std::string_view methods,
                    const Context& context) {
  page.packed = packed(atlas, context);
  return to_html(page,
                 fill_in(embedded_file("web/atlas.html"),
                         {{"addition", atlas.addition.body}, {"methods", escape_markup(methods)}}),
                 joined_scripts({"forest", "node_ages", "consensus", "tree_picture", "tree_pane",
                                 "map_traces", "map_view", "explorer", "atlas"}) +
                     atlas.addition.script);
}

std::string on_trees_shown(const Atlas& atlas, const TreeSet& all) {
  return fmt::format(
      " The map and the trees beside it show {} of the {} trees; the table of trees has them all. "
      "The spanning tree and the map's quality are of the sample that was analysed.",
      atlas.trees.size(), all.size());
}

}  // namespace treeatlas
