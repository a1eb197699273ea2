#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

namespace brushfire::detail {

/// Throws ResourceError unless `bytes` more are free. The kernel overcommits, so asking first is the only way
/// to get a message instead of a kill. `what` completes "... needs N MiB".
void require_memory(std::uint64_t bytes, std::string_view what);

/// Memory that grows without being copied, and that can go back to the system in parts.
class Pages {
 public:
  Pages() = default;
  Pages(Pages&& other) noexcept { *this = std::move(other); }
  Pages& operator=(Pages&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Pages();

  /// May move the memory.
  void grow(std::size_t bytes);
  /// Frees the pages that lie wholly between these offsets.
  void release(std::size_t begin, std::size_t end);
  [[nodiscard]] void* data() const { return data_; }

 private:
  void* data_ = nullptr;
  std::size_t bytes_ = 0;
};

template <class T>
class PagedArray {
 public:
  void grow(std::size_t size) { pages_.grow(size * sizeof(T)); }
  void release(std::size_t begin, std::size_t end) { pages_.release(begin * sizeof(T), end * sizeof(T)); }
  [[nodiscard]] T* data() const { return static_cast<T*>(pages_.data()); }
  T& operator[](std::size_t index) const { return data()[index]; }

 private:
  Pages pages_;
};

}  // namespace brushfire::detail
