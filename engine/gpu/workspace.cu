#include <brushfire/engine/detail/backends.hpp>
#include <brushfire/engine/gpu/sweeps.cuh>
#include <brushfire/engine/gpu/workspace.cuh>
#include <brushfire/frontier/gpu/multisplit.cuh>
#include <brushfire/frontier/gpu/sort_unique.cuh>

#include <algorithm>

namespace brushfire::detail::gpu {

std::uint64_t workspace_bytes(const Profile& graph) {
  // Wide labels, parents, two queues, two worklists, the bitmaps and the flags.
  constexpr std::uint64_t kBytesPerVertex = 29;
  return kBytesPerVertex * graph.vertices + 32 * static_cast<std::uint64_t>(kGpuTuning.small_worklist) +
         ChunkList::capacity_for(graph.arcs) * sizeof(Chunk);
}

DeviceWorkspace::DeviceWorkspace(const Prepared& prepared, const std::shared_ptr<Executor>& executor)
    : Workspace(prepared, executor, kGpuTuning),
      mailbox_(executor->allocate_bytes(sizeof(Progress), Executor::Memory::kMailbox)) {}

/// An exception may have left kernels running. A caller's stream may be gone by now.
DeviceWorkspace::~DeviceWorkspace() {
  if (stream().owned()) executor().wait_quietly();
}

Shape DeviceWorkspace::local_shape() const {
  return shape_for(std::uint64_t{Touched::pages_for(graph().vertices)} * kLanes);
}

/// Kernels write the list straight to pinned memory; a long one, in several pieces.
std::span<const Found> DeviceWorkspace::reached() {
  constexpr std::uint64_t kFirstPiece = 1 << 14;
  constexpr std::uint64_t kLaterPiece = 1 << 20;
  const DeviceScope scope(prepared().device_number);
  const Listing from{scratch(), keys(), settings().unreached, graph().vertices, local()};
  const Vertex pages = Touched::pages_for(from.vertices);
  auto* places = reserve<Vertex>(page_places_, pages);
  std::uint64_t& total = mailbox()->vertices;
  const auto piece_at = [&](std::uint64_t first, std::uint64_t capacity) {
    auto* list = reserve_mailbox<Found>(found_mailbox_, capacity);
    launch(write_found, local_shape(), stream(), from, places, first, list, capacity);
    stream().wait();
    return std::span<const Found>(list, std::min(capacity, total - first));
  };
  launch(count_found, local_shape(), stream(), from, places);
  launch(place_pages, {1, kBlockThreads, kBlockWarps * sizeof(Vertex)}, stream(), places, pages, &total);
  const std::span<const Found> first = piece_at(0, kFirstPiece);
  if (first.size() == total) return first;
  found_.assign(first.begin(), first.end());
  found_.reserve(total);
  while (found_.size() < total) {
    const std::span<const Found> piece = piece_at(found_.size(), kLaterPiece);
    found_.insert(found_.end(), piece.begin(), piece.end());
  }
  return found_;
}

void DeviceWorkspace::reset(const Clear* clear) {
  const DeviceScope scope(prepared().device_number);
  reserve<Tally>(tallies_, kTallies);
  reserve<Chunk>(chunks_, ChunkList::capacity_for(prepared().raster ? 0 : prepared().profile.arcs));
  if (settings().options.trace) reserve<Round>(trace_, kRoundsPerLaunch);
  if (settings().staged)
    reserve<std::uint64_t>(multisplit_, multisplit_scratch_words(scratch().queue_capacity));
  if (settings().options.dedup == Dedup::kSort)
    reserve<std::byte>(sort_, sort_unique_scratch_bytes(scratch().queue_capacity));
  if (scratch().arc_flags != nullptr)
    stream().zero(scratch().arc_flags, words_for(prepared().profile.arcs) * sizeof(Word));
  if (clear != nullptr)
    return launch(undo_scratch, local_shape(), stream(), *clear, graph().vertices, tallies());
  launch(fill_scratch, shape_for(graph().vertices / 16), stream(), scratch(), graph().vertices,
         settings().format, tallies());
}

void DeviceWorkspace::clear_tallies() const {
  launch(fill_scratch, shape_for(0), stream(), Scratch{}, 0, settings().format, tallies());
}

std::unique_ptr<Workspace> make_workspace(const Prepared& prepared,
                                          const std::shared_ptr<Executor>& executor) {
  return std::make_unique<DeviceWorkspace>(prepared, executor);
}

}  // namespace brushfire::detail::gpu
