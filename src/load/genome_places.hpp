#pragma once

#include <optional>
#include <string>
#include <vector>

#include "load/metadata.hpp"
#include "treeatlas/analysis/input.hpp"

namespace treeatlas {

/// The trees' places, if their own table, their window file or a sheet has a column of chromosomes
/// and one of positions; docs/genome.md lists the headings. Without both a start and an end, a
/// window is as wide as the usual step from one to the next. Warns of trees that have no place.
std::optional<GenomePlaces> find_genome_places(const Metadata& metadata, const Context& context);

/// The headings of the columns of positions, but for the first. Those say nothing more.
std::vector<std::string> repeated_position_columns(const Metadata& metadata);

}  // namespace treeatlas
