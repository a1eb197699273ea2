#pragma once

#include <brushfire/frontier/vertex.hpp>

#include <cstddef>
#include <type_traits>

// Room for items that need not have a default constructor, which shared memory could not run anyway.
namespace brushfire::detail {

template <class T, std::size_t Count>
class Storage {
  static_assert(std::is_trivially_copyable_v<T>, "items must be trivially copyable");

 public:
  BRUSHFIRE_HD T* data() { return reinterpret_cast<T*>(bytes_); }
  template <class Index>
  BRUSHFIRE_HD T& operator[](Index index) {
    return data()[index];
  }

 private:
  alignas(T) std::byte bytes_[sizeof(T) * Count];
};

/// Stands for the values of a primitive that was given keys alone.
struct NoValue {};

template <class Value>
inline constexpr bool kHasValues = !std::is_same_v<Value, NoValue>;

}  // namespace brushfire::detail
