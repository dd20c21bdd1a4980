#include "treeatlas/io/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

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
  // zlib's mode T writes plain bytes.
  const std::string mode = path.ends_with(".gz") ? "wb" : "wbT";
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (path == "-" || path == "/dev/stdout") {
    file_ = gzdopen(dup(STDOUT_FILENO), mode.c_str());
  } else if (fs::exists(status) && !fs::is_regular_file(status)) {
    file_ = gzopen(path.c_str(), mode.c_str());
  } else {
    // Renaming must replace the file that a link points to, and not the link.
    if (fs::exists(status)) path_ = fs::canonical(path).string();
    temporary_ = path_ + ".treeatlas.partial";
    held_ = claim(temporary_);
    if (held_ < 0 && errno == EEXIST) throw InputError({path}, clash(temporary_));
    if (held_ >= 0) file_ = gzdopen(fcntl(held_, F_DUPFD_CLOEXEC, 0), mode.c_str());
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
  if (file_ != nullptr) gzclose(file_);
  if (held_ < 0) return;
  if (!temporary_.empty() && is_named(held_, temporary_)) unlink(temporary_.c_str());
  ::close(held_);
}

void OutputFile::write(std::string_view text) {
  if (gzfwrite(text.data(), 1, text.size(), file_) != text.size()) {
    throw std::system_error(errno, std::generic_category(), "writing " + path_);
  }
}

void OutputFile::close() {
  if (file_ != nullptr && gzclose(std::exchange(file_, nullptr)) != Z_OK) {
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
