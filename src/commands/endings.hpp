#pragma once

// What the ending of an output's name asks for, in any letter case and before any ".gz" or the
// like.

#include <optional>
#include <string>

#include "commands/command.hpp"
#include "io/output_file.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas::commands {

bool is_named_like_nexus(const std::string& path);
/// Like NEXUS or Newick.
bool is_named_like_trees(const std::string& path);
bool is_named_like_table(const std::string& path);
bool is_named_like_npy(const std::string& path);

/// For an output that is no matrix: throws `InputError` if its name promises one.
void refuse_npy_name(const std::string& path);

/// --format, which overrides the ending.
Option format_option(std::optional<bool>& nexus);

/// Throws `InputError` if both it and --json are given; otherwise says whether to write NEXUS.
bool wants_nexus(std::optional<bool> nexus, const Destination& output);

/// As NEXUS if `path`, the name of `out`, ends so, and otherwise as Newick.
void write_trees_as_named(const TreeSet& trees, const std::string& path, OutputFile& out);

}  // namespace treeatlas::commands
