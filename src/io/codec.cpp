#include "io/codec.hpp"

#include <algorithm>
#include <boost/iostreams/filter/bzip2.hpp>
#include <boost/iostreams/filter/lzma.hpp>
#include <boost/iostreams/filter/zlib.hpp>
#include <boost/iostreams/filter/zstd.hpp>

#include "io/compression.hpp"
#include "io/limits.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

namespace bio = boost::iostreams;
using namespace std::string_view_literals;

/// Boost's filters are driven directly, since its streams cannot say how much of a pipe they have
/// taken, which the limit on expansion needs.
template <typename Filter>
class FilterCodec : public Codec {
 public:
  explicit FilterCodec(const auto&... settings) : filter_(settings...) {}

  bool step(std::string_view& in, std::span<char>& out) override {
    // zlib and bzip2 count bytes in 32 bits.
    constexpr std::size_t kMostBytes = std::size_t{1} << 30U;
    const char* from = in.data();
    char* to = out.data();
    const bool goes_on = filter_.filter().filter(from, from + std::min(in.size(), kMostBytes), to,
                                                 to + std::min(out.size(), kMostBytes), in.empty());
    in.remove_prefix(static_cast<std::size_t>(from - in.data()));
    out = out.subspan(static_cast<std::size_t>(to - out.data()));
    if (!goes_on) {
      check_end();
      filter_.filter().close();
    }
    return goes_on;
  }

 private:
  virtual void check_end() {}

  Filter filter_;
};

/// Boost takes the end of the input for the end of a zstd frame, and so would read half of a file
/// that is cut short. Only a decoder that is between frames can read another, so it is given one.
class ZstdDecoder : public FilterCodec<bio::zstd_decompressor> {
  void check_end() override {
    constexpr std::size_t kLetters = 64;
    // The letter x, so many times (RFC 8878, section 3.1.1).
    std::string_view frame = "\x28\xB5\x2F\xFD\x20\x40\x03\x02\x00x"sv;
    std::string text(kLetters, '\0');
    std::span<char> room(text);
    step(frame, room);
    if (text != std::string(kLetters, 'x')) throw std::ios_base::failure("unfinished zstd frame");
  }
};

template <typename Filter>
std::unique_ptr<Codec> make_codec() {
  return std::make_unique<FilterCodec<Filter>>();
}

/// With 16 added to the bits of its window, zlib reads and writes gzip's header and checksum.
template <typename Filter>
std::unique_ptr<Codec> make_gzip_codec() {
  bio::zlib_params settings;
  settings.window_bits += 16;
  return std::make_unique<FilterCodec<Filter>>(settings);
}

std::unique_ptr<Codec> make_zstd_decoder() { return std::make_unique<ZstdDecoder>(); }

constexpr Compression kGzip{"gzip", ".gz", kMostGzipExpansion,
                            make_gzip_codec<bio::zlib_decompressor>,
                            make_gzip_codec<bio::zlib_compressor>};
constexpr Compression kBzip2{"bzip2", ".bz2", kMostExpansion, make_codec<bio::bzip2_decompressor>,
                             make_codec<bio::bzip2_compressor>};
constexpr Compression kXz{"xz", ".xz", kMostExpansion, make_codec<bio::lzma_decompressor>,
                          make_codec<bio::lzma_compressor>};
constexpr Compression kZstd{"zstd", ".zst", kMostExpansion, make_zstd_decoder,
                            make_codec<bio::zstd_compressor>};

}  // namespace

const Compression* compression_of_content(std::string_view start) {
  if (start.starts_with("\x1F\x8B")) return &kGzip;
  if (start.starts_with("\xFD\x37zXZ")) return &kXz;
  // pzstd starts with a frame that holds no data.
  if (start.starts_with("\x28\xB5\x2F\xFD") || start.starts_with("P*M\x18")) return &kZstd;
  // Text may start with "BZh" too. In bzip2 a digit follows, and then a block or the stream's end.
  if (!start.starts_with("BZh") || start.size() < kCompressionMarkBytes) return nullptr;
  return start.substr(4, 2) == "1A" || start.substr(4, 2) == "\x17r" ? &kBzip2 : nullptr;
}

const Compression* compression_of_name(std::string_view path) {
  for (const Compression* const each : {&kGzip, &kBzip2, &kXz, &kZstd}) {
    if (lower_case(path).ends_with(each->ending)) return each;
  }
  return nullptr;
}

std::string without_compression_ending(std::string_view path) {
  if (const Compression* const found = compression_of_name(path))
    path.remove_suffix(found->ending.size());
  return std::string(path);
}

}  // namespace treeatlas
