#include "text_source.hpp"

#include <fmt/core.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "treeatlas/io/read_trees.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kFirstBlock = std::size_t{1} << 16U;
constexpr std::size_t kLargestBlock = std::size_t{4} << 20U;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

}  // namespace

void TextSource::Closer::operator()(gzFile_s* file) const { gzclose(file); }

TextSource::TextSource(const std::string& path, const Context& context, Content content)
    : name_(path == "-" ? "standard input" : path), context_(&context), content_(content) {
  if (const auto* const text = context.find_held<std::string>(path)) {
    buffer_ = *text;
    check_text(0);
    return;
  }
  if (context.held && context.held->contains(path)) {
    throw InputError(
        {name_},
        fmt::format("this is {}, which this argument does not take",
                    context.find_held<TreeSet>(path) != nullptr ? "a set of trees" : "a matrix"));
  }
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) {
    throw InputError({name_}, fmt::format("this is a folder; name its files, as in {}",
                                          (std::filesystem::path(path) / "*").string()));
  }
  file_.reset(path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"));
  if (!file_) {
    throw InputError({name_}, fmt::format("cannot be opened ({}); check the path",
                                          std::generic_category().message(errno)));
  }
  if (std::filesystem::is_regular_file(path, ignored)) {
    file_bytes_ = std::filesystem::file_size(path, ignored);
  }
  read_block(std::min(kFirstBlock, file_bytes_ > 0 ? file_bytes_ + 1 : kFirstBlock));
}

TextSource::TextSource(std::string name, std::string_view text, const Context& context)
    : name_(std::move(name)), context_(&context), buffer_(text) {
  check_text(0);
}

void TextSource::extend(std::size_t line) {
  if (window().size() > kMostRecordBytes) {
    throw InputError({name_, line},
                     fmt::format("what starts here has not ended after {} MB, the limit for one "
                                 "tree or command; look for a missing ';', ']' or quote",
                                 kMostRecordBytes >> 20U));
  }
  buffer_.erase(0, std::exchange(consumed_, 0));
  // Blocks stay small while the file may be, since fresh memory costs more than reading does.
  const std::size_t block = std::clamp(bytes_read_ / 8, 8 * kFirstBlock, kLargestBlock);
  const std::size_t doubling = std::min(buffer_.size(), kMostRecordBytes - buffer_.size());
  read_block(std::max(block, doubling));
}

void TextSource::read_block(std::size_t bytes) {
  context_->stop_if_asked();
  const std::size_t kept = buffer_.size();
  buffer_.resize(kept + bytes);
  const int read = gzread(file_.get(), buffer_.data() + kept, static_cast<unsigned>(bytes));
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) {
    throw InputError({name_}, "cannot be read: " + std::generic_category().message(errno));
  }
  if (status != Z_OK) {
    throw InputError({name_}, "the gzip data are damaged or cut short; copy the file again");
  }
  buffer_.resize(kept + static_cast<std::size_t>(read));
  const bool ended = std::cmp_less(read, bytes);
  if (file_bytes_ > 0) {
    const auto offset = std::min(static_cast<std::size_t>(gzoffset(file_.get())), file_bytes_);
    context_->progress("reading", ended ? file_bytes_ : offset, file_bytes_);
  }
  if (ended) file_.reset();
  check_text(kept);
}

void TextSource::check_text(std::size_t from) {
  if (bytes_read_ == 0 && !buffer_.starts_with("\x93NUMPY")) content_ = Content::kText;
  if (!is_npy() && buffer_.find('\0', from) != std::string::npos) {
    throw InputError({name_},
                     "this is not UTF-8 text (it holds NUL bytes, as UTF-16, spreadsheet and zip "
                     "files do); save it as UTF-8 text, plain or gzipped");
  }
  if (bytes_read_ == 0 && buffer_.starts_with(kByteOrderMark)) consume(kByteOrderMark.size());
  bytes_read_ += buffer_.size() - from;
}

}  // namespace treeatlas
