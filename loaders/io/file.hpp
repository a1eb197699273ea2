#pragma once

#include <brushfire/frontier/array.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace brushfire::detail {

/// An open file descriptor. Its errors do not name the file: the caller does.
class File {
 public:
  explicit File(int descriptor = -1) : descriptor_(descriptor) {}
  /// Opens a file for reading, or standard input for "-".
  static File open(const std::string& path);
  File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  File& operator=(File&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~File();

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] bool is_open() const { return descriptor_ >= 0; }
  /// Nothing for a pipe or a device.
  [[nodiscard]] std::optional<std::uint64_t> size() const;

  /// Returns 0 only at the end.
  std::size_t read_some(char* buffer, std::size_t bytes) const;
  void read_at(std::uint64_t offset, void* buffer, std::size_t bytes) const;
  /// The whole of a file that is not empty.
  [[nodiscard]] Array<const char> map() const;

  void write(std::string_view bytes) const;
  /// Some file systems report a full disk only here.
  void close();

 private:
  int descriptor_;
};

}  // namespace brushfire::detail
