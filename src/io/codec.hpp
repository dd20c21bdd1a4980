#pragma once

// gzip, bzip2, xz and zstd, through Boost.Iostreams.

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

namespace treeatlas {

/// Compresses or decompresses a stream, piece by piece.
class Codec {
 public:
  virtual ~Codec() = default;

  /// Moves the starts of `in` and `out` past what it reads and writes. An empty `in` says that the
  /// input has ended. Returns false at the end of a member, which is what one run of a compressor
  /// writes, and is then ready for another. Throws `std::ios_base::failure` for damaged data.
  virtual bool step(std::string_view& in, std::span<char>& out) = 0;
};

struct Compression {
  std::string_view name;
  std::string_view ending;
  /// Text beyond `kFreeExpansion` bytes may be so many times its compressed size.
  std::size_t most_expansion;
  std::unique_ptr<Codec> (*decoder)();
  std::unique_ptr<Codec> (*encoder)();
};

/// So many bytes at the start of a file tell how it is compressed.
inline constexpr std::size_t kCompressionMarkBytes = 6;

/// These give null for plain bytes.
const Compression* compression_of_content(std::string_view start);
const Compression* compression_of_name(std::string_view path);

}  // namespace treeatlas
