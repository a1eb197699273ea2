#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

namespace brushfire {

namespace detail {
/// Uninitialised host memory, in huge pages where it is large. Throws ResourceError with the size needed.
std::shared_ptr<void> allocate_host(std::size_t count, std::size_t item_bytes);
}  // namespace detail

/// A span that keeps its memory alive. Copies share the items; `Array<T>` converts to `Array<const T>`.
template <class T>
class Array {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  using value_type = std::remove_const_t<T>;

  Array() = default;

  /// Allocates without initialising, so that the threads that fill the array touch it first.
  explicit Array(std::size_t size) : size_(size) {
    auto memory = detail::allocate_host(size, sizeof(T));
    data_ = static_cast<T*>(memory.get());
    owner_ = std::move(memory);
  }

  /// Borrows `items`. They must outlive every copy, unless `owner` keeps them alive.
  explicit Array(std::span<T> items, std::shared_ptr<const void> owner = nullptr)
      : data_(items.data()), size_(items.size()), owner_(std::move(owner)) {}

  template <class Mutable, class = std::enable_if_t<std::is_same_v<const Mutable, T>>>
  Array(const Array<Mutable>& other) : Array(other.span(), other.owner()) {}

  static Array copy_of(std::span<const value_type> items) {
    Array<value_type> copy(items.size());
    std::copy(items.begin(), items.end(), copy.begin());
    return copy;
  }

  /// The first `size` items, in the same memory.
  [[nodiscard]] Array first(std::size_t size) const { return Array(span().first(size), owner_); }

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] T* begin() const { return data_; }
  [[nodiscard]] T* end() const { return data_ + size_; }
  [[nodiscard]] std::span<T> span() const { return {data_, size_}; }
  [[nodiscard]] const std::shared_ptr<const void>& owner() const { return owner_; }
  T& operator[](std::size_t index) const { return data_[index]; }

 private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
  std::shared_ptr<const void> owner_;
};

}  // namespace brushfire
