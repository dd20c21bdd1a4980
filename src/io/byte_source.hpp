#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

struct z_stream_s;

namespace treeatlas {

/// The bytes of a file, a pipe or a string, decompressed if they are gzipped. zlib's own `gzread`
/// cannot say how much of a pipe it has taken, which the limit on expansion needs.
class ByteSource {
 public:
  /// "-" is standard input. Messages call it `name`.
  static ByteSource open(const std::string& path, std::string name);
  /// The `bytes` must outlive this.
  ByteSource(std::string_view bytes, std::string name) : name_(std::move(name)), unread_(bytes) {}

  /// Fills `out`, unless the bytes end first, and returns how many it got.
  std::size_t read(std::span<char> out);
  /// How many bytes as stored have been used.
  std::size_t stored_bytes() const { return stored_bytes_; }

 private:
  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
    void operator()(z_stream_s* stream) const;
  };

  std::size_t read_file(std::span<char> out);
  /// Tops up `unread_` if it is nearly empty.
  void refill();
  bool is_at_gzip();
  std::size_t copy(std::span<char> out);
  std::size_t decompress(std::span<char> out);

  std::string name_;
  std::unique_ptr<std::FILE, Closer> file_;
  std::unique_ptr<z_stream_s, Closer> gzip_;
  bool has_ended_ = false;
  std::vector<char> block_;
  std::string_view unread_;
  std::size_t stored_bytes_ = 0;
};

}  // namespace treeatlas
