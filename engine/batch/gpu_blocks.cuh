#pragma once

#include <brushfire/engine/batch/blocks.hpp>
#include <brushfire/engine/gpu/expand.cuh>
#include <brushfire/frontier/gpu/atomics.cuh>
#include <brushfire/frontier/gpu/runtime.cuh>
#include <brushfire/frontier/gpu/warp.cuh>

#include <cstdint>

// Searches side by side, each in one block of the GPU, so that its rounds end in a block's barrier and not a
// grid's. A search keeps a worklist of (key, vertex) entries, one for each time that a label fell. In a round
// it expands the nearest of them and carries the others over, so labels may be set too high and corrected
// later. "Nearest" is a quantile of a sample of the worklist, which no scale or spread of weights can
// mislead.
namespace brushfire::detail::batch {

template <class Rule>
class BlockSearch {
  using Key = typename Rule::Key;
  using Probe = gpu::Probe<Rule>;
  using Entry = detail::Entry<Key>;

 public:
  __device__ BlockSearch(const Rule& rule, const BlockBatch& batch)
      : rule_(rule),
        batch_(batch),
        labels_(static_cast<Key*>(batch.labels) + std::uint64_t{blockIdx.x} * batch.vertices),
        in_(static_cast<Entry*>(batch.worklists) + std::uint64_t{blockIdx.x} * 2 * batch.worklist_entries),
        out_(in_ + batch.worklist_entries) {}

  __device__ void run() {
    // A round reads one size, counts into the next and clears the third, so one barrier is enough.
    __shared__ std::uint32_t sizes[3];
    __shared__ std::uint32_t listed;
    listed_ = &listed;
    Extent& extent = batch_.extents[blockIdx.x];
    bound_ = static_cast<Key>(batch_.begin ? batch_.limit : extent.bound);
    if (threadIdx.x == 0) {
      sizes[0] = batch_.begin ? 1 : pause().pending;
      sizes[1] = 0;
      listed = batch_.begin ? 1 : static_cast<std::uint32_t>(extent.listed);
      if (batch_.begin) seed();
    }
    const std::uint64_t targets = batch_.columns.entries(row());
    std::uint64_t since_bound = 0;
    std::uint32_t size = 0;
    for (unsigned round = 0;; ++round) {
      __syncthreads();
      size = sizes[round % 3];
      if (size == 0 || size > batch_.worklist_entries || round == batch_.rounds) break;
      if (threadIdx.x == 0) sizes[(round + 2) % 3] = 0;
      // Reading the targets must stay a small part of the work.
      since_bound += size + blockDim.x;
      if (batch_.columns.targets != nullptr && since_bound > 8 * (targets + blockDim.x)) {
        tighten_bound(targets);
        since_bound = 0;
      }
      if (batch_.nearest > 0) stop_at_nearest();
      out_size_ = sizes + (round + 1) % 3;
      if (gpu::warp_in_block() * gpu::kLanes < size) advance(size);
      Entry* const emptied = in_;
      in_ = out_;
      out_ = emptied;
    }
    if (threadIdx.x != 0) return;
    pause().pending = size;
    extent = {bound_, listed};
    gpu::fetch_min(&batch_.verdict->longest_inverted, ~std::uint64_t{listed});
    if (size > 0) batch_.verdict->unfinished = true;
    if (size > batch_.worklist_entries) batch_.verdict->crowded = true;
  }

  // The visitor of expand.cuh.

  [[nodiscard]] __device__ const RowsOf<Rule>& rows() const { return rows_for(rule_, batch_.rows); }

  [[nodiscard]] __device__ Probe look(const gpu::LaneArc<Rule>& arc) const {
    const Key offer = rule_.offer(arc.owner, arc.key, arc.other, arc.weight);
    const bool wins = arc.real && offer <= bound_ && (!batch_.look_first || offer < label(arc.other));
    return {wins, arc.other, 0, offer};
  }

  __device__ void claim(Probe& probe) const {
    if (probe.wins) probe.answer = gpu::fetch_min(labels_ + probe.vertex, probe.offer);
  }

  __device__ void keep(const Probe& probe) const {
    const bool won = probe.wins && probe.offer < probe.answer;
    if (won && probe.offer == batch_.ceiling) batch_.verdict->saturated = true;
    append(won, {probe.vertex, probe.offer});
    if (batch_.list_capacity == 0) return;
    const bool first = won && probe.answer == ~Key{0};
    const std::uint32_t place = take_place(first, listed_);
    if (first) note_first(place, probe.vertex, probe.offer);
  }

 private:
  [[nodiscard]] __device__ std::size_t row() const { return batch_.first + blockIdx.x; }
  [[nodiscard]] __device__ Pause& pause() const { return batch_.pauses[blockIdx.x]; }
  /// Atomics bypass the multiprocessor's cache, so loads of labels must too.
  [[nodiscard]] __device__ Key label(Vertex vertex) const { return __ldcg(labels_ + vertex); }

