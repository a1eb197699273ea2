#pragma once

#include <brushfire/engine/detail/on_raster.hpp>
#include <brushfire/engine/schedule/tuning.hpp>
#include <brushfire/frontier/gpu/atomics.cuh>
#include <brushfire/frontier/gpu/warp.cuh>

#include <cstdint>

// Load-balanced visits to the arcs of rows. A visitor takes each arc in three stages, and each stage is
// issued for several arcs before the next begins, so that their trips to memory overlap:
//
//     const Rows& rows() const;       the rows to read, which may be a raster's
//     Probe look(const Arc&) const;   loads only
//     void claim(Probe&);             atomics, whose results it leaves unread
//     void keep(const Probe&);        acts on those results; whole warps call it together
namespace brushfire::detail::gpu {

/// A piece of a hub's row.
struct Chunk {
  std::uint64_t begin;
  std::uint64_t key;
  Vertex vertex;
  std::uint32_t count;
};

/// Where hubs' rows wait for the whole grid. Its size counts on past its capacity.
struct ChunkList {
  Chunk* items;
  std::uint64_t capacity;
  std::uint64_t* size = nullptr;

  /// Enough unless a hub is listed twice: each has more than `kGpuHubArcs` arcs, and so no more chunks than
  /// its arcs over that.
  static std::uint64_t capacity_for(std::uint64_t arcs) { return arcs / kGpuHubArcs + 1; }
};

/// The rule of a visitor that needs no key, and reads what it wants of an arc itself.
struct BareArcs {
  using Key = std::uint32_t;
  using Weight = bool;

