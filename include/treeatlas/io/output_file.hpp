#pragma once

#include <functional>
#include <string>
#include <string_view>

struct gzFile_s;

namespace treeatlas {

/// Takes the next piece of a text.
using TextSink = std::function<void(std::string_view)>;

/// A file that appears whole or not at all: it is written under another name and renamed by
/// `commit`. "-" is standard output, and a name that ends in ".gz" is gzipped. Devices and pipes
/// are written directly.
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
  std::string path_;
  std::string temporary_;
  /// The temporary file, locked until it is renamed.
  int held_ = -1;
  gzFile_s* file_ = nullptr;
};

}  // namespace treeatlas
