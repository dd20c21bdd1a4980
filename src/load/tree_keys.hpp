#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "io/sheet.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// The text as typed, but with a point for a number's decimal comma.
inline std::string with_decimal_point(std::string_view text) {
  std::string pointed(text);
  if (parse_decimal(text)) std::ranges::replace(pointed, ',', '.');
  return pointed;
}

/// `plain_form` for identifiers, among which 1.1 is not 1.10. Data frames still turn 1 into 1.0.
inline std::string identifier_form(std::string_view text) {
  const std::string plain = plain_form(text);
  return parse_number(plain) && !is_whole_number(plain) ? with_decimal_point(trim(text)) : plain;
}

/// What a table may call a tree, the most particular first: its name, that without "file:", its
/// run, and its file with and without folder and endings.
inline std::vector<std::string> keys_of(const Roster& trees, std::size_t tree) {
  const std::string& name = trees.info(tree).name;
  const Run& run = trees.runs()[trees.info(tree).run];
  std::filesystem::path file = std::filesystem::path(run.file).filename();
  std::vector<std::string> keys{name};
  if (name.starts_with(run.file_name + ":")) keys.push_back(name.substr(run.file_name.size() + 1));
  keys.insert(keys.end(), {run.name, run.file, file.string()});
  while (file.has_extension()) keys.push_back(file.replace_extension().string());
  return keys;
}

}  // namespace treeatlas
