#pragma once

#include <cstddef>
#include <cstdint>

namespace brushfire::detail {

/// The most entries that a file may hold or declare. `kMaxVertices` limits the vertices.
inline constexpr std::uint64_t kMaxEntries = std::uint64_t{1} << 40;

inline constexpr std::size_t kMaxLineBytes = std::size_t{1} << 20;

/// A METIS line lists all neighbours of a vertex, so its limit grows with the declared edges, up to this.
inline constexpr std::size_t kMaxMetisLineBytes = std::size_t{1} << 28;

}  // namespace brushfire::detail
