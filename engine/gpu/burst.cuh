#pragma once

#include <brushfire/engine/detail/rule.hpp>
#include <brushfire/engine/gpu/job.cuh>
#include <brushfire/engine/schedule/bursts.hpp>
#include <brushfire/frontier/gpu/block_queue.cuh>

#include <algorithm>

namespace brushfire::detail::gpu {

/// The shared memory of a burst. It fits the 64 KiB of the oldest cards.
template <class Key>
struct BurstMemory {
  static constexpr unsigned kRing = 1024 / sizeof(Entry<Key>);

  Entry<Key> rings[kBlockWarps][kRing];
  BlockQueue<Entry<Key>, 28 * kRing> spilled;
};

/// One warp's part in a burst's round. Entries inside the window go round its own ring, with no barrier
/// between hops; all others are spilled to the next worklist. Each entry is made by the one atomic that set
/// its key, so no marks are needed.
template <class Rule>
class LocalSearch {
 public:
  using Key = typename Rule::Key;
  using Item = Entry<Key>;

  __device__ LocalSearch(const Job<Rule>& job, const Team& team, BurstMemory<Key>& memory,
                         Item* next_worklist, const RoundPlan& plan)
      : job_(job),
        team_(team),
        memory_(memory),
        ring_(memory.rings[warp_in_block()]),
        next_worklist_{next_worklist, team.counter(Tally::kVertices), job.settings.worklist_capacity},
        high_(static_cast<Key>(plan.window.high)),
        plan_(plan) {}

  /// Takes the warp's share of `size` entries, and follows what they lead to.
  template <class EntryAt>
  __device__ void search(std::uint32_t size, EntryAt&& entry_at) {
    const unsigned warps = warps_in_grid();
    // Where most warps are idle, there is nothing to share out, and a barrier only delays the few.
    const unsigned most_steps = job_.settings.burst_steps * (2 * size < warps ? 2 : 1);
    // Neighbours in the worklist are often neighbours in the graph, and so all busy or all idle. Dealing them
    // out singly evens the load, which is worth far more than reading them in a row.
    for (std::uint32_t next = warp_in_grid(); next < size;) {
      for (; next < size && size_ + kLanes <= kRing; next += kLanes * warps) {
        const std::uint32_t own = next + lane() * warps;
        take(own < size, entry_at(own < size ? own : next));
      }
      for (unsigned steps = 0; steps < most_steps && size_ > 0;) {
        if constexpr (kOnRaster<Rule>) {
          size_ << rows().shift > kLanes ? expand_cells<2>() : expand_cells<1>();
          ++steps;
        } else {
          steps += step();
        }
      }
      for (unsigned i = lane(); i < size_; i += kLanes) spill(ring_[(head_ + i) % kRing]);
      size_ = 0;
      __syncwarp();  // the ring is read before it is refilled
    }
  }

  /// Called by the whole grid: lists the vertices that the plan recalls, and finds the least key beyond them.
  __device__ void recall() {
    const auto first = static_cast<Key>(plan_.recall_from);
    const auto horizon = static_cast<Key>(plan_.horizon);
    Key beyond = Rule::kUnreached;
    for (std::uint64_t tile = thread_in_grid(); tile < job_.graph.vertices;
         tile += kRecallLoads * threads_in_grid()) {
      Key keys[kRecallLoads];
#pragma unroll
      for (unsigned i = 0; i < kRecallLoads; ++i) {
        const std::uint64_t vertex = tile + i * threads_in_grid();
        keys[i] = vertex < job_.graph.vertices ? __ldcg(job_.labels() + vertex) : Rule::kUnreached;
      }
#pragma unroll
      for (unsigned i = 0; i < kRecallLoads; ++i) {
        if (keys[i] >= horizon) {
          beyond = std::min(beyond, keys[i]);
        } else if (keys[i] >= first) {
          spill({static_cast<Vertex>(tile + i * threads_in_grid()), keys[i]});
        }
      }
    }
    __syncwarp();
    team_.lower(Tally::kLeastDeferred, beyond);
  }

  __device__ void expand_hubs(std::uint64_t chunks) {
    high_ = 0;
    HubVisitor visitor{{*this, true}};
    expand_chunks<Rule>(job_.chunks, chunks, visitor);
  }

