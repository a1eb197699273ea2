// The two jobs of preparation that CUB does. They take long to compile, so they have a file of their own.
#include <brushfire/engine/gpu/executor.cuh>
#include <brushfire/frontier/error.hpp>

#include <algorithm>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <limits>
#include <string>
#include <type_traits>

namespace brushfire::detail::gpu {
namespace {

using SortCount = std::conditional_t<(CUDART_VERSION >= 13000), std::int64_t, int>;

/// Queues one of CUB's calls, which size their scratch when given none.
template <class Call>
void with_scratch(const Stream& stream, const char* doing, Call call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes), doing);
  const auto scratch = allocate_device(bytes, stream);
  check(call(scratch.get(), bytes), doing);
}

struct Stretch {
  Vertex rows;
  std::uint64_t begin;
  std::uint64_t arcs;
};

/// The longest run of rows from `first` that holds at most `most_arcs`, or else that row alone.
__global__ void find_stretch(Rows rows, Vertex first, Vertex most_rows, std::uint64_t most_arcs,
                             Stretch* stretch) {
  const std::uint64_t begin = rows.row(first).begin;
  Vertex fitting = 1;
  for (Vertex step = 1U << 31; step > 0; step /= 2) {
    if (step <= most_rows - fitting && rows.row(first + fitting + step - 1).end() - begin <= most_arcs)
      fitting += step;
  }
  *stretch = {fitting, begin, rows.row(first + fitting - 1).end() - begin};
}

__global__ void rebase_offsets(Rows rows, Vertex first, Stretch stretch, std::int64_t* offsets) {
  for (Vertex i = thread_in_grid(); i <= stretch.rows; i += threads_in_grid()) {
    offsets[i] = static_cast<std::int64_t>(i < stretch.rows ? rows.row(first + i).begin - stretch.begin
                                                            : stretch.arcs);
  }
}

template <class Key>
void sort_stretch(const Rows& rows, const SortColumns& columns, Vertex first, const Stretch& stretch,
                  const Stream& stream) {
  if (stretch.arcs > std::numeric_limits<SortCount>::max()) {
    throw ResourceError(
        "vertex " + std::to_string(first) + " has " + std::to_string(stretch.arcs) +
        " arcs, which is more than CUDA 12 can sort; build with CUDA 13, or use the CPU backend");
  }
  const auto offsets = std::static_pointer_cast<std::int64_t>(
      allocate_device((stretch.rows + 1) * sizeof(std::int64_t), stream));
  const auto spare_keys = allocate_device(stretch.arcs * sizeof(Key), stream);
  const auto spare_values = allocate_device(stretch.arcs * sizeof(Vertex), stream);
  launch(rebase_offsets, shape_for(stretch.rows), stream, rows, first, stretch, offsets.get());

  Key* own_keys = static_cast<Key*>(columns.keys) + stretch.begin;
  Vertex* own_values = columns.values + stretch.begin;
  cub::DoubleBuffer<Key> keys(own_keys, static_cast<Key*>(spare_keys.get()));
  cub::DoubleBuffer<Vertex> values(own_values, static_cast<Vertex*>(spare_values.get()));
  with_scratch(stream, "sorting arcs", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSegmentedSort::SortPairs(scratch, bytes, keys, values,
                                               static_cast<SortCount>(stretch.arcs), stretch.rows,
                                               offsets.get(), offsets.get() + 1, stream);
  });
  if (keys.Current() != own_keys) stream.copy(own_keys, keys.Current(), stretch.arcs * sizeof(Key));
  if (values.Current() != own_values)
    stream.copy(own_values, values.Current(), stretch.arcs * sizeof(Vertex));
  stream.wait();
}

/// CUDA 12's scan counts in `int`. Each piece starts on the last sum of the one before, and so carries it on.
template <class Offset>
void scan_in_place(Offset* offsets, std::uint64_t count, const Stream& stream) {
  constexpr std::uint64_t kPiece = 1 << 27;
  for (std::uint64_t first = 0; first + 1 < count; first += kPiece - 1) {
    with_scratch(stream, "summing degrees", [&](void* scratch, std::size_t& bytes) {
      return cub::DeviceScan::InclusiveSum(scratch, bytes, offsets + first, offsets + first,
                                           static_cast<int>(std::min(count - first, kPiece)), stream);
    });
  }
}

}  // namespace

/// It works a stretch of rows at a time, so that its scratch is an eighth of the arcs, or the longest row.
void DeviceExecutor::sort_rows(const Rows& rows, Vertex vertices, std::uint64_t arcs, std::size_t key_bytes,
                               const SortColumns& from, const SortColumns& to) const {
  constexpr Vertex kMostRows = 1 << 24;
  const DeviceScope scope(device_);
  if (from.keys != to.keys) stream_.copy(to.keys, from.keys, arcs * key_bytes);
  if (from.values != to.values) stream_.copy(to.values, from.values, arcs * sizeof(Vertex));
  const std::uint64_t most_arcs = std::clamp<std::uint64_t>(arcs / 8, 1 << 16, 1 << 29);
  const Array<Stretch> found = scratch<Stretch>(1);
  for (Vertex first = 0; first < vertices;) {
    launch(find_stretch, {1, 1}, stream_, rows, first, std::min(vertices - first, kMostRows), most_arcs,
           found.data());
    const Stretch stretch = read(found.data());
    if (stretch.arcs > 0)
      (key_bytes == 8 ? sort_stretch<std::int64_t> : sort_stretch<std::int32_t>)(rows, to, first, stretch,
                                                                                 stream_);
    first += stretch.rows;
  }
}

void DeviceExecutor::sum_in_place(std::uint32_t* counts, std::uint64_t size) const {
  const DeviceScope scope(device_);
  scan_in_place(counts, size, stream_);
}

void DeviceExecutor::sum_in_place(std::uint64_t* counts, std::uint64_t size) const {
  const DeviceScope scope(device_);
  scan_in_place(counts, size, stream_);
}

}  // namespace brushfire::detail::gpu
