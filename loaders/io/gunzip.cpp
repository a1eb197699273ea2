#include <brushfire/loaders/io/gunzip.hpp>
#include <brushfire/loaders/io/message.hpp>

#include <algorithm>
#include <new>

namespace brushfire::detail {

Gunzip::Gunzip(ReadSome file) : file_(std::move(file)), packed_(std::size_t{1} << 16, '\0') {
  constexpr std::string_view kSignature = "\x1f\x8b\x08";
  constexpr int kGzipOnly = 16;
  inflates_ = fetch(kSignature.size()) && packed_.starts_with(kSignature);
  if (inflates_ && inflateInit2(&stream_, MAX_WBITS + kGzipOnly) != Z_OK) throw std::bad_alloc();
}

Gunzip::~Gunzip() {
  if (inflates_) inflateEnd(&stream_);
}

/// Returns whether `least` bytes are waiting. Any that wait already must be the first in the buffer.
bool Gunzip::fetch(std::size_t least) {
  while (stream_.avail_in < least) {
    const std::size_t count = file_(&packed_[stream_.avail_in], packed_.size() - stream_.avail_in);
    if (count == 0) return false;
    file_bytes_read_ += count;
    stream_.next_in = reinterpret_cast<Bytef*>(packed_.data());
    stream_.avail_in += static_cast<uInt>(count);
  }
  return true;
}

/// Zeros are padding. Anything else must be another part, or a damaged header would hide all that follows.
bool Gunzip::start_next_part() {
  for (; fetch(1); ++stream_.next_in, --stream_.avail_in) {
    if (*stream_.next_in == 0) continue;
    inflateReset(&stream_);
    part_ended_ = false;
    return true;
  }
  return false;
}

std::size_t Gunzip::read_some(char* buffer, std::size_t bytes) {
  const auto room = static_cast<uInt>(std::min<std::size_t>(bytes, 1U << 30));
  if (!inflates_) {
    const uInt count = fetch(1) ? std::min(room, stream_.avail_in) : 0;
    std::copy_n(stream_.next_in, count, buffer);
    stream_.next_in += count;
    stream_.avail_in -= count;
    return count;
  }
  stream_.next_out = reinterpret_cast<Bytef*>(buffer);
  stream_.avail_out = room;
  while (stream_.avail_out == room && (!part_ended_ || start_next_part())) {
    fetch(1);
    const int status = inflate(&stream_, Z_NO_FLUSH);
    part_ended_ = status == Z_STREAM_END;
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status == Z_BUF_ERROR)
      refuse("cannot unpack it (truncated gzip input), so it is truncated or damaged; fetch it again");
    if (status == Z_OK || part_ended_) continue;
    refuse("it fails its gzip checksum or cannot be inflated (", stream_.msg != nullptr ? stream_.msg : "",
           "), so it is truncated or damaged; fetch it again");
  }
  return room - stream_.avail_out;
}

}  // namespace brushfire::detail
