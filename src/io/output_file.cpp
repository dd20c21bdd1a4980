#include "treeatlas/io/output_file.hpp"

#include <fmt/core.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "treeatlas/base/error.hpp"

namespace treeatlas {

namespace fs = std::filesystem;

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
    temporary_ = fmt::format("{}.{}.partial", path_, getpid());
    file_ = gzopen(temporary_.c_str(), (mode + "x").c_str());
    if (file_ != nullptr && fs::exists(status)) {
      fs::permissions(temporary_, status.permissions(), ignored);
    }
  }
  if (file_ == nullptr) {
    throw InputError({path}, fmt::format("cannot be written ({}); choose another place",
                                         std::generic_category().message(errno)));
  }
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) gzclose(file_);
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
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

void OutputFile::commit() {
  close();
  if (!temporary_.empty()) fs::rename(temporary_, path_);
  temporary_.clear();
}

}  // namespace treeatlas
