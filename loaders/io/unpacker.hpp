#pragma once

#include <brushfire/loaders/io/file.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace brushfire::detail {

/// Fills a part of the buffer and returns its size, which is 0 only at the end.
using ReadSome = std::function<std::size_t(char*, std::size_t)>;

/// The bytes of a compressed file, or of the graph in an archive.
class Unpacker {
 public:
  /// Returns null if `file` is to be read as it is. An empty `member` picks the archive's graph.
  static std::unique_ptr<Unpacker> open(const File& file, const std::string& path, const std::string& member);
  virtual ~Unpacker() = default;

  /// Returns 0 only at the end.
  virtual std::size_t read_some(char* buffer, std::size_t bytes) = 0;
  [[nodiscard]] virtual std::uint64_t packed_bytes_read() const = 0;
  [[nodiscard]] virtual std::string packing() const = 0;
  /// Empty outside an archive.
  [[nodiscard]] virtual std::string member() const = 0;
};

}  // namespace brushfire::detail
