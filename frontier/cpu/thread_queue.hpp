#pragma once

#include <brushfire/frontier/cpu/atomics.hpp>
#include <brushfire/frontier/queue.hpp>

#include <algorithm>
#include <array>
#include <cstddef>

namespace brushfire::detail::cpu {

/// A thread's own end of a queue. It takes one atomic add for each batch, and flushes when destroyed.
template <class T>
class ThreadQueue {
 public:
  static constexpr std::size_t kCapacity = 1024;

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

 private:
  void flush() {
    if (size_ == 0) return;
    const std::uint64_t first = fetch_add(*shared_.size, std::uint64_t{size_});
    if (first < shared_.capacity) {
      std::copy_n(items_.begin(), std::min(size_, shared_.capacity - first), shared_.items + first);
    }
    size_ = 0;
  }

  Queue<T> shared_;
  std::size_t size_ = 0;
  std::array<T, kCapacity> items_;
};

}  // namespace brushfire::detail::cpu
