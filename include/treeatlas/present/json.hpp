#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "treeatlas/analysis/tree_distances.hpp"
#include "treeatlas/base/random.hpp"
#include "treeatlas/base/table.hpp"

namespace treeatlas {

/// Raised when a key is removed or changes its meaning.
inline constexpr int kJsonFormatVersion = 1;

/// How a result came about. Every JSON document starts with this and the versions.
struct Provenance {
  std::string command;
  std::uint64_t seed = kDefaultSeed;
};

std::string to_json(const TreeSet& trees, const Provenance& provenance);

/// The table goes under its name, as an array for each column.
std::string to_json(const NamedTable& table, const MetricChoice& metric,
                    const Provenance& provenance);

/// An object that has, for each table, an object with an array for each column.
std::string to_json(std::span<const NamedTable> tables);

/// The document for a matrix, up to the value of its last key, "distances", which the caller
/// streams and follows with "}".
std::string open_matrix_json(const MetricChoice& metric, const std::string& approximation,
                             std::span<const std::string> row_names,
                             std::span<const std::string> col_names, const Provenance& provenance);

}  // namespace treeatlas
