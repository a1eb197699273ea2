#pragma once

#include <brushfire/engine/hierarchy/lengths.hpp>
#include <brushfire/engine/searches.hpp>
#include <brushfire/engine/unreached.hpp>

#include <cstdint>

// From lengths to what callers and sinks read.
namespace brushfire::detail::hierarchy {

/// An array in the backend's memory.
struct Entries {
  enum class Kind { kKeys, kIntegers, kDoubles };

  void* data;
  Kind kind;
};

template <class Length>
inline constexpr KeyFormat kKeysOf = KeyFormat::of<Length>(false);

/// Writes a length as an `Entry`, which if it is unsigned is a key.
template <class Length, class Entry>
struct Store {
  Entry* entries;
  Length longest;  ///< That counts as reached.

  BRUSHFIRE_HD void operator()(std::uint64_t index, Length length) const {
    if constexpr (std::is_unsigned_v<Entry>) {
      entries[index] = static_cast<Entry>(KeyFormat::of<Length>(false).key(length));
    } else {
      entries[index] = length > longest ? kUnreached<Entry> : static_cast<Entry>(length);
    }
  }
};

/// Calls `use` with the `Store` that suits the entries.
template <class Length, class Use>
void with_store(const Entries& entries, Length longest, const Use& use) {
  using Key = std::conditional_t<sizeof(Length) == 4, std::uint32_t, std::uint64_t>;
  if (entries.kind == Entries::Kind::kKeys)
    return use(Store<Length, Key>{static_cast<Key*>(entries.data), longest});
  if constexpr (std::is_integral_v<Length>) {
    if (entries.kind == Entries::Kind::kIntegers)
      return use(Store<Length, std::int64_t>{static_cast<std::int64_t*>(entries.data), longest});
  }
  use(Store<Length, double>{static_cast<double*>(entries.data), longest});
}

}  // namespace brushfire::detail::hierarchy
