#pragma once

#include <brushfire/frontier/vertex.hpp>

namespace brushfire {

/// Two equal buffers: a round reads `in`, writes `out`, and then they change places.
template <class T>
struct DoubleBuffer {
  T* in = nullptr;
  T* out = nullptr;

  BRUSHFIRE_HD void swap() { *this = swapped_if(true); }
  /// Lets a kernel derive its buffers from a round counter, with no state to write back.
  [[nodiscard]] BRUSHFIRE_HD DoubleBuffer swapped_if(bool swapped) const {
    return {swapped ? out : in, swapped ? in : out};
  }
};

namespace detail {
using brushfire::DoubleBuffer;
}

}  // namespace brushfire
