#include "treeatlas/io/read_trees.hpp"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "io/clock_rate.hpp"
#include "io/formats.hpp"
#include "io/held_trees.hpp"
#include "io/limits.hpp"
#include "io/runs.hpp"
#include "io/tree_store.hpp"
#include "io/windows.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

void check_expansion(std::size_t trees, const TextSource& source) {
  if (trees <= std::max(kFreeTrees, kMostTreesPerByte * source.stored_bytes())) return;
  throw InputError({source.name()},
                   fmt::format("the file expands to over {} trees, and over {} for each byte, "
                               "the limit; if the file is sound, decompress it first",
                               kFreeTrees, kMostTreesPerByte));
}

TreeFile read_file(TextSource source, Naming& naming, const TreeSink& sink,
                   const ReadOptions& options, const Context& context) {
  const auto keep = [&](Tree tree, TreeInfo info, const std::string& replicate) {
    check_expansion(info.position, source);
    sink(std::move(tree), std::move(info), replicate);
  };
  TreeCollector trees(source.name(), naming, keep, options, context);
  const std::optional<TextLayout> layout = recognise(source);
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
std::vector<std::string> short_names(std::span<const TreeFile> files) {
  std::vector<std::string> names;
  std::map<std::string, std::size_t> uses;
  for (const TreeFile& file : files) {
    names.push_back(std::filesystem::path(file.path).filename().string());
    ++uses[names.back()];
  }
  for (std::size_t i = 0; i < files.size(); ++i) {
    names[i] = utf8::replace_invalid(uses[names[i]] > 1 ? files[i].path : names[i]);
  }
  return names;
}

/// The sampler that wrote all of these trees without naming their states, or nothing.
std::string_view common_sampler(const TreeSet& trees) {
  if (trees.size() == 0 || trees.info(0).state) return {};
  const std::string& first = trees.runs()[trees.info(0).run].sampler;
  const auto is_alike = [&](const Run& run) { return run.sampler == first; };
  return std::ranges::all_of(trees.runs(), is_alike) ? first : std::string_view();
}

/// Reads files one after another, and gives back the trees that the burn-in and thinning leave.
class Reader {
 public:
  Reader(const ReadOptions& options, std::size_t memory, const Context& context)
      : options_(options),
        context_(context),
        store_(memory),
        naming_{.inner = InnerNames(options.inner_taxa)} {
    if (options.thin == 0) throw InputError("--thin must be 1 or more");
    if (!options.taxa_from.empty())
      naming_.given_rows = read_taxon_list(options.taxa_from, context);
  }

  void read(TextSource source) {
    const TreeSink keep =
        start_file(source.name(), options_.burnin, sampler_from_neighbours(source.name()));
    files_.push_back(read_file(std::move(source), naming_, keep, options_, context_));
  }

  /// Takes trees in memory as a file of this name.
  void read(const std::string& name, const TreeSet& trees) {
    const bool spares_start =
        options_.burnin.unit == Burnin::Unit::kCustomary && lacks_start(trees);
    const TreeSink keep =
        start_file(name, spares_start ? Burnin() : options_.burnin, common_sampler(trees));
    files_.push_back(read_held(name, trees, naming_, keep));
  }

  TreeStream finish() && {
    settle_runs();
    if (!options_.window_files.empty()) {
      windows_.emplace(options_.window_files, files_, context_);
      for (Run& run : runs_) windows_->add_columns(run);
    }
    naming_.tags.decide(*naming_.taxa, store_, context_);
    naming_.inner.decide(*naming_.taxa, runs_, context_);
    if (clock_trees_ > 0) {
      context_.notice(
          fmt::format("put {} in time, by dividing the lengths of each by its clock rate",
                      counted(clock_trees_, "MrBayes clock tree")));
    }
    const bool is_in_memory = store_.is_in_memory();
    const TreeStream stream([reader = std::make_shared<const Reader>(std::move(*this))](
                                const TreeStream::Visitor& visit, TreeStream::Notes notes) {
      reader->replay(visit, notes);
    });
    return is_in_memory ? stream.collect() : stream;
  }

 private:
  /// `sampler` is what wrote the file, if that is known from more than its trees.
  TreeSink start_file(const std::string& file, Burnin burnin, std::string_view sampler) {
    if (!dividers_.empty()) run_count_ += static_cast<Index>(dividers_.back().size());
    dividers_.emplace_back(burnin, sampler.empty() && options_.chain ? kUnknownSampler : sampler);
    return [this, file](Tree tree, TreeInfo info, const std::string& replicate) {
      info.run = run_count_ + dividers_.back().add(info, replicate);
      if (put_in_time(tree, info)) ++clock_trees_;
      naming_.inner.observe(tree, info, file, *naming_.taxa);
      store_.add({std::move(tree), std::move(info)});
    };
  }

  void settle_runs() {
    const std::vector<std::string> names = short_names(files_);
    for (std::size_t i = 0; i < files_.size(); ++i) {
      for (auto& [run, replaced, remarks] : dividers_[i].runs(files_[i], names[i])) {
        run.file_number = i;
        runs_.push_back(std::move(run));
        replaced_.push_back(std::move(replaced));
        for (const std::string& remark : remarks) context_.notice(remark);
      }
    }
    dividers_.clear();
    one_tree_each_ =
        std::ranges::all_of(files_, [](const TreeFile& file) { return file.trees == 1; });
    if (options_.burnin.unit != Burnin::Unit::kCustomary) return;
    const std::string dropped = describe_customary_burnin(runs_);
    if (!dropped.empty()) context_.notice(dropped);
  }

  TreeInfo named_after_file(TreeInfo info) const {
    if (files_.size() == 1) return info;
    const Run& run = runs_[info.run];
    const std::string own = info.name.empty() ? std::to_string(info.position) : info.name;
    info.name = one_tree_each_ || (files_[run.file_number].trees == 1 && info.name.empty())
                    ? run.file_name
                    : fmt::format("{}:{}", run.file_name, own);
    return info;
  }

  Tree with_final_taxa(const Tree& tree) const {
    return naming_.inner.applied(naming_.tags.applied(tree, *naming_.taxa, options_.keep_notes));
  }

  void replay(const TreeStream::Visitor& visit, TreeStream::Notes notes) const {
    std::vector<std::size_t> written(runs_.size());
    std::vector<std::size_t> seen(runs_.size());
    std::vector<std::size_t> read_of_file(files_.size());
    const auto sample = [&](const TreeStore::Batch& batch) {
      TreeSet kept(naming_.taxa, runs_);
      for (const auto& [tree, info] : batch) {
        const std::size_t file = runs_[info.run].file_number;
        const std::size_t order = read_of_file[file]++;
        const std::vector<bool>& replaced = replaced_[info.run];
        if (!replaced.empty() && replaced[written[info.run]++]) continue;
        const std::size_t place = seen[info.run]++;
        const std::size_t burnin = runs_[info.run].burnin;
        const bool is_in_step = place % options_.thin == burnin % options_.thin;
        if (is_in_step && (place >= burnin || options_.keep_burnin))
          kept.add(with_final_taxa(tree),
                   named_after_file(windows_ ? windows_->joined(info, file, order) : info));
      }
      if (kept.size() > 0) visit(kept);
    };
    store_.for_each(sample, notes, context_);
  }

  ReadOptions options_;
  Context context_;
  TreeStore store_;
  Naming naming_;
  std::vector<TreeFile> files_;
  std::vector<RunDivider> dividers_;
  Index run_count_ = 0;
  std::vector<Run> runs_;
  /// For each run, as in `DividedRun`.
  std::vector<std::vector<bool>> replaced_;
  std::optional<WindowJoin> windows_;
  bool one_tree_each_ = false;
  std::size_t clock_trees_ = 0;
};

}  // namespace

TreeStream stream_trees(std::span<const std::string> paths, const ReadOptions& options,
                        std::size_t memory, const Context& context) {
  if (paths.empty()) return TreeSet(std::make_shared<Taxa>(), {});
  Reader reader(options, memory, context);
  for (const std::string& path : paths) {
    const auto* const held = context.find_held<TreeSet>(path);
    held != nullptr ? reader.read(path, *held) : reader.read(TextSource(path, context));
  }
  return std::move(reader).finish();
}

TreeSet read_trees(std::span<const std::string> paths, const ReadOptions& options,
                   const Context& context) {
  return stream_trees(paths, options, SIZE_MAX, context).collect();
}

TreeSet parse_trees(std::string_view text, const ReadOptions& options, const Context& context,
                    const std::string& name) {
  Reader reader(options, SIZE_MAX, context);
  reader.read(TextSource(name, text, context));
  return std::move(reader).finish().collect();
}

}  // namespace treeatlas
