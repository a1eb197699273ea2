#pragma once

#include <limits>

namespace brushfire {

/// The distance of a vertex that no path reaches. For integers it is the lowest value, since every
/// value up to 2^63 - 1 is a possible distance.
template <class T>
inline constexpr T kUnreached = std::numeric_limits<T>::has_infinity ? std::numeric_limits<T>::infinity()
                                                                     : std::numeric_limits<T>::lowest();

}  // namespace brushfire
