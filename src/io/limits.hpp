#pragma once

// Input beyond these, or those in read_trees.hpp, is refused. docs/input.md lists them all.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "treeatlas/io/read_trees.hpp"

namespace treeatlas {

/// Compressed text may expand to `kFreeExpansion` bytes, or else to so many times its size. Under
/// gzip, real sets of trees shrink up to 25-fold, and copies of one tree of 100 leaves about
/// 200-fold. The other formats look further back, so they shrink large trees that differ in a few
/// branches, or the genomes of an outbreak, far more.
inline constexpr std::size_t kMostGzipExpansion = 300;
inline constexpr std::size_t kMostExpansion = 3000;
inline constexpr std::size_t kFreeExpansion = std::size_t{64} << 20U;
/// The same for the number of trees, since a tiny tree takes forty times the memory of its text.
inline constexpr std::size_t kMostTreesPerByte = 10;
inline constexpr std::size_t kFreeTrees = 250'000;

/// Above the first tree.
inline constexpr std::size_t kMostTitleBytes = std::size_t{16} << 20U;
inline constexpr std::size_t kMostTitleLines = 100'000;

inline constexpr std::size_t kMostColumns = kMostLeaves;
/// Of a sheet, which is held whole.
inline constexpr std::size_t kMostCells = 100'000'000;
/// That the rows of a table of trees leave out at their ends, in all.
inline constexpr std::size_t kMostLackingCells = 10'000'000;
/// A matrix of more rows must have a cell in its text for every so many of its own.
inline constexpr std::size_t kFreeMatrixRows = 2'000;
inline constexpr std::size_t kMostSparsity = 100;

/// Readers hand on at most so many records at a time, so that tiny ones take little memory.
inline constexpr std::size_t kRecordsPerBatch = std::size_t{1} << 15U;

/// Why a name cannot be used, as in "has the name...", or nothing.
std::optional<std::string> fault_in_name(std::string_view name);
/// Throws `InputError` for a row of over `kMostColumns` cells.
void check_width(std::size_t cells, const std::string& file, std::size_t line);

}  // namespace treeatlas
