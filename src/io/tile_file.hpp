#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "io/binary_file.hpp"
#include "space/tiling.hpp"

namespace treeatlas {

/// Tiles on disk: a heading with the matrix's key, and then a fixed place for each tile's cells and
/// their digest. The digest covers the key and the tile's number too. A tile counts only if it
/// matches, so nothing rests on the order in which writes reach the disk, or on their reaching it.
class TileFile {
 public:
  TileFile(std::unique_ptr<BinaryFile> file, const Tiling& tiling, std::uint64_t key)
      : file_(std::move(file)), tiling_(tiling), key_(key) {}

  void write_heading() const;
  /// Whether it was started for this key.
  bool has_heading() const;

  void write(std::size_t tile, std::span<const double> cells) const;
  /// Whether the tile is there, whole.
  bool try_read(std::size_t tile, std::span<double> cells) const;
  /// For a tile that must be.
  void read(std::size_t tile, std::span<double> cells) const;

  static std::size_t bytes_for(const Tiling& tiling);

 private:
  std::unique_ptr<BinaryFile> file_;
  const Tiling& tiling_;
  std::uint64_t key_;
};

}  // namespace treeatlas
