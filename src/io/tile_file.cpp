#include "io/tile_file.hpp"

#include <fmt/core.h>

#include "base/digest.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kHeadingBytes = 64;

std::string heading_for(std::uint64_t key) {
  return fmt::format("{:<{}}\n", fmt::format("treeatlas checkpoint 1 {:016x}", key),
                     kHeadingBytes - 1);
}

std::size_t place_of(const Tiling& tiling, std::size_t tile) {
  return kHeadingBytes + tiling.cells_before(tile) * sizeof(double) + tile * sizeof(std::uint64_t);
}

}  // namespace

std::size_t TileFile::bytes_for(const Tiling& tiling) { return place_of(tiling, tiling.size()); }

void TileFile::write_heading() const {
  const std::string heading = heading_for(key_);
  file_->write(0, std::as_bytes(std::span(heading)));
}

bool TileFile::has_heading() const {
  std::string heading(kHeadingBytes, '\0');
  return file_->read(0, std::as_writable_bytes(std::span(heading))) && heading == heading_for(key_);
}

void TileFile::write(std::size_t tile, std::span<const double> cells) const {
  const std::size_t place = place_of(tiling_, tile);
  const std::uint64_t seal = digest(std::as_bytes(cells), key_ + tile);
  file_->write(place, std::as_bytes(cells));
  file_->write(place + cells.size_bytes(), std::as_bytes(std::span(&seal, 1)));
}

bool TileFile::try_read(std::size_t tile, std::span<double> cells) const {
  const std::size_t place = place_of(tiling_, tile);
  std::uint64_t seal = 0;
  return file_->read(place, std::as_writable_bytes(cells)) &&
         file_->read(place + cells.size_bytes(), std::as_writable_bytes(std::span(&seal, 1))) &&
         seal == digest(std::as_bytes(cells), key_ + tile);
}

void TileFile::read(std::size_t tile, std::span<double> cells) const {
  if (!try_read(tile, cells)) file_->report_damage();
}

}  // namespace treeatlas
