// A stop's labels lie side by side, and a thread takes 16 bytes of them along a stretch of stops. So a warp's
// loads coalesce, its lanes never diverge, and within a wave no thread waits for another.
#include <brushfire/engine/hierarchy/gpu_climb.cuh>
#include <brushfire/engine/hierarchy/sweeper.hpp>

#include <algorithm>
#include <vector>

namespace brushfire::detail::hierarchy {
namespace {

using gpu::kLanes;

template <class Length>
struct alignas(16) Bundle {
  static constexpr unsigned kSize = 16 / sizeof(Length);

  Length labels[kSize];
};

template <class Length>
struct ClimbFromSource {
  Course<Length> course;
  const Vertex* sources;
  Vertex* starts;
  Length* climbed;

  __device__ void operator()(std::uint64_t search, Length* labels) const {
    const Vertex start = course.hierarchy.rank_of[sources[search]];
    climb(course.hierarchy, course.climbs, start, labels, [](unsigned, Length) { return kNoPath<Length>; });
    for (unsigned depth = gpu::lane(); depth <= course.hierarchy.depth[start]; depth += kLanes)
      climbed[search * course.height + depth] = labels[depth];
    if (gpu::lane() == 0) starts[search] = start;
  }
};

template <class Length, unsigned InFlight>
struct Descend {
  Course<Length> course;
  const Stretch* stretches;
  std::uint32_t searches;
  std::uint32_t bundles;  ///< Of each stop.
  const Vertex* starts;
  const Length* climbed;
  Bundle<Length>* labels;

  __device__ void operator()(std::uint64_t index) const {
    constexpr unsigned kSize = Bundle<Length>::kSize;
    const Stretch stretch = stretches[index / bundles];
    const auto first = static_cast<std::uint32_t>(index % bundles * kSize);
    Bundle<Length>* const own = labels + first / kSize;
    Vertex start[kSize];
#pragma unroll
    for (unsigned i = 0; i < kSize; ++i) start[i] = first + i < searches ? starts[first + i] : kNoVertex;

    std::uint32_t end = course.first_hop[stretch.end];
    for (std::uint32_t place = stretch.end; place-- > stretch.begin;) {
      const Stop stop = course.stops[place];
      const std::uint32_t begin = __ldg(course.first_hop + place);
      Bundle<Length> best;
#pragma unroll
      for (unsigned i = 0; i < kSize; ++i) {
        best.labels[i] = stop.is_above(start[i])
                             ? climbed[std::uint64_t{first + i} * course.height + stop.depth]
                             : kNoPath<Length>;
      }
      // The last hop is repeated to fill a round, which lets all its loads start together.
      for (std::uint32_t next = begin; next < end; next += InFlight) {
        Hop<Length> hops[InFlight];
        Bundle<Length> above[InFlight];
#pragma unroll
        for (unsigned k = 0; k < InFlight; ++k) hops[k] = course.hops[min(next + k, end - 1)];
#pragma unroll
        for (unsigned k = 0; k < InFlight; ++k) above[k] = own[std::uint64_t{hops[k].from} * bundles];
#pragma unroll
        for (unsigned k = 0; k < InFlight; ++k) {
#pragma unroll
          for (unsigned i = 0; i < kSize; ++i)
            best.labels[i] = relaxed(best.labels[i], above[k].labels[i], hops[k].length);
        }
      }
      own[std::uint64_t{place} * bundles] = best;
      end = begin;
    }
  }
};

constexpr unsigned kTileWarps = 8;
constexpr unsigned kTileRows = 64;
constexpr unsigned kTileColumns = 64;

/// A block turns a tile in shared memory, so that its loads and its stores both coalesce.
template <class Length, class AnyStore>
__global__ void __launch_bounds__(kTileWarps* kLanes)
    turn_tiles(const Length* labels, std::uint32_t stride, const std::uint32_t* result_of_column,
               std::uint32_t rows, std::uint64_t width, AnyStore store) {
  __shared__ Length tile[kTileColumns][kTileRows + 1];
  const unsigned tiles_down = (rows + kTileRows - 1) / kTileRows;
  const unsigned top = blockIdx.x % tiles_down * kTileRows;
  const std::uint64_t left = std::uint64_t{blockIdx.x / tiles_down} * kTileColumns;
#pragma unroll
  for (unsigned cell = 0; cell < kTileRows * kTileColumns; cell += kTileWarps * kLanes) {
    const unsigned column = (cell + threadIdx.x) / kTileRows;
    const unsigned row = (cell + threadIdx.x) % kTileRows;
    if (left + column < width && top + row < rows)
      tile[column][row] =
          __ldg(labels + std::uint64_t{__ldg(result_of_column + left + column)} * stride + top + row);
  }
  __syncthreads();
#pragma unroll
  for (unsigned cell = 0; cell < kTileRows * kTileColumns; cell += kTileWarps * kLanes) {
    const unsigned row = (cell + threadIdx.x) / kTileColumns;
    const unsigned column = (cell + threadIdx.x) % kTileColumns;
    if (left + column < width && top + row < rows)
      store((top + row) * width + left + column, tile[column][row]);
  }
}

template <class Length>
class GpuSweeper final : public Sweeper<Length> {
 public:
  GpuSweeper(gpu::DeviceExecutor& executor, const Customized& index, const Selection& selection,
             const Course<Length>& course, std::size_t sources)
      : executor_(executor), course_(course) {
    std::vector<Stretch> all;
    for (const std::vector<Stretch>& wave : selection.waves(index.on_host)) {
      all.insert(all.end(), wave.begin(), wave.end());
      wave_ends_.push_back(all.size());
    }
    stretches_ = executor.scratch<Stretch>(all.size());
    executor.copy(stretches_.data(), all.data(), stretches_.span().size_bytes());

    // Sweeps of equal size, which fill whole warps where there are so many sources.
    constexpr std::uint64_t kOfWarp = kLanes * kSize;
    constexpr std::uint64_t kMostWarps = 1 << 13;
    const std::uint64_t fitting =
        index.most_bytes / (sizeof(Length) * (course.count + course.height) * kOfWarp);
    const std::uint64_t warps = ceil_div(sources, kOfWarp);
    const std::uint64_t sweeps = ceil_div(warps, std::clamp<std::uint64_t>(fitting, 1, kMostWarps));
    for (std::uint64_t size = std::min(ceil_div(warps, sweeps) * kOfWarp, sources); !reserve(size);)
      size /= 2;
  }

