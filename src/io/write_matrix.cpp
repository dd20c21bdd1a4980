#include "treeatlas/io/write_matrix.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>
#include <functional>
#include <vector>

#include "treeatlas/base/text.hpp"
#include "treeatlas/io/write_table.hpp"

namespace treeatlas {
namespace {

/// Fills a buffer with whole rows, from the given one on.
using RowSource = std::function<void(std::size_t first_row, std::span<double> out)>;

std::string phylip_name(std::string name) {
  std::ranges::replace_if(name, is_space, '_');
  return fmt::format("{:<10}", name);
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
  MatrixWriter(std::span<const std::string> row_names, std::span<const std::string> col_names,
               bool symmetric, MatrixFormat format)
      : format_(format), symmetric_(symmetric) {
    const auto spell = [&](const std::string& name) {
      return format == MatrixFormat::kPhylip ? phylip_name(name) : tsv_cell(name);
    };
    std::ranges::transform(row_names, std::back_inserter(rows_), spell);
    std::ranges::transform(col_names, std::back_inserter(cols_), spell);
  }

  /// Blocks of rows are formatted in parallel and written in order.
  void write(const RowSource& source, const TextSink& out, const Context& context) const {
    constexpr std::size_t kCellsPerBlock = 1U << 15U;
    constexpr std::size_t kFewestRows = 8;
    const std::size_t height = std::max(kFewestRows, kCellsPerBlock / cols_.size());
    std::vector<Block> blocks(2 * std::size_t{context.concurrency()});
    out(header());
    for (std::size_t first = 0; first < rows_.size(); first += height * blocks.size()) {
      context.progress("writing", first, rows_.size());
      const std::size_t count = std::min(height * blocks.size(), rows_.size() - first);
      parallel_blocks(context, count, height, [&](std::size_t begin, std::size_t end) {
        Block& block = blocks[begin / height];
        block.values.resize((end - begin) * cols_.size());
        source(first + begin, block.values);
        format_block(first + begin, block);
      });
      for (std::size_t i = 0; i * height < count; ++i) out(blocks[i].text);
    }
    context.progress("writing", rows_.size(), rows_.size());
    if (format_ == MatrixFormat::kJson) out("\n]");
  }

 private:
  struct Block {
    std::vector<double> values;
    std::vector<char> buffer;
    std::string_view text;
  };

  std::string header() const {
    switch (format_) {
      case MatrixFormat::kSquare:
        return fmt::format("tree\t{}\n", fmt::join(cols_, "\t"));
      case MatrixFormat::kLong:
        return "tree1\ttree2\tdistance\n";
      case MatrixFormat::kPhylip:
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
      const char separator = format_ == MatrixFormat::kPhylip ? ' ' : '\t';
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

void write_matrix(const Distances& distances, std::span<const std::string> names,
                  MatrixFormat format, const TextSink& out, const Context& context) {
  const std::vector<Index> points = all_indices(names.size());
  const auto source = [&](std::size_t first_row, std::span<double> values) {
    distances.fill(
        {std::span(points).subspan(first_row, values.size() / points.size()), points, values});
  };
  MatrixWriter(names, names, true, format).write(source, out, context);
}

void write_matrix(const Matrix& distances, std::span<const std::string> row_names,
                  std::span<const std::string> col_names, MatrixFormat format, const TextSink& out,
                  const Context& context) {
  assert(format != MatrixFormat::kPhylip);
  const auto source = [&](std::size_t first_row, std::span<double> values) {
    std::copy_n(distances.row(first_row).data(), values.size(), values.begin());
  };
  MatrixWriter(row_names, col_names, false, format).write(source, out, context);
}

}  // namespace treeatlas
