#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/write_matrix.hpp"
#include "space/shared_tiles.hpp"

namespace treeatlas {

class TileFile;

inline constexpr double kUsualCheckpointSeconds = 2;

struct StoreOptions {
  /// The file that the matrix is for, beside which its tiles are kept; empty for a pipe.
  std::string output;
  /// The bytes that it may hold. More go to disk.
  double memory = 0;
  /// Once the work has taken so many seconds it is saved, to be resumed. If not set, it never is.
  std::optional<double> checkpoint_after = kUsualCheckpointSeconds;
  /// The least room that the output will take.
  double output_bytes = 0;
  /// Whether `has_undefined` is wanted.
  bool seeks_undefined = false;
};

/// The tiles of one matrix, in memory or on disk, and the checkpoint from which a later run takes
/// them up. On disk the two are one file.
class TileStore final : public TileKeeper {
 public:
  /// Takes up any checkpoint for the same key. Throws `InputError` if the disk lacks room.
  TileStore(const TiledPairs& pairs, StoreOptions options, Context context = default_context());
  TileStore(const TileStore&) = delete;
  TileStore& operator=(const TileStore&) = delete;
  /// A checkpoint stays if it holds work worth resuming.
  ~TileStore() override;

  bool has(std::size_t tile) const override { return is_kept_[tile]; }
  void keep(std::size_t tile, std::span<const double> cells) override;
  bool has_undefined() const { return has_undefined_; }
  /// Why the checkpoint of a matrix in memory was given up, or nothing.
  const std::string& saving_failure() const { return saving_failure_; }

  /// Once every tile is kept: the matrix whose cell (r, c) is at the positions `row_of[r]` and
  /// `col_of[c]` of the tiling's sides.
  std::unique_ptr<MatrixRows> rows(std::span<const Index> row_of,
                                   std::span<const Index> col_of) const;
  /// Whether the work was long enough that the output should be on disk before it is given up.
  bool is_precious() const;
  void remove_checkpoint() const;

  const Tiling& tiling() const { return pairs_.tiling; }
  /// Fills the columns of one piece in the whole rows of `out`, which are those at the `positions`.
  /// `spare` is working space.
  void copy_piece(std::span<const Index> positions, std::size_t col_piece, std::span<double> out,
                  std::vector<double>& spare) const;

 private:
  bool can_resume() const { return !checkpoint_.empty() && options_.checkpoint_after; }
  double seconds() const;
  /// Where tiles go on disk; empty for the temporary folder.
  std::string folder() const;
  std::span<double> in_memory(std::size_t tile) const;
  void resume();
  void require_room() const;
  void start_file();
  void note_kept(std::size_t tile, std::span<const double> cells);
  void save_if_due(std::size_t tile);

  const TiledPairs& pairs_;
  StoreOptions options_;
  Context context_;
  std::string checkpoint_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  /// Null if the tiles are on disk.
  std::unique_ptr<double[]> cells_;
  std::unique_ptr<TileFile> file_;
  std::vector<std::atomic<bool>> is_kept_;
  std::atomic<std::size_t> cells_kept_ = 0;
  std::atomic<bool> has_undefined_ = false;
  bool has_resumed_ = false;
  /// Guards `file_` and `saving_failure_` while tiles in memory are being saved.
  std::mutex saving_;
  std::string saving_failure_;
};

}  // namespace treeatlas