  __device__ void seed() const {
    const Vertex source = batch_.sources[row()];
    const auto start = static_cast<Key>(batch_.start);
    labels_[source] = start;
    in_[0] = {source, start};
    pause() = {1, 0, kNoKey};
    note_first(0, source, start);
  }

  /// A vertex has its first label.
  __device__ void note_first(std::uint32_t place, Vertex vertex, Key key) const {
    if (place < batch_.list_capacity)
      batch_.lists[std::uint64_t{blockIdx.x} * batch_.list_capacity + place] = vertex;
    if (batch_.nearest > 0 && batch_.columns.has(vertex) && gpu::fetch_add(&pause().met, 1U) < batch_.nearest)
      gpu::fetch_min(&pause().farthest_inverted, ~std::uint64_t{key});
  }

  /// Called by the whole block. Labels only fall, so enough targets end at or below those they were met with.
  __device__ void stop_at_nearest() {
    if (__ldcg(&pause().met) >= batch_.nearest)
      bound_ = min(bound_, static_cast<Key>(~__ldcg(&pause().farthest_inverted)));
    __syncthreads();  // all have read both cells before this round changes either
  }

  /// Called by the whole block. No key above the farthest target's label can improve a target.
  __device__ void tighten_bound(std::uint64_t targets) {
    __shared__ std::uint64_t nearest_inverted;
    if (threadIdx.x == 0) nearest_inverted = ~std::uint64_t{0};
    __syncthreads();
    Key farthest = 0;
    for (std::uint64_t i = threadIdx.x; i < targets; i += blockDim.x) {
      farthest = max(farthest, label(batch_.columns.targets_of(row())[i]));
    }
    const Key inverted = gpu::warp_min(static_cast<Key>(~farthest));
    if (gpu::lane() == 0) gpu::fetch_min(&nearest_inverted, inverted);
    __syncthreads();
    bound_ = min(bound_, static_cast<Key>(~nearest_inverted));
  }

  /// Called by a whole warp: the largest key that is due. It is a key of the worklist, so every round makes
  /// headway.
  [[nodiscard]] __device__ Key choose_threshold(std::uint32_t size) const {
    // A warp's worth of entries costs no more than one.
    const unsigned due = max(batch_.due_in_32, gpu::kLanes * gpu::kLanes / size);
    if (due >= gpu::kLanes) return bound_;
    const Key sample = in_[std::uint64_t{size} * gpu::lane() / gpu::kLanes].key;
    unsigned rank = 0;
#pragma unroll
    for (unsigned other = 0; other < gpu::kLanes; ++other)
      rank += gpu::from_lane(sample, other) <= sample ? 1 : 0;
    return gpu::warp_min(rank >= due ? sample : ~Key{0});
  }

  /// Called by a whole warp: its part of a round.
  __device__ void advance(std::uint32_t size) const {
    const Key threshold = choose_threshold(size);
    for (std::uint32_t i = threadIdx.x; i - gpu::lane() < size; i += blockDim.x) {
      const Entry entry = i < size ? in_[i] : Entry{0, ~Key{0}};
      const bool wanted = entry.key <= bound_;
      Row arcs;
      if (wanted && entry.key <= threshold) {
        const Key now = label(entry.vertex);
        arcs = rows().row(entry.vertex);
        if (now < entry.key) arcs.count = 0;  // a later entry stands for it
      }
      append(wanted && entry.key > threshold, entry);
      gpu::expand_by_warp<1>(gpu::Task<Rule>{entry.vertex, entry.key, arcs}, *this);
    }
  }

  /// Called by a whole warp: a place of its own for each lane that wants one.
  __device__ static std::uint32_t take_place(bool wanted, std::uint32_t* size) {
    const unsigned lanes = gpu::ballot(wanted);
    if (lanes == 0) return 0;
    return gpu::from_lane(gpu::lane() == 0 ? gpu::fetch_add(size, __popc(lanes)) : 0, 0) +
           gpu::rank_in(lanes);
  }

  /// Called by a whole warp. Entries that do not fit are counted, which ends the search.
  __device__ void append(bool wanted, Entry entry) const {
    const std::uint32_t place = take_place(wanted, out_size_);
    if (wanted && place < batch_.worklist_entries) out_[place] = entry;
  }

  const Rule& rule_;
  const BlockBatch& batch_;
  Key* labels_;
  Entry* in_;
  Entry* out_;
  std::uint32_t* out_size_ = nullptr;
  std::uint32_t* listed_ = nullptr;
  Key bound_ = 0;  ///< The largest key that matters.
};

template <class Rule>
__global__ void __launch_bounds__(kMostBlockThreads)
    search_in_blocks(const __grid_constant__ Rule rule, const __grid_constant__ BlockBatch batch) {
  BlockSearch<Rule>(rule, batch).run();
}

template <class Gpu, class Rule>
void launch_in_blocks(Gpu& backend, const Rule& rule, const BlockBatch& batch, unsigned threads) {
  const gpu::DeviceScope scope(backend.device());
  gpu::launch(search_in_blocks<Rule>, {batch.searches, threads}, backend.stream(), rule, batch);
}

}  // namespace brushfire::detail::batch
