#pragma once

// The two ways in which `TileStore::rows` turns tiles into rows.

#include <memory>
#include <span>
#include <string>

#include "io/tile_store.hpp"

namespace treeatlas {

std::unique_ptr<MatrixRows> rows_from_memory(const TileStore& store, std::span<const Index> row_of,
                                             std::span<const Index> col_of);

/// It holds about `memory` bytes of rows at a time, and keeps in `folder` those that repeat.
std::unique_ptr<MatrixRows> rows_from_disk(const TileStore& store, std::span<const Index> row_of,
                                           std::span<const Index> col_of, double memory,
                                           const std::string& folder, const Context& context);

}  // namespace treeatlas
