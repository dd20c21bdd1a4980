#include "commands/endings.hpp"

#include "io/compression.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas::commands {
namespace {

bool has_ending(const std::string& path, const std::string& ending) {
  return lower_case(without_compression_ending(path)).ends_with(ending);
}

}  // namespace

bool is_named_like_nexus(const std::string& path) {
  return has_ending(path, ".nex") || has_ending(path, ".nexus") || has_ending(path, ".nxs");
}

bool is_named_like_trees(const std::string& path) {
  return is_named_like_nexus(path) || has_ending(path, ".nwk") || has_ending(path, ".newick") ||
         has_ending(path, ".tre") || has_ending(path, ".tree") || has_ending(path, ".trees");
}

bool is_named_like_table(const std::string& path) {
  return has_ending(path, ".tsv") || has_ending(path, ".csv");
}

bool is_named_like_npy(const std::string& path) { return has_ending(path, ".npy"); }

void refuse_npy_name(const std::string& path) {
  if (!is_named_like_npy(path)) return;
  throw InputError({path},
                   "this output is text, and only a plain matrix from 'dist' can be .npy; choose "
                   "another ending");
}

Option format_option(std::optional<bool>& nexus) {
  return one_of("--format", nexus, {"newick", "nexus"}, "Of the trees")
      .by_default("newick, unless -o ends in .nex");
}

bool wants_nexus(std::optional<bool> nexus, const Destination& output) {
  if (output.json && nexus) throw InputError("give --format or --json, not both");
  return nexus.value_or(is_named_like_nexus(output.path));
}

void write_trees_as_named(const TreeSet& trees, const std::string& path, OutputFile& out) {
  is_named_like_nexus(path) ? write_nexus(trees, out.sink()) : write_newick(trees, out.sink());
}

}  // namespace treeatlas::commands
