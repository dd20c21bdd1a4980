#include "io/stored_rows.hpp"

#include <algorithm>
#include <vector>

#include "io/binary_file.hpp"

namespace treeatlas {
namespace {

/// Gives each repeated tree the column of its first copy.
class ExpandedRows : public MatrixRows {
 public:
  ExpandedRows(const TileStore& store, std::span<const Index> row_of, std::span<const Index> col_of)
      : store_(store),
        row_of_(row_of),
        width_(store.tiling().cols().size()),
        col_of_(col_of),
        has_own_columns_(std::ranges::equal(col_of, all_indices(width_))) {}

  void copy(std::size_t first, std::span<double> out) const final {
    const std::size_t count = out.size() / col_of_.size();
    if (has_own_columns_) return copy_stored(row_of_.subspan(first, count), out);
    std::vector<double> stored(count * width_);
    copy_stored(row_of_.subspan(first, count), stored);
    for (std::size_t row = 0; row < count; ++row) {
      std::ranges::transform(col_of_, &out[row * col_of_.size()],
                             [&](Index col) { return stored[row * width_ + col]; });
    }
  }

 protected:
  virtual void copy_stored(std::span<const Index> positions, std::span<double> out) const = 0;

  const TileStore& store_;
  std::span<const Index> row_of_;
  std::size_t width_;

 private:
  std::span<const Index> col_of_;
  bool has_own_columns_;
};

class MemoryRows final : public ExpandedRows {
 public:
  using ExpandedRows::ExpandedRows;

  std::size_t load(std::size_t /*first*/) override { return row_of_.size(); }

 private:
  void copy_stored(std::span<const Index> positions, std::span<double> out) const override {
    std::vector<double> unused;
    for (std::size_t piece = 0; piece < store_.tiling().cols().pieces(); ++piece)
      store_.copy_piece(positions, piece, out, unused);
  }
};

/// One row costs as much to read as all of its piece's, so a window of rows moves once down the
/// tiles. The rows that are wanted again after it has passed are first set aside, row by row.
class DiskRows final : public ExpandedRows {
 public:
  DiskRows(const TileStore& store, std::span<const Index> row_of, std::span<const Index> col_of,
           double memory, const std::string& folder, Context context)
      : ExpandedRows(store, row_of, col_of), context_(std::move(context)) {
    constexpr double kEnoughBytes = 256e6;
    const auto row_bytes = static_cast<double>(width_ * sizeof(double));
    const Tiling::Side& rows = store.tiling().rows();
    const double enough =
        std::max(kEnoughBytes / row_bytes, static_cast<double>(rows.length(0) + 1));
    height_ = static_cast<std::size_t>(std::clamp(memory / row_bytes, 1.0, enough));
    for (std::size_t row = 0; row < row_of.size(); ++row) {
      if (in_turn_.empty() || row_of[row] > in_turn_.back()) {
        in_turn_.push_back(row_of[row]);
        first_wanted_.push_back(row);
      } else if (row_of[row] < in_turn_.back()) {
        aside_.push_back(row_of[row]);
      }
    }
    first_wanted_.push_back(row_of.size());
    if (!aside_.empty()) set_aside(folder);
  }

  std::size_t load(std::size_t first) override {
    const auto begin = std::ranges::lower_bound(first_wanted_, first) - first_wanted_.begin();
    move_window(std::span(in_turn_).subspan(begin));
    return first_wanted_[begin + window_.size()];
  }

 private:
  void set_aside(const std::string& folder) {
    std::ranges::sort(aside_);
    aside_.erase(std::ranges::unique(aside_).begin(), aside_.end());
    aside_file_ = BinaryFile::scratch(folder);
    for (std::size_t done = 0; done < aside_.size(); done += window_.size()) {
      context_.progress("repeated trees", done, aside_.size());
      move_window(std::span(aside_).subspan(done));
      aside_file_->write(done * width_ * sizeof(double), std::as_bytes(std::span(cells_)));
    }
  }

  /// To the first of these increasing positions, ending with a whole piece if it can.
  void move_window(std::span<const Index> positions) {
    std::size_t count = std::min(height_, positions.size());
    if (count < positions.size()) {
      const Tiling::Side& rows = store_.tiling().rows();
      const std::size_t cut = rows.start(rows.piece_at(positions[count]));
      if (positions.front() < cut)
        count = std::ranges::lower_bound(positions, cut) - positions.begin();
    }
    window_ = positions.first(count);
    cells_.reserve(std::min(height_, store_.tiling().rows().size()) * width_);
    cells_.resize(count * width_);
    parallel_for(context_, store_.tiling().cols().pieces(), [&](std::size_t piece) {
      std::vector<double> spare;
      store_.copy_piece(window_, piece, cells_, spare);
    });
  }

  void copy_stored(std::span<const Index> positions, std::span<double> out) const override {
    for (std::size_t row = 0; row < positions.size(); ++row) {
      const std::span<double> to = out.subspan(row * width_, width_);
      const auto held = std::ranges::lower_bound(window_, positions[row]);
      if (held != window_.end() && *held == positions[row]) {
        std::copy_n(&cells_[(held - window_.begin()) * width_], width_, to.begin());
        continue;
      }
      const std::size_t place = std::ranges::lower_bound(aside_, positions[row]) - aside_.begin();
      if (!aside_file_->read(place * to.size_bytes(), std::as_writable_bytes(to)))
        aside_file_->report_damage();
    }
  }

  Context context_;
  std::size_t height_ = 1;
  /// The stored rows that are wanted in increasing order, and the row that first wants each.
  std::vector<Index> in_turn_;
  std::vector<std::size_t> first_wanted_;
  std::vector<Index> aside_;
  std::unique_ptr<BinaryFile> aside_file_;
  std::span<const Index> window_;
  std::vector<double> cells_;
};

}  // namespace

std::unique_ptr<MatrixRows> rows_from_memory(const TileStore& store, std::span<const Index> row_of,
                                             std::span<const Index> col_of) {
  return std::make_unique<MemoryRows>(store, row_of, col_of);
}

std::unique_ptr<MatrixRows> rows_from_disk(const TileStore& store, std::span<const Index> row_of,
                                           std::span<const Index> col_of, double memory,
                                           const std::string& folder, const Context& context) {
  return std::make_unique<DiskRows>(store, row_of, col_of, memory, folder, context);
}

}  // namespace treeatlas
