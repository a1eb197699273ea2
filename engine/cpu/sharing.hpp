#pragma once

#include <brushfire/engine/detail/graph_view.hpp>
#include <brushfire/engine/schedule/tuning.hpp>
#include <brushfire/frontier/cpu/team.hpp>

#include <algorithm>
#include <cstddef>
#include <mutex>
#include <vector>

// How a team of threads shares vertices and their arcs out.
namespace brushfire::detail::cpu {

/// The vertices that a thread takes at once. Their rows are prefetched together, so the misses overlap.
inline constexpr std::size_t kBatch = 64;

/// Called by the whole team, with no barrier after: shares out `body(first, last)` over `count` items.
template <class Body>
void for_each_batch(std::size_t count, Body body) {
  // A short list may hold a lot of work, so it is cut finer. A long one is handed out in runs.
  const std::size_t per_thread = count / static_cast<std::size_t>(omp_get_num_threads());
  const std::size_t batch = std::clamp<std::size_t>(per_thread / 16, 1, kBatch);
#pragma omp for schedule(dynamic, per_thread / (256 * kBatch) + 1) nowait
  for (std::size_t first = 0; first < count; first += batch) body(first, std::min(first + batch, count));
}

/// The calling thread's part of a hub's row.
inline Row share_of_row(Row row) {
  const Share share = share_of(row.count);
  return {row.begin + share.begin, static_cast<std::uint32_t>(share.end - share.begin)};
}

struct VertexRow {
  Vertex vertex;
  Row row;
};

/// Load-balanced visits to rows: threads take ordinary ones whole, and then a part of each hub's. It serves
/// one visit by one team.
class RowSharing {
 public:
  /// Called by the whole team, with no barrier after: calls `visit(vertex, row)` on `row_at(i)` below
  /// `count`.
  template <class RowAt, class Visit>
  void for_each(std::size_t count, RowAt row_at, Visit visit) {
    for_each_batch(count, [this, row_at, visit](std::size_t first, std::size_t last) {
      for (std::size_t i = first; i < last; ++i) {
        const VertexRow taken = row_at(i);
        taken.row.count <= kCpuHubArcs ? visit(taken.vertex, taken.row) : set_aside(taken);
      }
    });
#pragma omp barrier
    for (const VertexRow& hub : hubs_) visit(hub.vertex, share_of_row(hub.row));
  }

 private:
  [[gnu::noinline]] void set_aside(const VertexRow& hub) {
    const std::scoped_lock lock(mutex_);
    hubs_.push_back(hub);
  }

  std::mutex mutex_;
  std::vector<VertexRow> hubs_;
};

}  // namespace brushfire::detail::cpu
