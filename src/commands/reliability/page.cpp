#include "present/page.hpp"
#include "treeatlas/analysis/reliability.hpp"

namespace treeatlas {

std::string to_html(const Reliability& result, const Provenance& provenance) {
  std::vector<NamedTable> plotted = tables(result);
  std::erase_if(plotted, [](const NamedTable& table) { return table.name == "clades"; });
  return to_html({"How far can the tree be believed?", verdict(result), to_json(result, provenance),
                  plotted, packed(figures(result))},
                 embedded_file("src/commands/reliability/page.html"),
                 embedded_file("src/commands/reliability/page.js"));
}

}  // namespace treeatlas