  /// Called by the whole grid.
  __device__ const Tally& meet() {
    team_.lower(Tally::kLeast, least_);
    team_.add(Tally::kExamined, examined_);
    team_.add(Tally::kDeferred, deferred_ ? 1U : 0U);
    examined_ = 0;
    memory_.spilled.flush(next_worklist_, PlaceOnly{});
    return team_.barrier();
  }

  [[nodiscard]] __device__ const RowsOf<Rule>& rows() const { return job_.out(); }

  [[nodiscard]] __device__ Probe<Rule> look(const LaneArc<Rule>& arc) const {
    const Key offer = job_.rule.offer(arc.owner, arc.key, arc.other, arc.weight);
    return {arc.real, arc.other, arc.owner, offer};
  }

  /// The visitor of whole rows. In a busy warp a load from the nearest cache rules most offers out.
  struct RowVisitor {
    LocalSearch& search;
    bool busy;

    [[nodiscard]] __device__ const RowsOf<Rule>& rows() const { return search.rows(); }
    [[nodiscard]] __device__ Probe<Rule> look(const LaneArc<Rule>& arc) const {
      Probe<Rule> probe = search.look(arc);
      const bool hopeless = busy && probe.offer >= peek(search.job_.labels() + probe.vertex);
      search.examined_ += probe.wins && hopeless ? 1 : 0;
      probe.wins = probe.wins && !hopeless;
      return probe;
    }
    __device__ void claim(Probe<Rule>& probe) const { search.claim(probe); }
    __device__ void keep(const Probe<Rule>& probe) const { search.keep(probe); }
  };

  /// It spills all that it finds. `place` would too, but its ballot would be constant, and that crashes the
  /// ptxas of CUDA 12.4.
  struct HubVisitor : RowVisitor {
    __device__ void keep(const Probe<Rule>& probe) const {
      if (probe.wins && probe.offer < probe.answer) this->search.spill({probe.vertex, probe.offer});
      __syncwarp();
    }
  };

  /// Latency is all that counts here: no load comes before the atomic. A warp with nothing else to do fetches
  /// the target's row while the atomic is under way; for a busy one that would only waste bandwidth.
  __device__ void claim(Probe<Rule>& probe) {
    if (!probe.wins) return;
    probe.answer = fetch_min(job_.labels() + probe.vertex, probe.offer);
    if (probe.offer < high_ && size_ == 0) prefetch_row(probe.vertex);
    if (plan_.local) job_.scratch.touched.set(probe.vertex);
    ++examined_;
  }

  __device__ void keep(const Probe<Rule>& probe) {
    place(probe.wins && probe.offer < probe.answer, {probe.vertex, probe.offer});
  }

 private:
  static constexpr unsigned kRing = BurstMemory<Key>::kRing;
  static constexpr unsigned kRecallLoads = 32 / sizeof(Key);

  __device__ void prefetch_row(Vertex vertex) const {
    const GraphView& graph = job_.graph;
    if (kOnRaster<Rule>) return;
    if (graph.fixed_shift == 0) return prefetch(graph.out.offset_address(vertex));
    const std::uint64_t slot = graph.fixed_row(vertex).begin;
    prefetch(graph.fixed.targets + slot);
    if (sizeof(Key) == 8 && bytes_of(graph.fixed.weights.type) == 8)
      prefetch(graph.fixed.weights.address(slot));
  }

  __device__ void spill(const Item& item) {
    least_ = std::min(least_, item.key);
    deferred_ = deferred_ || item.key >= high_;
    if (!Rule::kWeighted || item.key < plan_.horizon)
      memory_.spilled.append(item, next_worklist_, PlaceOnly{});
  }

  __device__ void place(bool has_item, const Item& item) {
    const bool near = has_item && item.key < high_ && item.vertex < job_.graph.first_ghost;
    const unsigned near_lanes = ballot(near);
    const unsigned slot = size_ + rank_in(near_lanes);
    size_ = std::min(size_ + __popc(near_lanes), unsigned{kRing});
    if (near && slot < kRing) {
      ring_[(head_ + slot) % kRing] = item;
    } else if (has_item) {
      spill(item);
    }
    __syncwarp();  // the ring is written before it is read
  }

