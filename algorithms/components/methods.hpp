#pragma once

#include <brushfire/algorithms/components.hpp>
#include <brushfire/frontier/atomics.hpp>

#include <cstdint>

namespace brushfire::detail {

/// A vertex of what is likely the largest component. It stays in the backend's memory, so that no pass has to
/// wait for the host to read it.
struct Giant {
  std::uint64_t* cell;  ///< All bits are set before the first nomination.

  /// The nominee with the most votes wins.
  BRUSHFIRE_HD void nominate(Vertex vertex, std::uint32_t votes) const {
    atomic_min(cell, std::uint64_t{~votes} << 32 | vertex);
  }
  [[nodiscard]] BRUSHFIRE_HD Vertex member() const { return static_cast<Vertex>(*cell); }
};

// Each labels every vertex of a graph that has some with the smallest of its component, in the backend's
// memory, and nominates at least one vertex. The work may still be queued on return.
void label_weak_components(Context& context, Vertex* labels, Giant giant);
void label_strong_components(Context& context, Vertex* labels, Giant giant);

}  // namespace brushfire::detail
