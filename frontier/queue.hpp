#pragma once

#include <brushfire/frontier/detail/storage.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>

namespace brushfire {

/// The shared end of a two-level queue. `*size` counts every item appended, so a size above `capacity`
/// reports an overflow; nothing is written past the end.
template <class T>
struct Queue {
  T* items;
  std::uint64_t* size;
  std::uint64_t capacity;
};

/// A CPU thread's own end of a queue. It takes one atomic add for each batch, and flushes when destroyed.
template <class T>
class ThreadQueue {
 public:
  explicit ThreadQueue(const Queue<T>& shared) : shared_(shared) {}
  ThreadQueue(const ThreadQueue&) = delete;
  ThreadQueue& operator=(const ThreadQueue&) = delete;
  ~ThreadQueue() { flush(); }

  void append(const T& item) { append_if(true, item); }

  /// Has no branch on `wanted`, which is often unpredictable.
  void append_if(bool wanted, const T& item) {
    items_[size_] = item;
    size_ += static_cast<std::size_t>(wanted);
    if (size_ == kCapacity) flush();
  }

  void flush() {
    if (size_ == 0) return;
    const std::uint64_t first = std::atomic_ref(*shared_.size).fetch_add(size_, std::memory_order_relaxed);
    if (first < shared_.capacity) {
      std::copy_n(items_.data(), std::min<std::uint64_t>(size_, shared_.capacity - first),
                  shared_.items + first);
    }
    size_ = 0;
  }

 private:
  static constexpr std::size_t kCapacity = std::clamp<std::size_t>(32768 / sizeof(T), 1, 1024);

  Queue<T> shared_;
  std::size_t size_ = 0;
  detail::Storage<T, kCapacity> items_;
};

namespace detail {
using brushfire::Queue;
}

}  // namespace brushfire
