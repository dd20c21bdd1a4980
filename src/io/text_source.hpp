#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/byte_source.hpp"
#include "treeatlas/base/context.hpp"
#include "treeatlas/base/error.hpp"

namespace treeatlas {

/// A window that slides over a text, so that memory does not grow with the file.
class TextSource {
 public:
  enum class Content : std::uint8_t { kText, kTextOrNpy };

  /// Opens a file, compressed or not, or a text that the `context` holds; "-" is standard input.
  TextSource(const std::string& path, const Context& context, Content content = Content::kText);
  /// A text in memory.
  TextSource(std::string name, std::string_view text, const Context& context);

  const std::string& name() const { return name_; }
  bool is_npy() const { return content_ == Content::kTextOrNpy; }
  /// The text that is read but not yet consumed. A NUL follows it, and none is inside.
  std::string_view window() const { return std::string_view(buffer_).substr(consumed_); }
  void consume(std::size_t bytes) { consumed_ += bytes; }
  /// Whether the window reaches the end of the text.
  bool exhausted() const { return !bytes_; }
  /// How much of the file has been read, in bytes before any decompression.
  std::size_t stored_bytes() const { return stored_bytes_; }
  /// Reads more into the window, which invalidates views of it. `line` is where the window
  /// starts, for the error when it outgrows the limit.
  void extend(std::size_t line);

 private:
  void read_block(std::size_t bytes);
  void append_block(std::size_t bytes);
  void check_text(std::size_t from);

  std::string name_;
  const Context* context_;
  /// Becomes `kText` once the start shows that it is.
  Content content_ = Content::kText;
  std::optional<ByteSource> bytes_;
  const Compression* compression_ = nullptr;
  std::size_t file_bytes_ = 0;
  std::size_t stored_bytes_ = 0;
  std::size_t bytes_read_ = 0;
  std::string buffer_;
  std::size_t consumed_ = 0;
};

}  // namespace treeatlas
