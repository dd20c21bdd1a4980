#include "io/byte_source.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <ios>
#include <system_error>

#include "treeatlas/base/error.hpp"

namespace treeatlas {

ByteSource ByteSource::open(const std::string& path, std::string name) {
  ByteSource source({}, std::move(name));
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) {
    throw InputError({source.name_}, fmt::format("this is a folder; name its files, as in {}",
                                                 (std::filesystem::path(path) / "*").string()));
  }
  source.file_.reset(path == "-" ? fdopen(dup(STDIN_FILENO), "rb")
                                 : std::fopen(path.c_str(), "rb"));
  if (!source.file_) {
    throw InputError({source.name_}, fmt::format("cannot be opened ({}); check the path",
                                                 std::generic_category().message(errno)));
  }
  return source;
}

std::size_t ByteSource::read(std::span<char> out) {
  if (stored_bytes_ == 0) {
    refill();
    compression_ = compression_of_content(unread_);
    if (compression_ != nullptr) decoder_ = compression_->decoder();
  }
  if (compression_ == nullptr) return copy(out);
  try {
    return decompress(out);
  } catch (const std::ios_base::failure&) {
    throw InputError({name_}, fmt::format("the {} data are damaged or cut short, or have something "
                                          "else after them; copy or compress the file again",
                                          compression_->name));
  }
}

std::size_t ByteSource::read_file(std::span<char> out) {
  if (!file_ || std::feof(file_.get()) != 0) return 0;
  const std::size_t count = std::fread(out.data(), 1, out.size(), file_.get());
  if (std::ferror(file_.get()) != 0)
    throw InputError({name_}, "cannot be read: " + std::generic_category().message(errno));
  return count;
}

void ByteSource::refill() {
  constexpr std::size_t kStoredBlock = std::size_t{1} << 16U;
  if (!file_ || !unread_.empty()) return;
  block_.resize(decoder_ ? kStoredBlock : kCompressionMarkBytes);
  unread_ = {block_.data(), read_file(block_)};
}

bool ByteSource::has_another_member() {
  for (refill(); unread_.starts_with('\0') || unread_.starts_with('\n'); refill())
    unread_.remove_prefix(1);
  return !unread_.empty();
}

std::size_t ByteSource::copy(std::span<char> out) {
  std::size_t count = unread_.copy(out.data(), out.size());
  unread_.remove_prefix(count);
  count += read_file(out.subspan(count));
  stored_bytes_ += count;
  return count;
}

std::size_t ByteSource::decompress(std::span<char> out) {
  std::span<char> room = out;
  while (!room.empty() && !has_ended_) {
    refill();
    const std::size_t offered = unread_.size();
    const std::size_t free = room.size();
    const bool goes_on = decoder_->step(unread_, room);
    stored_bytes_ += offered - unread_.size();
    if (goes_on && offered == 0 && room.size() == free) throw std::ios_base::failure("cut short");
    // Compressed files that were joined are one text.
    has_ended_ = !goes_on && !has_another_member();
  }
  return out.size() - room.size();
}

}  // namespace treeatlas
