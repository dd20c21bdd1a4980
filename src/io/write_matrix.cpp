#include "io/write_matrix.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <set>
#include <vector>

#include "io/write_table.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// Numbers the threads' blocks, and lets each go out after the one before.
class Turns {
 public:
  /// Calls `make(turn)` and then, in turn, `send(turn)`. Once any has thrown, the rest give up.
  void take(const std::function<void(std::size_t)>& make,
            const std::function<void(std::size_t)>& send) {
    std::unique_lock lock(mutex_);
    if (has_failed_) return;
    const std::size_t turn = taken_++;
    lock.unlock();
    try {
      make(turn);
      lock.lock();
      changed_.wait(lock, [&] { return has_failed_ || sent_ == turn; });
      if (has_failed_) return;
      lock.unlock();
      send(turn);
    } catch (...) {
      announce([&] { has_failed_ = true; });
      throw;
    }
    announce([&] { ++sent_; });
  }

 private:
  void announce(const std::function<void()>& change) {
    const std::scoped_lock lock(mutex_);
    change();
    changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::size_t taken_ = 0;
  std::size_t sent_ = 0;
  bool has_failed_ = false;
};

class HeldRows final : public MatrixRows {
 public:
  explicit HeldRows(const Matrix& matrix) : matrix_(matrix) {}

  std::size_t load(std::size_t /*first*/) override { return matrix_.rows(); }
  void copy(std::size_t first, std::span<double> out) const override {
    std::copy_n(matrix_.row(first).data(), out.size(), out.begin());
  }

 private:
  const Matrix& matrix_;
};

constexpr std::size_t kPhylipNameBytes = 10;

bool is_phylip(MatrixFormat format) {
  return format == MatrixFormat::kPhylip || format == MatrixFormat::kRelaxedPhylip;
}

/// The row's number keeps it distinct, and the end of a name is what tells trees apart.
std::string numbered_phylip_name(std::size_t row, std::string_view name) {
  const std::string number = fmt::format("{}_", row + 1);
  name.remove_prefix(name.size() - std::min(name.size(), kPhylipNameBytes - number.size()));
  // The rest of a character that was cut in two goes too.
  while (!name.empty() && (static_cast<unsigned char>(name.front()) & 0xC0U) == 0x80U)
    name.remove_prefix(1);
  return number + std::string(name);
}

std::vector<std::string> phylip_names(std::span<const std::string> whole, bool is_strict,
                                      const Context& context) {
  const std::string_view forbidden = is_strict ? "():;,[]" : "";
  std::vector<std::string> names(whole.begin(), whole.end());
  for (std::string& name : names) {
    std::ranges::replace_if(
        name, [&](char c) { return is_space(c) || forbidden.find(c) != std::string_view::npos; },
        '_');
  }
  const auto is_long = [](const std::string& name) { return name.size() > kPhylipNameBytes; };
  if (is_strict && (std::ranges::any_of(names, is_long) ||
                    std::set<std::string_view>(names.begin(), names.end()).size() < names.size())) {
    for (std::size_t row = 0; row < names.size(); ++row)
      names[row] = numbered_phylip_name(row, names[row]);
    context.notice(
        fmt::format("PHYLIP needs distinct names of ten characters, so each is its row's number "
                    "and its end, as {} for {}; --format relaxed-phylip keeps them whole",
                    names.back(), excerpt(whole.back())));
  }
  for (std::string& name : names) name.resize(std::max(name.size(), kPhylipNameBytes), ' ');
  return names;
}

std::string npy_header(std::size_t rows, std::size_t cols) {
  constexpr std::size_t kAlignment = 64;
  constexpr std::size_t kPrefixBytes = 10;
  std::string fields =
      fmt::format("{{'descr': '{}f8', 'fortran_order': False, 'shape': ({}, {}), }}",
                  std::endian::native == std::endian::little ? '<' : '>', rows, cols);
  fields.append(kAlignment - 1 - (kPrefixBytes + fields.size()) % kAlignment, ' ') += '\n';
  return std::string("\x93NUMPY\x01") + '\0' + static_cast<char>(fields.size()) + '\0' + fields;
}

class MatrixWriter {
 public:
  MatrixWriter(const MatrixNames& names, MatrixFormat format, const Context& context)
      : format_(format), symmetric_(names.is_symmetric) {
    if (is_phylip(format)) {
      rows_ = cols_ = phylip_names(names.rows, format == MatrixFormat::kPhylip, context);
      return;
    }
    for (const std::string& name : names.rows) rows_.push_back(tsv_cell(name));
    for (const std::string& name : names.cols) cols_.push_back(tsv_cell(name));
  }