  __device__ static Weight weight(const Rows& /*rows*/, std::uint64_t /*arc*/) { return {}; }
};

/// Arcs of one vertex that are to be visited.
template <class Rule>
struct Task {
  Vertex vertex;
  typename Rule::Key key;
  Row row;
};

template <class Rule>
struct LaneArc {
  bool real;  ///< False in a lane that is only repeating a load, to stay in step.
  Vertex owner;
  typename Rule::Key key;  ///< The owner's.
  std::uint64_t index;
  Vertex other = 0;
  typename Rule::Weight weight{};
};

/// An offer to `vertex`.
template <class Rule>
struct Probe {
  bool wins;
  Vertex vertex;
  Vertex via;
  typename Rule::Key offer;
  std::uint64_t arc = 0;
  typename Rule::Key answer = 0;  ///< What `claim`'s atomic returned.
};

template <class Rule, unsigned InFlight, class Visitor, class Locate>
__device__ void look_at(const Visitor& visitor, LaneArc<Rule> (&arcs)[InFlight],
                        Probe<Rule> (&probes)[InFlight], Locate&& locate) {
#pragma unroll
  for (unsigned i = 0; i < InFlight; ++i) {
    arcs[i] = locate(i);
    arcs[i].other = visitor.rows().target(arcs[i].index);
    arcs[i].weight = Rule::weight(visitor.rows(), arcs[i].index);
  }
#pragma unroll
  for (unsigned i = 0; i < InFlight; ++i) probes[i] = visitor.look(arcs[i]);
}

template <class Rule, unsigned InFlight = kArcsInFlight, class Visitor, class Locate>
__device__ void visit_arcs(Visitor& visitor, Locate&& locate) {
  LaneArc<Rule> arcs[InFlight];
  Probe<Rule> probes[InFlight];
  look_at(visitor, arcs, probes, locate);
#pragma unroll
  for (Probe<Rule>& probe : probes) visitor.claim(probe);
#pragma unroll
  for (const Probe<Rule>& probe : probes) visitor.keep(probe);
}

/// Called by a whole warp, as part of `threads` threads that share one task; the caller is number `thread`.
template <class Rule, class Visitor>
__device__ void expand_shared(const Task<Rule>& task, unsigned thread, unsigned threads, Visitor& visitor) {
  for (std::uint64_t first = thread; first - lane() < task.row.count; first += kArcsInFlight * threads) {
    visit_arcs<Rule>(visitor, [&](unsigned i) {
      const std::uint64_t index = first + i * threads;
      const bool real = index < task.row.count;
      return LaneArc<Rule>{real, task.vertex, task.key, task.row.begin + (real ? index : 0)};
    });
  }
}

/// Called by a whole warp: its lanes share the arcs of all their tasks evenly. Returns how many there were.
template <unsigned InFlight = kArcsInFlight, class Rule, class Visitor>
__device__ unsigned expand_by_warp(const Task<Rule>& task, Visitor& visitor) {
  const WarpRuns runs(task.row.count);
  for (unsigned first = 0; first < runs.total(); first += InFlight * kLanes) {
    visit_arcs<Rule, InFlight>(visitor, [&](unsigned i) {
      const unsigned item = first + i * kLanes + lane();
      const WarpRuns::Place place = runs.find(item);
      return LaneArc<Rule>{item < runs.total(), from_lane(task.vertex, place.lane),
                           from_lane(task.key, place.lane),
                           from_lane(task.row.begin, place.lane) + place.index};
    });
  }
  return runs.total();
}

/// Called by a whole warp: lists hubs' rows in chunks, for the whole grid to take after a barrier, and
/// empties their tasks. If the list has no room, they stay as they are.
template <class Rule>
__device__ void set_hubs_aside(Task<Rule>& task, const ChunkList& chunks) {
  const bool hub = task.row.count > kGpuHubArcs;
  if (kOnRaster<Rule> || ballot(hub) == 0) return;
  const WarpRuns runs(hub ? ceil_div(task.row.count, kChunkArcs) : 0);
  const std::uint64_t first = from_lane(lane() == 0 ? fetch_add(chunks.size, runs.total()) : 0, 0);
  if (first + runs.total() > chunks.capacity) [[unlikely]] {
    for (std::uint64_t place = first + lane(); place < chunks.capacity; place += kLanes)
      chunks.items[place] = {};
    return;
  }
  for (unsigned i = lane(); i - lane() < runs.total(); i += kLanes) {
    const WarpRuns::Place place = runs.find(i);
    const Row rest = Row{from_lane(task.row.begin, place.lane), from_lane(task.row.count, place.lane)}.after(
        place.index * kChunkArcs);
    const Chunk chunk{rest.begin, from_lane(task.key, place.lane), from_lane(task.vertex, place.lane),
                      rest.count < kChunkArcs ? rest.count : kChunkArcs};
    if (i < runs.total()) chunks.items[first + i] = chunk;
  }
  if (hub) task.row.count = 0;
}

/// Called by the whole grid, after the barrier that follows `set_hubs_aside`.
template <class Rule, class Visitor>
__device__ void expand_chunks(const ChunkList& list, std::uint64_t size, Visitor& visitor) {
  const Chunk* chunks = list.items;
  const std::uint64_t count = std::min(size, list.capacity);
  if (warp_in_grid() >= count) return;
  Chunk next = chunks[warp_in_grid()];
  for (std::uint64_t i = warp_in_grid(); i < count;) {
    const Task<Rule> task{next.vertex, static_cast<typename Rule::Key>(next.key), {next.begin, next.count}};
    i += warps_in_grid();
    if (i < count) next = chunks[i];  // on its way while this one is expanded
    expand_shared(task, lane(), kLanes, visitor);
  }
}

/// Called by the whole grid: shares a list out to warps, `visit(has_item, vertex)` for 32 lanes at a time.
/// A short list is spread thinly, since each of its items may be a lot of work.
template <class Visit>
__device__ void for_each_listed(const Vertex* list, std::uint64_t size, Visit&& visit) {
  const unsigned warps = warps_in_grid();
  const unsigned each = size < kLanes * warps ? (static_cast<unsigned>(size) + warps - 1) / warps : kLanes;
  for (std::uint64_t first = warp_in_grid() * each; first < size; first += each * warps) {
    const bool has_item = lane() < each && first + lane() < size;
    visit(has_item, list[has_item ? first + lane() : first]);
  }
}

/// Called by a whole warp, for a pull: each lane scans its own row for the best offer to its vertex, until
/// `visitor.enough(best, last_arc)`. Once few arcs are left, or rows prove long, the warp shares the rest.
/// Returns the arcs that the calling lane answers for.
template <class Rule, class Visitor>
__device__ std::uint32_t scan_rows(Task<Rule> task, Visitor& visitor, const ChunkList& chunks) {
  constexpr unsigned kMostTurns = 8;
  constexpr unsigned kOnePass = kArcsInFlight * kLanes;
  std::uint32_t examined = 0;
  Probe<Rule> best{false, task.vertex, 0, task.key};
  for (unsigned turn = 0; turn < kMostTurns; ++turn) {
    if (warp_sum(task.row.count <= kOnePass ? task.row.count : kOnePass + 1) <= (turn == 0 ? 0 : kOnePass))
      break;
    LaneArc<Rule> arcs[kArcsInFlight];
    Probe<Rule> probes[kArcsInFlight];
    look_at(visitor, arcs, probes, [&](unsigned i) {
      const bool real = i < task.row.count;
      return LaneArc<Rule>{real, task.vertex, task.key, real ? task.row.begin + i : 0};
    });
#pragma unroll
    for (const Probe<Rule>& probe : probes) {
      if (probe.wins && (!best.wins || probe.offer < best.offer)) best = probe;
    }
    task.key = best.offer;
    examined += task.row.count < kArcsInFlight ? task.row.count : kArcsInFlight;
    task.row = visitor.enough(best, arcs[kArcsInFlight - 1]) ? Row{} : task.row.after(kArcsInFlight);
  }
  visitor.claim(best);
  visitor.keep(best);
  examined += task.row.count;
  if (ballot(task.row.count > 0) == 0) return examined;
  set_hubs_aside(task, chunks);
  expand_by_warp(task, visitor);
  return examined;
}

}  // namespace brushfire::detail::gpu
