#pragma once

#include <brushfire/frontier/atomics.hpp>

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

// Lengths of paths: `std::uint32_t` where that is proved exact, else `std::uint64_t`, or `double`.
namespace brushfire::detail::hierarchy {

/// Two narrow lengths add without wrapping, and the minimum that follows every sum brings it back here.
template <class Length>
inline constexpr Length kNoPath = std::numeric_limits<Length>::infinity();
template <>
inline constexpr std::uint32_t kNoPath<std::uint32_t> = 0x7FFF'FFFF;
template <>
inline constexpr std::uint64_t kNoPath<std::uint64_t> = ~std::uint64_t{0};

/// Where wide sums stop.
inline constexpr std::uint64_t kTooFar = std::uint64_t{1} << 63;

template <class Length>
BRUSHFIRE_HD Length shorter(Length a, Length b) {
  return b < a ? b : a;
}

/// The shorter of `best` and the path that joins `first` to `second`.
template <class Length>
BRUSHFIRE_HD Length relaxed(Length best, Length first, Length second) {
  if constexpr (std::is_same_v<Length, std::uint64_t>) {
    const Length longer = first < second ? second : first;
    return shorter(best, longer >= kTooFar ? longer : shorter(first + second, kTooFar));
  } else {
    return shorter<Length>(best, first + second);
  }
}

/// An atomic minimum. Doubles that are not negative order as their bits do.
template <class Length>
BRUSHFIRE_HD void shorten(Length* cell, Length offer) {
  using Bits = std::conditional_t<sizeof(Length) == 4, std::uint32_t, std::uint64_t>;
  if (offer < kNoPath<Length>) atomic_min(reinterpret_cast<Bits*>(cell), std::bit_cast<Bits>(offer));
}

/// An arc's length from its lower end to its higher, and back.
template <class Length>
struct alignas(2 * sizeof(Length)) TwoWay {
  Length up;
  Length down;

  BRUSHFIRE_HD static TwoWay none() { return {kNoPath<Length>, kNoPath<Length>}; }
  [[nodiscard]] BRUSHFIRE_HD TwoWay turned() const { return {down, up}; }
  /// With the paths from a to b and back, which pass m. `first` runs up from a to m, and `second` from m to
  /// b.
  [[nodiscard]] BRUSHFIRE_HD TwoWay or_via(TwoWay first, TwoWay second) const {
    return {relaxed(up, first.up, second.up), relaxed(down, first.down, second.down)};
  }
};

template <class Length>
BRUSHFIRE_HD void shorten(TwoWay<Length>* cell, TwoWay<Length> offer) {
  shorten(&cell->up, offer.up);
  shorten(&cell->down, offer.down);
}

}  // namespace brushfire::detail::hierarchy
