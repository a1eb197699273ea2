#pragma once

#include <brushfire/loaders/io/unpacker.hpp>

#include <zlib.h>

#include <cstdint>
#include <string>

namespace brushfire::detail {

/// The bytes of a file, inflated if it is gzip. libarchive could do that, but it ignores gzip's checksums, so
/// that a flipped bit would pass for another weight. zlib checks each part of a file that was joined.
class Gunzip {
 public:
  explicit Gunzip(ReadSome file);
  Gunzip(Gunzip&&) = delete;  // zlib keeps the stream's address
  ~Gunzip();

  [[nodiscard]] bool inflates() const { return inflates_; }
  [[nodiscard]] std::uint64_t file_bytes_read() const { return file_bytes_read_; }
  /// Returns 0 only at the end, by when every checksum has passed.
  std::size_t read_some(char* buffer, std::size_t bytes);

 private:
  bool fetch(std::size_t least);
  bool start_next_part();

  ReadSome file_;
  std::string packed_;
  std::uint64_t file_bytes_read_ = 0;
  z_stream stream_{};
  bool inflates_ = false;
  bool part_ended_ = false;
};

}  // namespace brushfire::detail
