#pragma once

// Each page is one HTML file that needs no network, and starts with the verdict.

#include <string>
#include <string_view>
#include <vector>

#include "treeatlas/base/table.hpp"
#include "treeatlas/present/figures.hpp"

namespace treeatlas {

/// The text of a file that the build embeds, by its path from the root of the project. Those are
/// the pages, scripts and styles in web/ and in the commands' folders.
std::string_view embedded_file(std::string_view path);

struct Page {
  /// The title.
  std::string_view question;
  std::vector<std::string> verdict;

  /// What the script reads: the command's JSON, some of its tables, and anything `packed`.
  std::string json;
  std::vector<NamedTable> tables;
  std::string packed;
};

/// The `script` may use the functions of web/plotting.js, downloads.js and figures.js.
std::string to_html(const Page& page, std::string_view body, std::string_view script);

/// As JSON, deflated and in base 64; web/types.d.ts has its form.
std::string packed(const std::vector<Figure>& figures);

}  // namespace treeatlas
