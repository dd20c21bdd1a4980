#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// What a table may call a tree, the most particular first: its name, that without "file:", its
/// run, and its file with and without folder and endings.
inline std::vector<std::string> keys_of(const TreeSet& trees, std::size_t tree) {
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
