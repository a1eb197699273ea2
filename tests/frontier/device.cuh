#pragma once

#include <brushfire/frontier/gpu/runtime.cuh>

#include <memory>
#include <span>
#include <vector>

namespace brushfire::test {

/// A stream, and device memory that lasts as long.
class Device {
 public:
  template <class T>
  std::span<T> upload(const std::vector<T>& items) {
    held_.push_back(detail::gpu::allocate_device(items.size() * sizeof(T), stream));
    stream.copy(held_.back().get(), items.data(), items.size() * sizeof(T));
    stream.wait();
    return {static_cast<T*>(held_.back().get()), items.size()};
  }

  template <class T>
  std::vector<T> download(std::span<T> items) const {
    const std::unique_ptr<std::byte[]> bytes(new std::byte[items.size_bytes()]);
    stream.copy(bytes.get(), items.data(), items.size_bytes());
    stream.wait();
    const auto* first = reinterpret_cast<const T*>(bytes.get());
    return {first, first + items.size()};
  }

  detail::gpu::Stream stream;

 private:
  std::vector<std::shared_ptr<void>> held_;
};

}  // namespace brushfire::test
