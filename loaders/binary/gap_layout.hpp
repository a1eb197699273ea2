#pragma once

#include <cstdint>
#include <limits>

namespace brushfire::detail {

/// Opens a file of the GAP benchmark suite. After it come int64 offsets[vertices + 1] and the arcs, each an
/// int32 target and, in a .wsg file, an int32 weight. A directed graph then has both arrays again, for its
/// transpose.
struct [[gnu::packed]] GapHeader {
  std::uint8_t directed;
  std::int64_t arcs;
  std::int64_t vertices;
};

inline constexpr std::int64_t kMaxGapVertices = std::numeric_limits<std::int32_t>::max();

}  // namespace brushfire::detail
