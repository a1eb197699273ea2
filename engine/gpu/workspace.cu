#include <brushfire/engine/detail/backends.hpp>
#include <brushfire/engine/gpu/workspace.cuh>
#include <brushfire/frontier/error.hpp>
#include <brushfire/frontier/gpu/sort_unique.cuh>

#include <algorithm>

namespace brushfire::detail::gpu {
namespace {

/// Every hub has more than `kGpuHubArcs` arcs, so none has more chunks than its arcs over that.
std::uint64_t most_chunks(const Profile& graph) { return graph.arcs / kGpuHubArcs + 1; }

/// Buffers end on a whole vector, so the last store may pass `bytes`.
__device__ void fill(void* memory, std::uint64_t bytes, std::uint64_t pattern) {
  if (memory == nullptr) return;
  const auto low = static_cast<unsigned>(pattern);
  const auto high = static_cast<unsigned>(pattern >> 32);
  for (std::uint64_t i = thread_in_grid(); i * sizeof(uint4) < bytes; i += threads_in_grid()) {
    static_cast<uint4*>(memory)[i] = {low, high, low, high};
  }
}

__global__ void fill_scratch(Scratch arrays, std::uint64_t vertices, std::size_t key_bytes,
                             std::uint64_t unreached, Tally* tallies) {
  fill(arrays.labels, vertices * key_bytes, key_bytes == 8 ? unreached : unreached << 32 | unreached);
  fill(arrays.parents, vertices * sizeof(Vertex), ~std::uint64_t{0});
  fill(arrays.bitmaps.in, words_for(vertices) * sizeof(Word), 0);
  fill(arrays.bitmaps.out, words_for(vertices) * sizeof(Word), 0);
  fill(arrays.far_marks, words_for(vertices) * sizeof(Word), 0);
  if (const unsigned i = thread_in_grid(); i < kTallies * Tally::kFields) {
    tallies[i / Tally::kFields][i % Tally::kFields] = Tally::neutral(i % Tally::kFields);
  }
}

/// A lone source comes as a parameter, which saves a trip over the bus.
__global__ void seed_scratch(Scratch arrays, const Vertex* sources, std::uint64_t count, Vertex first,
                             std::size_t key_bytes, bool visit) {
  for (std::uint64_t i = thread_in_grid(); i < count; i += threads_in_grid()) {
    const Vertex source = i == 0 ? first : sources[i];
    if (arrays.parents != nullptr) arrays.parents[source] = source;
    if (arrays.labels == nullptr) continue;
    arrays.queues.in[i] = source;
    if (visit) fetch_insert(arrays.bitmaps.in, source);
    if (key_bytes == 8) {
      static_cast<std::uint64_t*>(arrays.labels)[source] = 0;
    } else {
      static_cast<std::uint32_t*>(arrays.labels)[source] = 0;
    }
  }
}

template <class Key>
__global__ void find_key(const void* labels, Vertex vertices, std::uint64_t key, std::uint64_t* found) {
  bool seen = false;
#pragma unroll 8
  for (Vertex vertex = thread_in_grid(); vertex < vertices; vertex += threads_in_grid()) {
    seen |= static_cast<const Key*>(labels)[vertex] == key;
  }
  if (ballot(seen) != 0 && lane() == 0) *found = 1;
}

/// One block for each multiprocessor, or fewer where the graph could not keep them busy.
unsigned count_blocks(const Prepared& prepared) {
  int multiprocessors = 0;
  check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, prepared.device_number),
        "describing itself");
  const std::uint64_t useful = (prepared.profile.arcs + prepared.profile.vertices) / (2 * kBlockThreads) + 1;
  return static_cast<unsigned>(std::min<std::uint64_t>(useful, multiprocessors));
}

}  // namespace

DeviceWorkspace::DeviceWorkspace(const Prepared& prepared)
    : Workspace(prepared, kGpuTuning),
      blocks_(count_blocks(prepared)),
      mailbox_(allocate_pinned(sizeof(Progress))) {
  reserve<Tally>(tallies_, kTallies);
  reserve<Chunk>(chunks_, most_chunks(prepared.profile));
}

std::uint64_t DeviceWorkspace::bytes_needed(const Profile& graph) {
  constexpr std::uint64_t kBytesPerVertex =
      29;  // wide labels, parents, two queues, two piles and the bitmaps
  return kBytesPerVertex * graph.vertices + 32 * std::uint64_t{kSmallPile} +
         most_chunks(graph) * sizeof(Chunk);
}

std::shared_ptr<void> DeviceWorkspace::allocate(std::size_t bytes) const { return allocate_lasting(bytes); }

void DeviceWorkspace::download(void* to, const void* from, std::size_t bytes) const {
  stream_.copy(to, from, bytes);
  stream_.wait();
}

bool DeviceWorkspace::holds(std::uint64_t key) const {
  std::uint64_t* found = &mailbox()->vertices;
  *found = 0;
  launch(key_bytes() == 8 ? find_key<std::uint64_t> : find_key<std::uint32_t>,
         shape_for(graph().vertices / 8), stream_, scratch().labels, graph().vertices, key, found);
  stream_.wait();
  return *found != 0;
}

Shape DeviceWorkspace::resident_shape(const void* kernel, std::size_t shared_bytes) {
  if (std::find(checked_kernels_.begin(), checked_kernels_.end(), kernel) == checked_kernels_.end()) {
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(shared_bytes)),
          "reserving shared memory");
    int resident = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, kBlockThreads, shared_bytes),
          "sizing a kernel");
    if (resident == 0)
      throw ResourceError("this GPU's multiprocessors are too small to hold a block of the engine");
    checked_kernels_.push_back(kernel);
  }
  return {blocks_, kBlockThreads, shared_bytes, true};
}

void DeviceWorkspace::reset() {
  if (terms().options.trace) reserve<Round>(trace_, kRoundsPerLaunch);
  if (terms().staged) reserve<MultisplitScratch>(multisplit_, 1);
  if (terms().options.dedup == Dedup::kSort)
    reserve<std::byte>(sort_, sort_unique_scratch_bytes(scratch().queue_capacity));
  if (scratch().arc_flags != nullptr)
    stream_.zero(scratch().arc_flags, words_for(prepared().profile.arcs) * sizeof(Word));
  if (sources().size_bytes() > pinned_sources_.bytes)
    pinned_sources_ = {allocate_pinned(sources().size_bytes()), sources().size_bytes()};
  std::copy(sources().begin(), sources().end(), static_cast<Vertex*>(pinned_sources_.memory.get()));

  Scratch arrays = scratch();
  if (terms().weighted) arrays.parents = nullptr;  // they are linked afterwards
  fill_and_seed(arrays);
}

void DeviceWorkspace::reset_parents() const {
  Scratch arrays;
  arrays.parents = scratch().parents;
  fill_and_seed(arrays);
}

void DeviceWorkspace::fill_and_seed(const Scratch& arrays) const {
  launch(fill_scratch, shape_for(graph().vertices / 16), stream_, arrays, graph().vertices, key_bytes(),
         terms().unreached, tallies());
  if (sources().empty()) return;
  launch(seed_scratch, shape_for(sources().size()), stream_, arrays,
         static_cast<const Vertex*>(pinned_sources_.memory.get()), sources().size(), sources().front(),
         key_bytes(), !terms().weighted);
}

std::unique_ptr<Workspace> make_workspace(const Prepared& prepared) {
  return std::make_unique<DeviceWorkspace>(prepared);
}

}  // namespace brushfire::detail::gpu
