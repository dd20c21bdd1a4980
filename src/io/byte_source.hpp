#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/codec.hpp"

namespace treeatlas {

/// The bytes of a file, a pipe or a string, decompressed if they are compressed.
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
  /// Known from the first `read`; null for plain bytes.
  const Compression* compression() const { return compression_; }

 private:
  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::size_t read_file(std::span<char> out);
  /// Reads the next block into `unread_` if that is empty.
  void refill();
  /// Skips the padding after a member, and says whether anything follows.
  bool has_another_member();
  std::size_t copy(std::span<char> out);
  std::size_t decompress(std::span<char> out);

  std::string name_;
  std::unique_ptr<std::FILE, Closer> file_;
  const Compression* compression_ = nullptr;
  std::unique_ptr<Codec> decoder_;
  bool has_ended_ = false;
  std::vector<char> block_;
  std::string_view unread_;
  std::size_t stored_bytes_ = 0;
};

}  // namespace treeatlas
