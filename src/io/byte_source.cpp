#include "byte_source.hpp"

#include <fmt/core.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <new>
#include <system_error>

#include "treeatlas/base/error.hpp"

namespace treeatlas {
namespace {

constexpr std::string_view kGzipMark = "\x1F\x8B";
constexpr std::size_t kStoredBlock = std::size_t{1} << 16U;

}  // namespace

void ByteSource::Closer::operator()(z_stream_s* stream) const {
  inflateEnd(stream);
  delete stream;
}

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
  if (stored_bytes_ == 0 && is_at_gzip()) {
    constexpr int kGzipWrapper = 16;
    gzip_.reset(new z_stream{});
    if (inflateInit2(gzip_.get(), MAX_WBITS + kGzipWrapper) != Z_OK) throw std::bad_alloc();
  }
  return gzip_ ? decompress(out) : copy(out);
}

std::size_t ByteSource::read_file(std::span<char> out) {
  if (!file_ || std::feof(file_.get()) != 0) return 0;
  const std::size_t count = std::fread(out.data(), 1, out.size(), file_.get());
  if (std::ferror(file_.get()) != 0)
    throw InputError({name_}, "cannot be read: " + std::generic_category().message(errno));
  return count;
}

void ByteSource::refill() {
  if (!file_ || unread_.size() >= kGzipMark.size()) return;
  const std::string kept(unread_);
  block_.resize(gzip_ ? kStoredBlock : kGzipMark.size());
  kept.copy(block_.data(), kept.size());
  unread_ = {block_.data(), kept.size() + read_file(std::span(block_).subspan(kept.size()))};
}

bool ByteSource::is_at_gzip() {
  refill();
  return unread_.starts_with(kGzipMark);
}

std::size_t ByteSource::copy(std::span<char> out) {
  std::size_t count = unread_.copy(out.data(), out.size());
  unread_.remove_prefix(count);
  count += read_file(out.subspan(count));
  stored_bytes_ += count;
  return count;
}

std::size_t ByteSource::decompress(std::span<char> out) {
  z_stream& stream = *gzip_;
  stream.next_out = reinterpret_cast<Bytef*>(out.data());
  stream.avail_out = static_cast<uInt>(out.size());
  while (stream.avail_out > 0 && !has_ended_) {
    refill();
    const std::size_t offered = std::min(unread_.size(), kStoredBlock);
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(unread_.data()));
    stream.avail_in = static_cast<uInt>(offered);
    const int status = inflate(&stream, Z_NO_FLUSH);
    unread_.remove_prefix(offered - stream.avail_in);
    stored_bytes_ += offered - stream.avail_in;
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status == Z_STREAM_END) {
      // Gzip files that were joined are one text, and padding may follow the last.
      has_ended_ = !is_at_gzip();
      inflateReset(&stream);
    } else if (status != Z_OK) {
      throw InputError({name_}, "the gzip data are damaged or cut short; copy the file again");
    }
  }
  return out.size() - stream.avail_out;
}

}  // namespace treeatlas
