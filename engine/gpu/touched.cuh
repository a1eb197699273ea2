#pragma once

#include <brushfire/engine/detail/touched.hpp>
#include <brushfire/frontier/gpu/warp.cuh>

namespace brushfire::detail::gpu {

/// Called by a whole warp: a bit for each word of the page; if `local`, only for those that were touched.
__device__ inline unsigned words_to_visit(const Touched& touched, bool local, Vertex page) {
  if (!local) return kAllLanes;
  return ballot(touched.pages[page] == Flag::kSet && touched.words[page * kPageWords + lane()] == Flag::kSet);
}

/// Called by the whole grid: shares out every vertex, or if `local` those that share a word with one that was
/// touched. Whole warps call `visit(exists, vertex)` on one word. A visit may clear its own flags.
template <class Visit>
__device__ void for_each_vertex(const Touched& touched, bool local, Vertex vertices, Visit&& visit) {
  // One loop serves both, so that a large `visit` is compiled once.
  const Vertex units = local ? Touched::pages_for(vertices) : words_for(vertices);
  for (Vertex unit = thread_in_grid() / kLanes; unit < units; unit += warps_in_grid()) {
    unsigned words = local ? words_to_visit(touched, true, unit) : 1;
    __syncwarp();  // the flags are read before they are cleared
    for (; words != 0; words &= words - 1) {
      const Vertex word = local ? unit * kPageWords + __ffs(static_cast<int>(words)) - 1 : unit;
      const Vertex vertex = word * kWordBits + lane();
      visit(vertex < vertices, vertex < vertices ? vertex : 0);
    }
  }
}

}  // namespace brushfire::detail::gpu
