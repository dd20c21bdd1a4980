#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "treeatlas/base/text.hpp"

namespace treeatlas {

class Codec;

/// A file that appears whole or not at all: it is written under another name and renamed by
/// `commit`. "-" is standard output, and a name that ends in ".gz", ".bz2", ".xz" or ".zst" is
/// compressed to match. Devices and pipes are written directly.
class OutputFile {
 public:
  /// Throws `InputError` if the file cannot be created, or another run is writing it.
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// These throw `std::system_error`, as on a full disk.
  void write(std::string_view text);
  /// Ends the writing, so that a group of files can all be whole before any is committed.
  void close();
  /// Closes it, and waits until it is on the disk.
  void sync();
  void commit();

  const std::string& path() const { return path_; }
  /// What is to be removed if the program dies; empty when writing directly, and once committed.
  const std::string& temporary_path() const { return temporary_; }
  TextSink sink() {
    return [this](std::string_view text) { write(text); };
  }

 private:
  void put(std::string_view bytes);
  /// Compresses some of `text`, or if that is empty some of what is pending. False at the end.
  bool encode(std::string_view& text);

  std::string path_;
  std::string temporary_;
  /// The temporary file, locked until it is renamed.
  int held_ = -1;
  std::FILE* file_ = nullptr;
  std::unique_ptr<Codec> encoder_;
};

}  // namespace treeatlas