  /// Each thread formats a block of rows and writes it in its turn, while the others format theirs.
  void write(MatrixRows& source, const TextSink& out, const Context& context) const {
    const std::size_t height = block_height(context);
    std::vector<Block> blocks(context.concurrency());
    out(header());
    for (std::size_t first = 0, end = 0; first < rows_.size(); first = end) {
      end = source.load(first);
      const auto make = [&](std::size_t turn) {
        const std::size_t top = first + turn * height;
        Block& block = blocks[turn % blocks.size()];
        block.values.resize(std::min(height, end - top) * cols_.size());
        source.copy(top, block.values);
        format_block(top, block);
      };
      const auto send = [&](std::size_t turn) { out(blocks[turn % blocks.size()].text); };
      Context counting = context;
      counting.on_progress = [&](std::string_view task, std::size_t done, std::size_t) {
        context.progress(task, std::min(end, first + done * height), rows_.size());
      };
      Turns turns;
      parallel_for(
          counting, (end - first + height - 1) / height,
          [&](std::size_t) { turns.take(make, send); }, "writing");
    }
    if (format_ == MatrixFormat::kJson) out("\n]");
  }

 private:
  struct Block {
    std::vector<double> values;
    std::vector<char> buffer;
    std::string_view text;
  };

  /// Eight rows use all of a cache line when they are read down a tile's columns.
  std::size_t block_height(const Context& context) const {
    constexpr std::size_t kCellsPerBlock = 1U << 15U;
    constexpr std::size_t kFewestRows = 8;
    constexpr std::size_t kShareOfBudget = 8;
    const std::size_t height = std::max(kFewestRows, kCellsPerBlock / cols_.size());
    const std::size_t row_bytes =
        2 * cols_.size() * sizeof(double) + (format_ == MatrixFormat::kNpy ? 0 : most_bytes(0));
    const double most = context.memory_budget() /
                        static_cast<double>(kShareOfBudget * context.concurrency() * row_bytes);
    return static_cast<std::size_t>(std::clamp(most, 1.0, static_cast<double>(height)));
  }

  std::string header() const {
    switch (format_) {
      case MatrixFormat::kSquare:
        return fmt::format("tree\t{}\n", fmt::join(cols_, "\t"));
      case MatrixFormat::kLong:
        return "tree1\ttree2\tdistance\n";
      case MatrixFormat::kPhylip:
      case MatrixFormat::kRelaxedPhylip:
        return fmt::format("{}\n", rows_.size());
      case MatrixFormat::kNpy:
        return npy_header(rows_.size(), cols_.size());
      case MatrixFormat::kJson:
        break;
    }
    return "[";
  }

  void format_block(std::size_t first_row, Block& block) const {
    if (format_ == MatrixFormat::kNpy) {
      const auto bytes = std::as_bytes(std::span(block.values));
      block.text = {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
      return;
    }
    std::size_t used = 0;
    for (std::size_t i = 0; i * cols_.size() < block.values.size(); ++i) {
      const auto values = std::span(block.values).subspan(i * cols_.size(), cols_.size());
      block.buffer.resize(std::max(block.buffer.size(), used + most_bytes(first_row + i)));
      const char* const end = format_row(first_row + i, values, block.buffer.data() + used);
      used = static_cast<std::size_t>(end - block.buffer.data());
    }
    block.text = {block.buffer.data(), used};
  }

  std::size_t most_bytes(std::size_t row) const {
    std::size_t bytes = rows_[row].size() + (cols_.size() + 1) * kNumberWidth;
    if (format_ == MatrixFormat::kLong) {
      for (const std::string& col : cols_) bytes += rows_[row].size() + col.size();
    }
    return bytes;
  }

  char* format_row(std::size_t row, std::span<const double> values, char* out) const {
    const auto put = [&](std::string_view text) { out = std::ranges::copy(text, out).out; };
    if (format_ == MatrixFormat::kLong) {
      for (std::size_t col = symmetric_ ? row + 1 : 0; col < values.size(); ++col) {
        for (const std::string* name : {&rows_[row], &cols_[col]}) {
          put(*name);
          *out++ = '\t';
        }
        out = write_number(out, values[col]);
        *out++ = '\n';
      }
    } else if (format_ == MatrixFormat::kJson) {
      put(row == 0 ? "\n" : ",\n");
      for (std::size_t col = 0; col < values.size(); ++col) {
        *out++ = col == 0 ? '[' : ',';
        out =
            std::isnan(values[col]) ? std::copy_n("null", 4, out) : write_number(out, values[col]);
      }
      *out++ = ']';
    } else {
      const char separator = is_phylip(format_) ? ' ' : '\t';
      put(rows_[row]);
      for (const double value : values) {
        *out++ = separator;
        out = write_number(out, value);
      }
      *out++ = '\n';
    }
    return out;
  }

  MatrixFormat format_;
  bool symmetric_;
  std::vector<std::string> rows_;
  std::vector<std::string> cols_;
};

}  // namespace

void write_matrix(MatrixRows& distances, const MatrixNames& names, MatrixFormat format,
                  const TextSink& out, const Context& context) {
  assert(names.is_symmetric || !is_phylip(format));
  MatrixWriter(names, format, context).write(distances, out, context);
}

void write_matrix(const Matrix& distances, std::span<const std::string> row_names,
                  std::span<const std::string> col_names, MatrixFormat format, const TextSink& out,
                  const Context& context) {
  HeldRows rows(distances);
  write_matrix(rows, {row_names, col_names}, format, out, context);
}

}  // namespace treeatlas