  /// A hub is set aside only from the worklist, where it has one live entry: so each is listed once.
  __device__ void take(bool has_item, const Item& item) {
    has_item = has_item && item.vertex < job_.graph.first_ghost;
    const bool near = has_item && item.key < high_;
    if (near) {
      prefetch_row(item.vertex);
      has_item = peek(job_.labels() + item.vertex) == item.key;
    }
    if (!kOnRaster<Rule> && job_.settings.graph.max_degree > kGpuHubArcs) {
      Task<Rule> task{item.vertex, item.key, near && has_item ? rows().row(item.vertex) : Row{}};
      const bool hub = task.row.count > kGpuHubArcs;
      if (ballot(hub) != 0) {
        team_.add(Tally::kArcs, std::uint64_t{hub ? task.row.count : 0});
        team_.lower(Tally::kLeastDeferred, hub ? item.key : Rule::kUnreached);
        set_hubs_aside(task, team_.list_of(job_.chunks));
      }
      has_item = has_item && !(hub && task.row.count == 0);
    }
    place(has_item, item);
  }

  /// Expands the oldest entries, with a lane for each slot of their fixed-width rows. Returns the trips to
  /// memory that it took.
  __device__ unsigned step() {
    const GraphView& graph = job_.graph;
    const unsigned shift = graph.fixed_shift;
    if (shift != 0 && size_ > kLanes >> shift && double_step()) return 1;
    const unsigned taken = std::min(size_, kLanes >> shift);
    const bool active = lane() >> shift < taken;
    const Item item = ring_[(head_ + (active ? lane() >> shift : 0)) % kRing];
    head_ += taken;
    size_ -= taken;
    __syncwarp();  // the entries are read before their places are reused

    bool more = active;
    const unsigned last_slot = (1U << shift) - 1;
    if (shift != 0) {
      const std::uint64_t slot = graph.fixed_row(item.vertex).begin + (lane() & last_slot);
      const Vertex to = graph.fixed.target(slot);
      const bool real = active && to < kMoreArcs;
      Probe<Rule> probe =
          look({real, item.vertex, item.key, slot, real ? to : item.vertex, Rule::weight(graph.fixed, slot)});
      claim(probe);
      keep(probe);
      more = active && to == kMoreArcs;
      if (ballot(more) == 0) return 1;
    }
    Task<Rule> task{item.vertex, item.key, more ? rows().row(item.vertex) : Row{}};
    // An entry may have been improved on while it waited. Asking costs no time, beside the load of the row.
    if (Rule::kWeighted && shift == 0 && __ldcg(job_.labels() + item.vertex) != item.key) task.row.count = 0;
    const bool hub = task.row.count > kGpuHubArcs;
    if (hub) spill(item);
    task.row = hub ? Row{} : task.row.after(last_slot);
    RowVisitor visitor{*this, warp_sum(task.row.count) >= kBusyWarpArcs};
    return 2 + (expand_by_warp(task, visitor) / (2 * kLanes));
  }

  /// Expands twice as many in the same trip, unless one has more arcs than slots. Returns whether it did.
  __device__ bool double_step() {
    const GraphView& graph = job_.graph;
    const unsigned shift = graph.fixed_shift;
    const unsigned taken = std::min(size_, 2 * kLanes >> shift);
    Probe<Rule> probes[2];
    bool more = false;
#pragma unroll
    for (unsigned i = 0; i < 2; ++i) {
      const unsigned place = (i * kLanes + lane()) >> shift;
      const Item item = ring_[(head_ + (place < taken ? place : 0)) % kRing];
      const std::uint64_t slot = graph.fixed_row(item.vertex).begin + (lane() & ((1U << shift) - 1));
      const Vertex to = graph.fixed.target(slot);
      const bool real = place < taken && to < kMoreArcs;
      more = more || to == kMoreArcs;
      probes[i] =
          look({real, item.vertex, item.key, slot, real ? to : item.vertex, Rule::weight(graph.fixed, slot)});
    }
    if (ballot(more) != 0) return false;
    head_ += taken;
    size_ -= taken;
    __syncwarp();  // the entries are read before their places are reused
#pragma unroll
    for (Probe<Rule>& probe : probes) claim(probe);
#pragma unroll
    for (const Probe<Rule>& probe : probes) keep(probe);
    return true;
  }

