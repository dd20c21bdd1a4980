#include "io/text_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

#include "io/limits.hpp"
#include "io/other_formats.hpp"

namespace treeatlas {
namespace {

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
// So that the window slides over short inputs too.
constexpr std::size_t kFirstBlock = 16;
#else
constexpr std::size_t kFirstBlock = std::size_t{1} << 16U;
#endif
constexpr std::size_t kLargestBlock = std::size_t{4} << 20U;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

}  // namespace

TextSource::TextSource(const std::string& path, const Context& context, Content content)
    : name_(path == "-" ? "standard input" : path), context_(&context), content_(content) {
  if (const auto* const text = context.find_held<std::string>(path)) {
    bytes_.emplace(*text, name_);
    read_block(std::min(kFirstBlock, text->size() + 1));
    return;
  }
  if (context.held && context.held->contains(path)) {
    throw InputError(
        {name_},
        fmt::format("this is {}, which this argument does not take",
                    context.find_held<TreeSet>(path) != nullptr ? "a set of trees" : "a matrix"));
  }
  bytes_ = ByteSource::open(path, name_);
  std::error_code ignored;
  if (std::filesystem::is_regular_file(path, ignored)) {
    file_bytes_ = std::filesystem::file_size(path, ignored);
  }
  read_block(std::min(kFirstBlock, file_bytes_ > 0 ? file_bytes_ + 1 : kFirstBlock));
}

TextSource::TextSource(std::string name, std::string_view text, const Context& context)
    : name_(std::move(name)), context_(&context), stored_bytes_(text.size()), buffer_(text) {
  check_text(0);
}

void TextSource::extend(std::size_t line) {
  if (window().size() > kMostRecordBytes) {
    throw InputError(
        {name_, line},
        fmt::format("what starts here has not ended after {} MB, the limit for one "
                    "tree, command, row or sheet; look for a missing ';', ']' or quote",
                    kMostRecordBytes >> 20U));
  }
  buffer_.erase(0, std::exchange(consumed_, 0));
  // Blocks stay small while the file may be, since fresh memory costs more than reading does.
  // The trees in a block take about ten times its bytes, which must be a small part of a budget.
  const std::size_t wanted =
      context_->memory > 0
          ? std::min(bytes_read_ / 8, static_cast<std::size_t>(context_->memory / 128))
          : bytes_read_ / 8;
  const std::size_t block = std::clamp(wanted, 8 * kFirstBlock, kLargestBlock);
  // A long record doubles the window, up to the limit. Doubling the memory there would waste half.
  std::size_t bytes = std::max(block, buffer_.size());
  if (buffer_.size() > kMostRecordBytes / 8) {
    buffer_.reserve(kMostRecordBytes + 2 * kLargestBlock);
    bytes = std::min(bytes, kMostRecordBytes + 1 - buffer_.size());
  }
  read_block(bytes);
}

void TextSource::read_block(std::size_t bytes) {
  append_block(bytes);
  // Text that expands too much is not parsed until it proves to be within the limit. The header of
  // an npy array bounds its size.
  while (compression_ != nullptr && !is_npy() &&
         bytes_read_ > compression_->most_expansion * stored_bytes_) {
    if (bytes_read_ > kFreeExpansion) {
      throw InputError({name_}, fmt::format("the {} data expand over {}-fold to over {} MB, the "
                                            "limit; if the file is sound, decompress it first",
                                            compression_->name, compression_->most_expansion,
                                            kFreeExpansion >> 20U));
    }
    if (exhausted()) return;
    append_block(kLargestBlock);
  }
}

void TextSource::append_block(std::size_t bytes) {
  context_->stop_if_asked();
  const std::size_t kept = buffer_.size();
  buffer_.resize(kept + bytes);
  const std::size_t read = bytes_->read(std::span(buffer_).subspan(kept));
  buffer_.resize(kept + read);
  stored_bytes_ = bytes_->stored_bytes();
  compression_ = bytes_->compression();
  if (read < bytes) bytes_.reset();
  if (file_bytes_ > 0) {
    context_->progress("reading", exhausted() ? file_bytes_ : std::min(stored_bytes_, file_bytes_),
                       file_bytes_);
  }
  check_text(kept);
}

void TextSource::check_text(std::size_t from) {
  if (bytes_read_ == 0) {
    if (!buffer_.starts_with("\x93NUMPY")) content_ = Content::kText;
    if (buffer_.starts_with(kByteOrderMark)) consume(kByteOrderMark.size());
    if (!is_npy()) refuse_other_format(name_, window());
  }
  if (!is_npy() && buffer_.find('\0', from) != std::string::npos) {
    throw InputError({name_},
                     "this is not UTF-8 text (it holds NUL bytes, as UTF-16 and binary files do); "
                     "save it as UTF-8 text");
  }
  bytes_read_ += buffer_.size() - from;
}

}  // namespace treeatlas