  void sweep(std::span<const Vertex> sources) override {
    const auto searches = static_cast<std::uint32_t>(sources.size());
    bundles_ = bundles_for(searches);
    launch_climbs<Length>(executor_, searches, course_.height,
                          ClimbFromSource<Length>{course_, sources.data(), starts_.data(), climbed_.data()});
    std::size_t begin = 0;
    for (const std::size_t end : wave_ends_) {
      // Only the last wave fills the card. The others have long rows, and wait for memory.
      end == wave_ends_.back() ? descend<4>(begin, end, searches) : descend<8>(begin, end, searches);
      begin = end;
    }
  }

  void lay_out(std::uint32_t first, std::uint32_t rows, const Entries& to, Length longest) override {
    const gpu::DeviceScope scope(executor_.device());
    const auto tiles =
        static_cast<unsigned>(ceil_div(rows, kTileRows) * ceil_div(course_.width, kTileColumns));
    with_store(to, longest, [&]<class AnyStore>(const AnyStore& store) {
      gpu::launch(turn_tiles<Length, AnyStore>, {tiles, kTileWarps * kLanes}, executor_.stream(),
                  reinterpret_cast<const Length*>(labels_.data()) + first, bundles_ * kSize,
                  course_.result_of_column, rows, course_.width, store);
    });
  }

 private:
  static constexpr unsigned kSize = Bundle<Length>::kSize;

  template <unsigned InFlight>
  void descend(std::size_t begin, std::size_t end, std::uint32_t searches) const {
    executor_.launch_each(Indices{(end - begin) * bundles_},
                          Descend<Length, InFlight>{course_, stretches_.data() + begin, searches, bundles_,
                                                    starts_.data(), climbed_.data(), labels_.data()});
  }

