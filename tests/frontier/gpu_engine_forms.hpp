#pragma once

#include "frontier/primitives.hpp"

// The forms of the GPU's primitives that the engine calls, from host vectors to host vectors.
namespace brushfire::test::engine_on_gpu {

/// The indices of the odd cells, in any order.
Ids list_odd(const Ids& cells);

/// By remainder.
Split split_in_five(const Ids& ids);

Ids sort_unique(const Ids& ids, unsigned bits);

}  // namespace brushfire::test::engine_on_gpu
