#include "io/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "io/codec.hpp"
#include "treeatlas/base/error.hpp"

namespace treeatlas {

namespace fs = std::filesystem;

namespace {

bool is_named(int descriptor, const std::string& path) {
  struct stat open_file{};
  struct stat named{};
  return fstat(descriptor, &open_file) == 0 && lstat(path.c_str(), &named) == 0 &&
         open_file.st_dev == named.st_dev && open_file.st_ino == named.st_ino;
}

/// A file system that has no locks grants them all. `commit` then finds any clash.
bool try_lock(int descriptor) {
  return flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

/// Creates and locks a file, in place of one that a killed run has left. Returns -1 on failure,
/// with `errno` at `EEXIST` if a live run has it.
int claim(const std::string& path) {
  if (const int old = open(path.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
      old >= 0) {
    if (try_lock(old) && is_named(old, path)) unlink(path.c_str());
    ::close(old);
  }
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0 || (try_lock(descriptor) && is_named(descriptor, path))) return descriptor;
  ::close(descriptor);
  errno = EEXIST;
  return -1;
}

std::string clash(const std::string& temporary) {
  return fmt::format(
      "another run is writing this file, as {}; wait for it, or write to another name", temporary);
}

}  // namespace

OutputFile::OutputFile(const std::string& path) : path_(path == "-" ? "standard output" : path) {
  if (const Compression* const compression = compression_of_name(path))
    encoder_ = compression->encoder();
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (path == "-" || path == "/dev/stdout") {
    file_ = fdopen(dup(STDOUT_FILENO), "wb");
  } else if (fs::exists(status) && !fs::is_regular_file(status)) {
    file_ = std::fopen(path.c_str(), "wb");
  } else {
    // Renaming must replace the file that a link points to, and not the link.
    if (fs::exists(status)) path_ = fs::canonical(path).string();
    temporary_ = path_ + ".treeatlas.partial";
    held_ = claim(temporary_);
    if (held_ < 0 && errno == EEXIST) throw InputError({path}, clash(temporary_));
    if (held_ >= 0) file_ = fdopen(fcntl(held_, F_DUPFD_CLOEXEC, 0), "wb");
    // The next run must be able to open it, if this one is killed.
    if (file_ != nullptr && fs::exists(status))
      fs::permissions(temporary_, status.permissions() | fs::perms::owner_write, ignored);
  }
  if (file_ == nullptr) {
    throw InputError({path}, fmt::format("cannot be written ({}); choose another place",
                                         std::generic_category().message(errno)));
  }
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
  if (held_ < 0) return;
  if (!temporary_.empty() && is_named(held_, temporary_)) unlink(temporary_.c_str());
  ::close(held_);
}

void OutputFile::put(std::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) {
    throw std::system_error(errno, std::generic_category(), "writing " + path_);
  }
}

bool OutputFile::encode(std::string_view& text) {
  std::array<char, std::size_t{1} << 14U> block;
  std::span<char> room(block);
  const bool goes_on = encoder_->step(text, room);
  put({block.data(), room.data()});
  return goes_on;
}

void OutputFile::write(std::string_view text) {
  if (!encoder_) return put(text);
  while (!text.empty()) encode(text);
}

void OutputFile::close() {
  if (file_ == nullptr) return;
  for (std::string_view end = ""; encoder_;) {
    if (!encode(end)) encoder_.reset();
  }
  if (std::fclose(std::exchange(file_, nullptr)) != 0) {
    throw std::system_error(errno, std::generic_category(), "writing " + path_);
  }
}

void OutputFile::sync() {
  close();
  if (held_ >= 0 && fsync(held_) != 0 && errno != EINVAL)
    throw std::system_error(errno, std::generic_category(), "writing " + path_);
}

void OutputFile::commit() {
  close();
  if (temporary_.empty()) return;
  if (!is_named(held_, temporary_)) {
    throw std::runtime_error(
        at({path_}, fmt::format("not written, since {} was removed or replaced meanwhile; is "
                                "another run writing it?",
                                temporary_)));
  }
  std::error_code ignored;
  if (const fs::file_status old = fs::status(path_, ignored); fs::exists(old))
    fs::permissions(temporary_, old.permissions(), ignored);
  fs::rename(temporary_, path_);
  temporary_.clear();
}

}  // namespace treeatlas