  /// Rows of labels start at a line of the cache, unless they are shorter.
  static std::uint32_t bundles_for(std::uint64_t searches) {
    constexpr std::uint64_t kInLine = 128 / sizeof(Bundle<Length>);
    const std::uint64_t bundles = ceil_div(searches, kSize);
    return static_cast<std::uint32_t>(bundles < kInLine ? bundles : ceil_div(bundles, kInLine) * kInLine);
  }

  /// Says whether the card has the memory, and throws if it lacks that of the smallest sweep.
  bool reserve(std::uint64_t searches) try {
    labels_ = executor_.scratch<Bundle<Length>>(std::uint64_t{course_.count} * bundles_for(searches));
    climbed_ = executor_.scratch<Length>(searches * course_.height);
    starts_ = executor_.scratch<Vertex>(searches);
    this->capacity = static_cast<std::uint32_t>(searches);
    return true;
  } catch (const ResourceError&) {
    if (searches <= kSize) throw;
    labels_ = {};
    climbed_ = {};
    return false;
  }

  gpu::DeviceExecutor& executor_;
  Course<Length> course_;
  std::vector<std::size_t> wave_ends_;
  Array<Stretch> stretches_;
  Array<Bundle<Length>> labels_;
  Array<Length> climbed_;
  Array<Vertex> starts_;
  std::uint32_t bundles_ = 0;
};

template <class Length>
struct MeetPair {
  HierarchyView hierarchy;
  std::uint32_t height;
  Steps<Length> up;
  Steps<Length> down;
  const Vertex* ends;
  Length* distances;

  /// The depths that the two ways to the root have in common.
  [[nodiscard]] __device__ unsigned shared_depths(Vertex source, Vertex target) const {
    // An ancestor of the lower rank is one of the higher as soon as it is no lower than that.
    Vertex rank = min(source, target);
    const Vertex higher = max(source, target);
    while (rank < higher) {
      const Vertex own = min(rank + gpu::lane(), higher);
      const Vertex parent = own == higher ? higher : __ldg(hierarchy.parent + own);
      const unsigned breaks = __ballot_sync(gpu::kAllLanes, parent != own + 1 || gpu::lane() == kLanes - 1);
      rank = __shfl_sync(gpu::kAllLanes, parent, __ffs(static_cast<int>(breaks)) - 1);
    }
    return rank == kNoVertex ? 0 : hierarchy.depth[rank] + 1;
  }

  __device__ void operator()(std::uint64_t pair, Length* ahead) const {
    const Vertex source = hierarchy.rank_of[ends[2 * pair]];
    const Vertex target = hierarchy.rank_of[ends[2 * pair + 1]];
    const unsigned shared = shared_depths(source, target);
    Length best = kNoPath<Length>;
    if (shared > 0) {
      climb(hierarchy, up, source, ahead, [](unsigned, Length) { return kNoPath<Length>; });
      climb(hierarchy, down, target, ahead + height, [&](unsigned depth, Length label) {
        if (depth < shared) best = relaxed(best, ahead[depth], label);
        return best;
      });
    }
    if (gpu::lane() == 0) distances[pair] = best;
  }
};

}  // namespace

template <class Length>
std::unique_ptr<Sweeper<Length>> make_sweeper(gpu::DeviceExecutor& executor, const Customized& index,
                                              const Selection& selection, const Course<Length>& course,
                                              std::size_t sources) {
  return std::make_unique<GpuSweeper<Length>>(executor, index, selection, course, sources);
}

template <class Length>
void meet_each(gpu::DeviceExecutor& executor, const Hierarchy& hierarchy, const MetricOf<Length>& metric,
               std::span<const Vertex> ends, Length* distances) {
  launch_climbs<Length>(executor, ends.size() / 2, 2 * hierarchy.height,
                        MeetPair<Length>{hierarchy.view(), hierarchy.height, metric.steps(false),
                                         metric.steps(true), ends.data(), distances});
}

BRUSHFIRE_HIERARCHY_QUERIES(gpu::DeviceExecutor, std::uint32_t);
BRUSHFIRE_HIERARCHY_QUERIES(gpu::DeviceExecutor, std::uint64_t);
BRUSHFIRE_HIERARCHY_QUERIES(gpu::DeviceExecutor, double);

}  // namespace brushfire::detail::hierarchy
