#pragma once

#include <array>
#include <cstddef>
#include <memory>

namespace brushfire::detail {

/// The memory that primitives reuse from call to call: one buffer for each purpose, which only grows.
class Arena {
 public:
  enum Purpose { kTable, kKeys, kValues, kResult, kPurposes };

  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  virtual ~Arena() = default;

  /// Room for `count` items, uninitialised.
  template <class T>
  T* reserve(Purpose purpose, std::size_t count) {
    Buffer& buffer = buffers_[purpose];
    if (const std::size_t bytes = count * sizeof(T); bytes > buffer.bytes) {
      buffer = {};                                  // first, so that the two are never held together
      const std::size_t roomy = bytes + bytes / 8;  // a slowly growing input then seldom allocates
      buffer = {allocate(roomy), roomy};
    }
    return static_cast<T*>(buffer.memory.get());
  }

  [[nodiscard]] std::size_t bytes() const {
    std::size_t total = 0;
    for (const Buffer& buffer : buffers_) total += buffer.bytes;
    return total;
  }

 private:
  struct Buffer {
    std::shared_ptr<void> memory;
    std::size_t bytes = 0;
  };

  [[nodiscard]] virtual std::shared_ptr<void> allocate(std::size_t bytes) const = 0;

  std::array<Buffer, kPurposes> buffers_;
};

}  // namespace brushfire::detail
