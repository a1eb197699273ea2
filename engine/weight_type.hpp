#pragma once

#include <cstdint>

namespace brushfire {

/// In the order of the alternatives of `Weights`.
enum class WeightType : std::uint32_t { kUnit, kInt32, kInt64, kFloat, kDouble };

}  // namespace brushfire
