// The two jobs of preparation that CUB does. They take long to compile, so they have a file of their own.
#include <brushfire/engine/gpu/sort_rows.cuh>
#include <brushfire/frontier/gpu/threads.cuh>

#include <algorithm>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_sort.cuh>

namespace brushfire::detail::gpu {
namespace {

/// CUB's calls size their scratch when given none.
template <class Call>
void with_scratch(const Stream& stream, const char* doing, Call call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes), doing);
  const auto scratch = allocate_device(bytes, stream);
  check(call(scratch.get(), bytes), doing);
  stream.wait();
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

/// `Bits` is a signed integer as wide as a weight. Weights that are not negative order as it does.
template <class Bits>
void sort_stretch(const Rows& rows, Vertex first, const Stretch& stretch, const Stream& stream) {
  const auto offsets = std::static_pointer_cast<std::int64_t>(
      allocate_device((stretch.rows + 1) * sizeof(std::int64_t), stream));
  const auto spare_weights = allocate_device(stretch.arcs * sizeof(Bits), stream);
  const auto spare_targets = allocate_device(stretch.arcs * sizeof(Vertex), stream);
  launch(rebase_offsets, shape_for(stretch.rows), stream, rows, first, stretch, offsets.get());

  Bits* own_weights = static_cast<Bits*>(const_cast<void*>(rows.weights.data)) + stretch.begin;
  Vertex* own_targets = const_cast<Vertex*>(rows.targets) + stretch.begin;
  cub::DoubleBuffer<Bits> weights(own_weights, static_cast<Bits*>(spare_weights.get()));
  cub::DoubleBuffer<Vertex> targets(own_targets, static_cast<Vertex*>(spare_targets.get()));
  with_scratch(stream, "sorting arcs", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSegmentedSort::SortPairs(scratch, bytes, weights, targets,
                                               static_cast<std::int64_t>(stretch.arcs), stretch.rows,
                                               offsets.get(), offsets.get() + 1, stream);
  });
  if (weights.Current() != own_weights)
    stream.copy(own_weights, weights.Current(), stretch.arcs * sizeof(Bits));
  if (targets.Current() != own_targets)
    stream.copy(own_targets, targets.Current(), stretch.arcs * sizeof(Vertex));
  stream.wait();
}

template <class Offset>
void sum_in_place(Offset* offsets, std::uint64_t count, const Stream& stream) {
  with_scratch(stream, "summing degrees", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(scratch, bytes, offsets, offsets, count, stream);
  });
}

}  // namespace

void sort_rows(const Rows& rows, Vertex vertices, std::uint64_t arcs, const Stream& stream) {
  constexpr Vertex kMostRows = 1 << 24;
  const std::uint64_t most_arcs = std::clamp<std::uint64_t>(arcs / 8, 1 << 16, 1 << 29);
  const auto found = std::static_pointer_cast<Stretch>(allocate_device(sizeof(Stretch), stream));
  for (Vertex first = 0; first < vertices;) {
    launch(find_stretch, {1, 1}, stream, rows, first, std::min(vertices - first, kMostRows), most_arcs,
           found.get());
    const Stretch stretch = stream.read(found.get());
    if (stretch.arcs > 0) {
      bytes_of(rows.weights.type) == 8 ? sort_stretch<std::int64_t>(rows, first, stretch, stream)
                                       : sort_stretch<std::int32_t>(rows, first, stretch, stream);
    }
    first += stretch.rows;
  }
}

void sum_offsets(std::uint32_t* offsets, std::uint64_t count, const Stream& stream) {
  sum_in_place(offsets, count, stream);
}
void sum_offsets(std::uint64_t* offsets, std::uint64_t count, const Stream& stream) {
  sum_in_place(offsets, count, stream);
}

}  // namespace brushfire::detail::gpu