  /// Expands the oldest entries of a raster, with a lane for each neighbour and `Passes` entries for each
  /// lane. No load waits for another. A warp with a queue also loads labels, to drop stale entries and
  /// hopeless offers.
  template <unsigned Passes>
  __device__ void expand_cells() {
    constexpr bool kBusy = Passes > 1;
    const RasterRows& raster = rows();
    const unsigned taken = std::min(size_, Passes * kLanes >> raster.shift);
    const unsigned slot = lane() & ((1U << raster.shift) - 1);
    const RasterStep step = raster.step(slot);
    LaneArc<Rule> arcs[Passes];
    Key own[Passes];
    Key seen[Passes];
    double costs[Passes][2];
#pragma unroll
    for (unsigned i = 0; i < Passes; ++i) {
      const unsigned place = (i * kLanes + lane()) >> raster.shift;
      const Item item = ring_[(head_ + (place < taken ? place : 0)) % kRing];
      own[i] = kBusy ? __ldcg(job_.labels() + item.vertex) : item.key;
      const std::uint64_t arc = raster.row(item.vertex).begin | slot;
      arcs[i] = {place < taken, item.vertex, item.key, arc, step.neighbour(arc)};
      seen[i] = kBusy ? peek(job_.labels() + arcs[i].other) : Rule::kUnreached;
    }
    const auto load_costs = [&](const auto* typed) {
#pragma unroll
      for (unsigned i = 0; i < Passes; ++i) {
        costs[i][0] = typed[arcs[i].owner];
        costs[i][1] = typed[arcs[i].other];
      }
    };
    raster.wide ? load_costs(static_cast<const double*>(raster.costs))
                : load_costs(static_cast<const float*>(raster.costs));
    Probe<Rule> probes[Passes];
#pragma unroll
    for (unsigned i = 0; i < Passes; ++i) {
      LaneArc<Rule>& arc = arcs[i];
      if (!RasterRows::is_open(costs[i][1])) arc.other = arc.owner;
      arc.weight = Rule::weight(raster, arc.index, step.weight(costs[i][0], costs[i][1]));
      probes[i] = look(arc);
      const bool live = arc.real && own[i] == arc.key;
      probes[i].wins = live && probes[i].offer < seen[i];
      examined_ += live && !probes[i].wins ? 1 : 0;
    }
    head_ += taken;
    size_ -= taken;
    __syncwarp();  // the entries are read before their places are reused
#pragma unroll
    for (Probe<Rule>& probe : probes) claim(probe);
#pragma unroll
    for (const Probe<Rule>& probe : probes) keep(probe);
  }

  const Job<Rule>& job_;
  const Team& team_;
  BurstMemory<Key>& memory_;
  Item* ring_;
  Queue<Item> next_worklist_;
  Key high_;
  const RoundPlan& plan_;  // in shared memory, since no register is free
  Key least_ = Rule::kUnreached;
  unsigned head_ = 0;
  unsigned size_ = 0;
  std::uint32_t examined_ = 0;
  bool deferred_ = false;
};

/// The resident kernel's way to run bursts.
template <class Rule>
struct Bursts {
  using Key = typename Rule::Key;
  using Memory = BurstMemory<Key>;

  BRUSHFIRE_HD static bool runs(Step step) { return step == Step::kBurst; }

  __device__ static void start(Memory& memory) { memory.spilled.start(); }

  __device__ static void run(const Job<Rule>& job, const Team& team, const Progress& now,
                             const RoundPlan& plan, Memory& memory) {
    const bool odd = now.rounds % 2 != 0;
    const DoubleBuffer<void> worklists = job.scratch.worklists.swapped_if(odd);
    const Vertex* queue =
        plan.from == FrontierForm::kWorklist ? nullptr : job.scratch.queues.swapped_if(odd).in;
    LocalSearch<Rule> search(job, team, memory, static_cast<Entry<Key>*>(worklists.out), plan);
    search.search(static_cast<std::uint32_t>(now.vertices), [&](std::uint32_t i) {
      return queue == nullptr ? static_cast<const Entry<Key>*>(worklists.in)[i]
                              : Entry<Key>{queue[i], peek(job.labels() + queue[i])};
    });
    if constexpr (Rule::kWeighted) {
      if (plan.recalls()) [[unlikely]]
        search.recall();
    }
    const Tally& total = search.meet();
    if (kOnRaster<Rule> || total[Tally::kChunks] == 0 || hubs_end_burst(total[Tally::kArcs], job.settings))
      return;
    search.expand_hubs(total[Tally::kChunks]);
    search.meet();
  }
};

}  // namespace brushfire::detail::gpu
