#include "treeatlas/io/read_trees.hpp"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>
#include <utility>

#include "formats.hpp"
#include "runs.hpp"

namespace treeatlas {
namespace {

FileTrees read_file(TextSource source, Taxa& taxa, const ReadOptions& options,
                    const Context& context) {
  TreeCollector trees(source.name(), taxa, options, context);
  const std::optional<Layout> layout = recognise(source);
  if (!layout) return std::move(trees).finish("unknown");
  switch (layout->format) {
    case Format::kNexus:
      read_nexus(source, trees);
      return std::move(trees).finish("NEXUS");
    case Format::kTnt:
      read_tnt(source, trees);
      return std::move(trees).finish("TNT");
    case Format::kTable:
      read_tree_table(source, *layout, trees);
      return std::move(trees).finish("table");
    case Format::kNewick:
      break;
  }
  read_newick(source, *layout, trees);
  return std::move(trees).finish("Newick");
}

/// Each file's name without its folder, unless another file has the same.
std::vector<std::string> short_names(std::span<const FileTrees> files) {
  std::vector<std::string> names;
  std::map<std::string, std::size_t> uses;
  for (const FileTrees& file : files) {
    names.push_back(std::filesystem::path(file.path).filename().string());
    ++uses[names.back()];
  }
  for (std::size_t i = 0; i < files.size(); ++i) {
    names[i] = utf8::replace_invalid(uses[names[i]] > 1 ? files[i].path : names[i]);
  }
  return names;
}

TreeSet assemble(std::vector<FileTrees> files, std::shared_ptr<const Taxa> taxa,
                 const ReadOptions& options, const Context& context) {
  if (options.thin == 0) throw InputError("--thin must be 1 or more");
  const std::vector<std::string> names = short_names(files);
  std::vector<Run> runs;
  std::vector<std::vector<Index>> kept(files.size());
  for (std::size_t i = 0; i < files.size(); ++i) {
    for (SampledRun& sampled : sample_runs(files[i], names[i], options)) {
      for (const Index tree : sampled.kept)
        files[i].infos[tree].run = static_cast<Index>(runs.size());
      kept[i].insert(kept[i].end(), sampled.kept.begin(), sampled.kept.end());
      sampled.run.file_number = i;
      runs.push_back(std::move(sampled.run));
    }
    std::ranges::sort(kept[i]);
  }
  if (options.burnin.unit == Burnin::Unit::kCustomary) {
    const std::string dropped = describe_customary_burnin(runs);
    if (!dropped.empty()) context.notice(dropped);
  }

  const bool one_tree_each =
      std::ranges::all_of(files, [](const FileTrees& file) { return file.trees.size() == 1; });
  TreeSet trees(std::move(taxa), std::move(runs));
  for (std::size_t i = 0; i < files.size(); ++i) {
    for (const Index tree : kept[i]) {
      TreeInfo& info = files[i].infos[tree];
      if (files.size() > 1) {
        const std::string own = info.name.empty() ? std::to_string(info.position) : info.name;
        info.name = one_tree_each || (files[i].trees.size() == 1 && info.name.empty())
                        ? names[i]
                        : fmt::format("{}:{}", names[i], own);
      }
      trees.add(std::move(files[i].trees[tree]), std::move(info));
    }
  }
  return trees;
}

}  // namespace

TreeSet read_trees(std::span<const std::string> paths, const ReadOptions& options,
                   const Context& context) {
  auto taxa = std::make_shared<Taxa>();
  std::vector<FileTrees> files;
  for (const std::string& path : paths) {
    files.push_back(read_file(TextSource(path, context), *taxa, options, context));
  }
  return assemble(std::move(files), std::move(taxa), options, context);
}

TreeSet parse_trees(std::string_view text, const ReadOptions& options, const Context& context,
                    const std::string& name) {
  auto taxa = std::make_shared<Taxa>();
  std::vector<FileTrees> files;
  files.push_back(read_file(TextSource(name, text, context), *taxa, options, context));
  return assemble(std::move(files), std::move(taxa), options, context);
}

}  // namespace treeatlas
