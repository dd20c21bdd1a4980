#include "io/tile_store.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <system_error>
#include <utility>

#include "io/stored_rows.hpp"
#include "io/tile_file.hpp"
#include "treeatlas/base/error.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {

TileStore::TileStore(const TiledPairs& pairs, StoreOptions options, Context context)
    : pairs_(pairs),
      options_(std::move(options)),
      context_(std::move(context)),
      checkpoint_(options_.output.empty() ? "" : options_.output + ".treeatlas.checkpoint"),
      is_kept_(tiling().size()) {
  const std::size_t bytes = tiling().cells() * sizeof(double);
  if (static_cast<double>(bytes) <= options_.memory) {
    require_memory(static_cast<double>(bytes), "the matrix of distances",
                   "give a smaller --memory, and it will be kept on disk");
    cells_ = std::make_unique_for_overwrite<double[]>(tiling().cells());
    prefer_huge_pages(cells_.get(), bytes);
  }
  if (can_resume()) resume();
  if (cells_) return;
  if (can_resume() && !has_resumed_) remove_checkpoint();
  require_room();
  try {
    if (!file_) start_file();
  } catch (const std::system_error&) {
    if (can_resume()) remove_checkpoint();
    throw;
  }
}

TileStore::~TileStore() {
  if (file_ && can_resume() && !has_resumed_ &&
      (cells_kept_ == 0 || seconds() < options_.checkpoint_after))
    remove_checkpoint();
}

double TileStore::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

std::string TileStore::folder() const {
  return checkpoint_.empty() ? "" : std::filesystem::absolute(checkpoint_).parent_path().string();
}

std::span<double> TileStore::in_memory(std::size_t tile) const {
  return {cells_.get() + tiling().cells_before(tile), tiling().cells_in(tile)};
}

void TileStore::resume() {
  std::unique_ptr<BinaryFile> found = BinaryFile::open_existing(checkpoint_);
  if (!found) return;
  auto file = std::make_unique<TileFile>(std::move(found), tiling(), pairs_.key());
  if (!file->has_heading()) {
    context_.notice(fmt::format(
        "{} is for other trees, options or another version; starting afresh", checkpoint_));
    return;
  }
  const auto take_up = [&](std::size_t tile) {
    std::vector<double> spare(cells_ ? 0 : tiling().cells_in(tile));
    const std::span<double> cells = cells_ ? in_memory(tile) : spare;
    if (file->try_read(tile, cells)) note_kept(tile, cells);
  };
  parallel_for(context_, tiling().size(), take_up, "resuming");
  file_ = std::move(file);
  has_resumed_ = true;
  context_.notice(fmt::format(
      "resuming from {}, which holds {} of the distances", checkpoint_,
      percent(static_cast<double>(cells_kept_) / static_cast<double>(tiling().cells()))));
}

void TileStore::require_room() const {
  constexpr double kGigabyte = 1e9;
  const std::string place = checkpoint_.empty() ? temporary_folder() : folder();
  std::error_code unknown;
  const auto room = static_cast<double>(std::filesystem::space(place, unknown).available);
  const double needed =
      static_cast<double>(TileFile::bytes_for(tiling()) - cells_kept_ * sizeof(double)) +
      (checkpoint_.empty() ? 0 : options_.output_bytes);
  if (unknown || needed <= room) return;
  throw InputError(fmt::format(
      "these distances do not fit in --memory, and need {:.1f} GB in {}, where {:.1f} GB is free; "
      "{}, or keep fewer trees with --thin",
      needed / kGigabyte, place, room / kGigabyte,
      checkpoint_.empty() ? "give -o FILE or set TMPDIR" : "write to a larger disk"));
}

void TileStore::start_file() {
  file_ = std::make_unique<TileFile>(
      can_resume() ? BinaryFile::create(checkpoint_) : BinaryFile::scratch(folder()), tiling(),
      pairs_.key());
  if (can_resume()) file_->write_heading();
}

void TileStore::note_kept(std::size_t tile, std::span<const double> cells) {
  if (options_.seeks_undefined && !has_undefined_ &&
      std::ranges::any_of(cells, [](double cell) { return std::isnan(cell); }))
    has_undefined_ = true;
  cells_kept_ += cells.size();
  is_kept_[tile] = true;
}

void TileStore::keep(std::size_t tile, std::span<const double> cells) {
  if (cells_) {
    std::ranges::copy(cells, in_memory(tile).begin());
  } else {
    file_->write(tile, cells);
  }
  note_kept(tile, cells);
  if (cells_ && can_resume()) save_if_due(tile);
}

void TileStore::save_if_due(std::size_t tile) {
  // Distances that come faster than this are as quickly worked out again as saved and read.
  constexpr double kCellsPerSecond = 5e7;
  const std::scoped_lock lock(saving_);
  if (!saving_failure_.empty()) return;
  try {
    if (file_) return file_->write(tile, in_memory(tile));
    const double taken = seconds();
    if (taken < options_.checkpoint_after ||
        static_cast<double>(cells_kept_) > kCellsPerSecond * taken)
      return;
    start_file();
    for (std::size_t earlier = 0; earlier < tiling().size(); ++earlier) {
      if (has(earlier)) file_->write(earlier, in_memory(earlier));
    }
  } catch (const std::system_error& error) {
    // The output may still fit where the two together do not.
    saving_failure_ = error.what();
    file_.reset();
    remove_checkpoint();
  }
}

bool TileStore::is_precious() const {
  constexpr double kLongRunSeconds = 60;
  return has_resumed_ || seconds() > kLongRunSeconds;
}

void TileStore::remove_checkpoint() const {
  std::error_code ignored;
  if (!checkpoint_.empty()) std::filesystem::remove(checkpoint_, ignored);
}

void TileStore::copy_piece(std::span<const Index> positions, std::size_t col_piece,
                           std::span<double> out, std::vector<double>& spare) const {
  const Tiling::Side& rows = tiling().rows();
  const Tiling::Side& cols = tiling().cols();
  const std::size_t width = cols.length(col_piece);
  for (std::size_t row = 0; row < positions.size();) {
    const std::size_t piece = rows.piece_at(positions[row]);
    const bool is_mirrored = tiling().is_triangle() && piece > col_piece;
    const std::size_t tile =
        tiling().number(is_mirrored ? col_piece : piece, is_mirrored ? piece : col_piece);
    const std::size_t height = rows.length(piece);
    if (!cells_) {
      spare.resize(height * width);
      file_->read(tile, spare);
    }
    const double* const cells = cells_ ? in_memory(tile).data() : spare.data();
    for (; row < positions.size() && positions[row] - rows.start(piece) < height; ++row) {
      const std::size_t within = positions[row] - rows.start(piece);
      double* const to = &out[row * cols.size() + cols.start(col_piece)];
      if (!is_mirrored) std::copy_n(cells + within * width, width, to);
      for (std::size_t col = 0; is_mirrored && col < width; ++col)
        to[col] = cells[col * height + within];
    }
  }
}

std::unique_ptr<MatrixRows> TileStore::rows(std::span<const Index> row_of,
                                            std::span<const Index> col_of) const {
  return cells_ ? rows_from_memory(*this, row_of, col_of)
                : rows_from_disk(*this, row_of, col_of, options_.memory / 2, folder(), context_);
}

}  // namespace treeatlas
