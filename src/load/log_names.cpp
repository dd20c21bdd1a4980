// Which log goes with which file of trees.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "io/compression.hpp"
#include "load/log_file.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

// ExaBayes names the two files of a run alike but for their start.
constexpr std::string_view kExaBayesLog = "ExaBayes_parameters";
constexpr std::string_view kExaBayesTrees = "ExaBayes_topologies";

struct RunEndings {
  std::string_view trees;
  std::string_view log;
};

/// Of MrBayes, PhyloBayes, and then BEAST and RevBayes.
constexpr std::array<RunEndings, 6> kRunEndings{{{".t", ".p"},
                                                 {".treelist", ".trace"},
                                                 {".trees", ".log"},
                                                 {".trees.txt", ".log.txt"},
                                                 {".tree", ".log"},
                                                 {".tre", ".log"}}};

std::size_t common_start(std::string_view a, std::string_view b) {
  return static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
}

/// Whether two files are named alike but for their numbers, as run1.t and run2.p are.
bool are_of_other_runs(const std::string& a, const std::string& b) {
  const auto stem = [](const std::string& path) {
    return std::filesystem::path(without_compression_ending(path)).stem().string();
  };
  const auto letters = [](std::string name) {
    std::erase_if(name, [](char c) { return c >= '0' && c <= '9'; });
    return name;
  };
  const std::string shared = letters(stem(a));
  return !shared.empty() && shared == letters(stem(b)) && stem(a) != stem(b) && shared != stem(a) &&
         shared != stem(b);
}

/// The `stem` of a file of trees without the name of the tree, which a sampler adds if it may log
/// several: BEAST's "flu-tree" and "flu.(time)", and MrBayes's "flu.tree1.run1". It is empty if
/// there is no such name.
std::string without_tree_name(std::string stem) {
  const std::size_t run = stem.rfind(".run");
  const std::size_t tree = stem.rfind(".tree", run);
  if (run != std::string::npos && tree != std::string::npos &&
      is_whole_number(std::string_view(stem).substr(0, run).substr(tree + 5)))
    return stem.erase(tree, run - tree);
  const std::size_t last = stem.find_last_of(".-");
  if (last == std::string::npos) return {};
  const std::string word = lower_case(stem.substr(last + 1));
  const auto starts_word = [&](std::string_view start) { return word.starts_with(start); };
  const bool is_of_run =
      is_whole_number(word) || word.size() < 2 ||
      std::ranges::any_of(std::array{"run", "rep", "chain", "seed"}, starts_word);
  return is_of_run ? "" : stem.substr(0, last);
}

std::string log_beside(const std::string& trees) {
  const std::filesystem::path path(without_compression_ending(trees));
  const std::string name = path.filename().string();
  std::vector<std::string> names;
  if (name.starts_with(kExaBayesTrees))
    names.push_back(std::string(kExaBayesLog) + name.substr(kExaBayesTrees.size()));
  for (const auto& [of_trees, of_log] : kRunEndings) {
    if (!name.ends_with(of_trees)) continue;
    const std::string stem = name.substr(0, name.size() - of_trees.size());
    for (const std::string& start : {stem, without_tree_name(stem)}) {
      if (!start.empty()) names.push_back(start + std::string(of_log));
    }
  }
  for (const std::string& own : names) {
    for (const char* const compression : {"", ".gz", ".bz2", ".xz", ".zst"}) {
      const std::filesystem::path log = path.parent_path() / (own + compression);
      std::error_code ignored;
      if (std::filesystem::is_regular_file(log, ignored)) return log.string();
    }
  }
  return {};
}

}  // namespace

std::size_t file_of_log(const Roster& trees, const std::string& log) {
  std::string path = log;
  const std::size_t start = path.rfind(kExaBayesLog);
  if (start != std::string::npos) path.replace(start, kExaBayesLog.size(), kExaBayesTrees);
  const auto likeness = [&](const Run& run) {
    using Path = std::filesystem::path;
    return std::pair(
        common_start(Path(run.file).filename().string(), Path(path).filename().string()),
        common_start(run.file, path));
  };
  const Run& best = *std::ranges::max_element(trees.runs(), {}, likeness);
  for (const Run& run : trees.runs()) {
    if (run.file_number == best.file_number || likeness(run) != likeness(best)) continue;
    throw InputError({log},
                     fmt::format("this log could go with {} or {}; name it like its trees, as in "
                                 "run1.log and run1.trees",
                                 best.file, run.file));
  }
  // ExaBayes may also number its runs in the ending.
  if (are_of_other_runs(best.file, path) || are_of_other_runs(best.file + ".t", path + ".t")) {
    throw InputError({log}, fmt::format("by its name this log is of another run than {}; give "
                                        "its trees too, or name it like them",
                                        best.file));
  }
  return best.file_number;
}

std::vector<std::string> logs_beside(const Roster& trees) {
  std::vector<std::string> logs(trees.runs().back().file_number + 1);
  for (const Run& run : trees.runs()) {
    // Beside other trees, such as IQ-TREE's, a log is a diary of the search.
    if (!run.sampler.empty()) logs[run.file_number] = log_beside(run.file);
  }
  // A log that two files would share is not the log of two runs.
  std::vector<std::string> unshared = logs;
  for (std::string& log : unshared) {
    if (std::ranges::count(logs, log) > 1) log.clear();
  }
  return unshared;
}

bool is_named_as_log(const std::string& path) {
  const std::string name =
      std::filesystem::path(without_compression_ending(path)).filename().string();
  return name.starts_with(kExaBayesLog) ||
         std::ranges::any_of(kRunEndings,
                             [&](const RunEndings& own) { return name.ends_with(own.log); });
}

}  // namespace treeatlas
