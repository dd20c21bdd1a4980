#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <utility>

#include "io/matrix_formats.hpp"
#include "treeatlas/base/matrix.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

InputError cut_short(const TextSource& source) {
  return {{source.name()}, "the npy file is cut short; write it again"};
}

InputError not_numbers(const TextSource& source) {
  return {{source.name()},
          "this npy array is not a matrix or vector of plain numbers; save it with "
          "numpy.save(file, matrix.astype(float))"};
}

std::string_view take_bytes(TextSource& source, std::size_t bytes) {
  while (source.window().size() < bytes && !source.exhausted()) source.extend(0);
  if (source.window().size() < bytes) throw cut_short(source);
  const std::string_view taken = source.window().substr(0, bytes);
  source.consume(bytes);
  return taken;
}

/// What lies between `open` and `close` after the `key` of the header.
std::string_view field(std::string_view header, std::string_view key, char open, char close) {
  const std::size_t begin = header.find(open, header.find(':', header.find(key)));
  const std::size_t end = header.find(close, begin + 1);
  return begin == header.npos || end == header.npos ? ""
                                                    : header.substr(begin + 1, end - begin - 1);
}

template <typename T>
void read_values(TextSource& source, std::size_t count, std::vector<double>& values) {
  constexpr std::size_t kBatch = 1U << 16U;
  while (values.size() < count) {
    const std::size_t batch = std::min(kBatch, count - values.size());
    const char* bytes = take_bytes(source, batch * sizeof(T)).data();
    // Only now, since a header may promise what is not there.
    values.reserve(count);
    if (values.empty()) prefer_huge_pages(values.data(), count * sizeof(double));
    values.resize(values.size() + batch);
    for (double& value : std::span(values).last(batch)) {
      T stored;
      std::memcpy(&stored, std::exchange(bytes, bytes + sizeof(T)), sizeof(T));
      value = static_cast<double>(stored);
    }
  }
}

}  // namespace

NamedMatrix read_npy(TextSource& source) {
  const bool has_long_header = take_bytes(source, 8)[6] > 1;
  std::size_t header_bytes = 0;
  unsigned shift = 0;
  for (const char byte : take_bytes(source, has_long_header ? 4 : 2))
    header_bytes |= std::size_t{static_cast<unsigned char>(byte)}
                    << std::exchange(shift, shift + 8);
  if (header_bytes > UINT16_MAX) throw not_numbers(source);
  const std::string header(take_bytes(source, header_bytes));
  std::vector<double> shape;
  for (const std::string_view side : split(field(header, "shape", '(', ')'), ",")) {
    if (is_whole_number(trim(side))) shape.push_back(parse_number(trim(side)).value_or(0));
  }
  const std::string_view type = field(header, "descr", '\'', '\'');
  using Reader = std::pair<std::string_view, decltype(&read_values<double>)>;
  constexpr std::array<Reader, 10> kReaders{{{"f8", read_values<double>},
                                             {"f4", read_values<float>},
                                             {"i8", read_values<std::int64_t>},
                                             {"i4", read_values<std::int32_t>},
                                             {"u8", read_values<std::uint64_t>},
                                             {"u4", read_values<std::uint32_t>},
                                             {"i2", read_values<std::int16_t>},
                                             {"u2", read_values<std::uint16_t>},
                                             {"i1", read_values<std::int8_t>},
                                             {"u1", read_values<std::uint8_t>}}};
  const bool is_native = type.starts_with('|') ||
                         type.starts_with(std::endian::native == std::endian::little ? '<' : '>');
  const auto* const reader =
      std::ranges::find(kReaders, is_native ? type.substr(1) : "", &Reader::first);
  if (reader == kReaders.end() || shape.empty() || shape.size() > 2 ||
      std::ranges::min(shape) == 0) {
    throw not_numbers(source);
  }
  const double cells = shape.size() == 1 ? shape[0] : shape[0] * shape[1];
  require_memory(cells * sizeof(double), "the matrix in " + source.name(), "give a smaller one");
  std::vector<double> values;
  reader->second(source, static_cast<std::size_t>(cells), values);
  if (shape.size() == 1) return {.distances = from_condensed(values, source.name())};
  return {.distances = Matrix(static_cast<std::size_t>(shape[0]),
                              static_cast<std::size_t>(shape[1]), std::move(values))};
}

}  // namespace treeatlas
