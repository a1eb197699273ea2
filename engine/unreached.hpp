#pragma once

#include <limits>
#include <type_traits>

namespace brushfire {

/// The distance of a vertex that no path reaches. For integers it is the lowest value, since every
/// value up to 2^63 - 1 is a possible distance. The unsigned labels of an operator have their own marks.
template <class T>
requires(!std::is_unsigned_v<T>) inline constexpr T kUnreached = std::numeric_limits<T>::has_infinity
                                                                     ? std::numeric_limits<T>::infinity()
                                                                     : std::numeric_limits<T>::lowest();

}  // namespace brushfire
