#include "io/binary_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <utility>

namespace treeatlas {

std::string temporary_folder() {
  const char* const named = std::getenv("TMPDIR");
  return named != nullptr && *named != '\0' ? named : "/tmp";
}

std::unique_ptr<BinaryFile> BinaryFile::scratch(const std::string& folder) {
  const std::string place = folder.empty() ? temporary_folder() : folder;
  std::string name = fmt::format("a temporary file in {} (make room there{})", place,
                                 folder.empty() ? ", or set TMPDIR to another folder" : "");
  std::string path = place + "/treeatlas-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor >= 0) unlink(path.c_str());
  return std::make_unique<BinaryFile>(descriptor, std::move(name));
}

std::unique_ptr<BinaryFile> BinaryFile::create(const std::string& path) {
  unlink(path.c_str());
  return std::make_unique<BinaryFile>(
      open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666), path);
}

std::unique_ptr<BinaryFile> BinaryFile::open_existing(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC);
  if (descriptor < 0 && (errno == ENOENT || errno == ENAMETOOLONG)) return nullptr;
  return std::make_unique<BinaryFile>(descriptor, path);
}

BinaryFile::BinaryFile(int descriptor, std::string name)
    : descriptor_(descriptor), name_(std::move(name)) {
  if (descriptor < 0) fail("opening");
}

BinaryFile::~BinaryFile() { close(descriptor_); }

bool BinaryFile::read(std::size_t offset, std::span<std::byte> bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count =
        pread(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    if (count == 0) return false;
    if (count < 0 && errno != EINTR) fail("reading");
    if (count > 0) done += static_cast<std::size_t>(count);
  }
  return true;
}

void BinaryFile::write(std::size_t offset, std::span<const std::byte> bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count =
        pwrite(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    if (count < 0 && errno != EINTR) fail("writing");
    if (count > 0) done += static_cast<std::size_t>(count);
  }
}

const std::byte* BinaryFile::map(std::size_t offset, std::size_t bytes) const {
  const void* const start =
      mmap(nullptr, bytes, PROT_READ, MAP_SHARED, descriptor_, static_cast<off_t>(offset));
  if (start == MAP_FAILED) fail("mapping");
  return static_cast<const std::byte*>(start);
}

void BinaryFile::report_damage() const {
  errno = EIO;
  fail("reading");
}

void BinaryFile::fail(const char* doing) const {
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(), fmt::format("{} {}", doing, name_));
}

}  // namespace treeatlas
