#pragma once

#include <brushfire/loaders/io/file.hpp>
#include <brushfire/loaders/io/unpacker.hpp>

#include <archive.h>

#include <cstdint>
#include <exception>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace brushfire::detail {

/// Owns a reader of libarchive's, and turns its failures into exceptions.
class ArchiveReader {
 public:
  /// The formats and filters to recognise, beside plain bytes.
  using Support = std::initializer_list<int (*)(archive*)>;

  ArchiveReader(Support support, ReadSome source);
  /// For a file that can seek, which lets zip's directory be read.
  ArchiveReader(Support support, const File& file);
  ArchiveReader(ArchiveReader&&) = delete;  // libarchive keeps its address

  /// Moves to the next regular file, and returns its path. Plain bytes count as one file.
  std::optional<std::string> next_member();
  /// Returns 0 only at the end of the member.
  std::size_t read_some(char* buffer, std::size_t bytes);

  /// The compressions, outermost first, and then "zip" or "tar". It is known after the first `next_member`.
  [[nodiscard]] std::vector<std::string_view> layers() const;
  [[nodiscard]] std::uint64_t source_bytes_read() const;

 private:
  explicit ArchiveReader(Support support);
  static la_ssize_t pull(archive*, void* self, const void** block);
  void check(bool succeeded) const;

  ReadSome source_;
  std::string block_;
  std::exception_ptr source_failure_;  ///< It cannot pass through libarchive's C.
  std::unique_ptr<archive, int (*)(archive*)> reader_;
  bool ended_ = false;
};

}  // namespace brushfire::detail
