#pragma once

#include <cstdint>
#include <limits>
#include <string_view>

namespace brushfire::detail {

/// Opens a file of the GAP benchmark suite. After it come int64 offsets[vertices + 1] and the arcs, each an
/// int32 target and, in a .wsg file, an int32 weight. A directed graph then has both arrays again, for its
/// transpose.
struct [[gnu::packed]] GapHeader {
  std::uint8_t directed;
  std::int64_t arcs;
  std::int64_t vertices;
};

/// Throws InputError if `head` starts with no possible header.
GapHeader parse_gap_header(std::string_view head);

inline constexpr std::int64_t kMaxGapVertices = std::numeric_limits<std::int32_t>::max();

}  // namespace brushfire::detail
