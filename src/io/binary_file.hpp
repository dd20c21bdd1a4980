#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

namespace treeatlas {

/// $TMPDIR, or else /tmp.
std::string temporary_folder();

/// A file that threads read and write at given offsets. Failures throw `std::system_error`.
class BinaryFile {
 public:
  /// It has no name, so it vanishes however the program ends. An empty `folder` is the temporary
  /// one.
  static std::unique_ptr<BinaryFile> scratch(const std::string& folder);
  /// A new file in place of any of that name.
  static std::unique_ptr<BinaryFile> create(const std::string& path);
  /// Null if there is none.
  static std::unique_ptr<BinaryFile> open_existing(const std::string& path);

  /// Takes over an open `descriptor`, or reports `errno` for a negative one.
  BinaryFile(int descriptor, std::string name);
  BinaryFile(const BinaryFile&) = delete;
  BinaryFile& operator=(const BinaryFile&) = delete;
  ~BinaryFile();

  const std::string& name() const { return name_; }
  /// False if the file ends first.
  [[nodiscard]] bool read(std::size_t offset, std::span<std::byte> bytes) const;
  void write(std::size_t offset, std::span<const std::byte> bytes) const;
  /// Maps bytes that are written for reading, from an `offset` at the start of a page. The caller
  /// ends that with `munmap`, and may do so after the file is closed.
  const std::byte* map(std::size_t offset, std::size_t bytes) const;
  /// For what was written and cannot be read back.
  [[noreturn]] void report_damage() const;

 private:
  [[noreturn]] void fail(const char* doing) const;

  int descriptor_;
  std::string name_;
};

}  // namespace treeatlas
