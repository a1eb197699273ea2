// A thread sweeps a pack of sources, one in each lane of its vectors. It goes depth first, so it needs only
// the labels of the present stop's ancestors, which stay in the cache.
#include <brushfire/engine/cpu/executor.hpp>
#include <brushfire/engine/hierarchy/climb.hpp>
#include <brushfire/engine/hierarchy/sweeper.hpp>
#include <brushfire/frontier/cpu/vectors.hpp>
#include <brushfire/frontier/detail/machine.hpp>

#include <algorithm>
#include <array>

#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"  // a sanitizer's checks leave a loop without vectors
#endif

namespace brushfire::detail::hierarchy {
namespace {

/// A label for each source of a pack.
template <class Length>
struct alignas(64) Pack {
  static constexpr std::uint32_t kLanes = 128 / sizeof(Length);

  Length lanes[kLanes];
};

/// Each thread gets several packs between two barriers, so long as their results stay in the cache.
constexpr std::uint64_t kCachedBytes = 2 << 20;
/// The columns that are turned into rows together, and those that are one task.
constexpr std::uint64_t kTileColumns = 128;
constexpr std::uint64_t kTaskColumns = 4096;

/// `climbed` has the height's labels for each of the `starts`, which ascend.
template <class Length>
BRUSHFIRE_WIDEST_VECTORS void descend(const Course<Length>& shared,
                                      std::span<const std::pair<Vertex, std::uint32_t>> starts,
                                      const Length* climbed, Pack<Length>* above, Pack<Length>* results) {
  const Course<Length> course = shared;
  for (std::uint32_t place = course.count; place-- > 0;) {
    const Stop stop = course.stops[place];
    Length best[Pack<Length>::kLanes];
#pragma omp simd
    for (std::uint32_t lane = 0; lane < Pack<Length>::kLanes; ++lane) best[lane] = kNoPath<Length>;
    for (std::uint32_t hop = course.first_hop[place]; hop < course.first_hop[place + 1]; ++hop) {
      const Length* const from = above[course.hops[hop].from].lanes;
      const Length length = course.hops[hop].length;
#pragma omp simd
      for (std::uint32_t lane = 0; lane < Pack<Length>::kLanes; ++lane)
        best[lane] = relaxed(best[lane], from[lane], length);
    }
    Length* const own = above[stop.depth].lanes;
#pragma omp simd
    for (std::uint32_t lane = 0; lane < Pack<Length>::kLanes; ++lane) own[lane] = best[lane];
    while (!starts.empty() && starts.back().first > stop.rank) starts = starts.first(starts.size() - 1);
    for (auto start = starts.rbegin(); start != starts.rend() && stop.is_above(start->first); ++start)
      own[start->second] = shorter(own[start->second], climbed[start->second * course.height + stop.depth]);
    if (stop.result != Selection::kNoResult) results[stop.result] = above[stop.depth];
  }
}

template <class Length>
class CpuSweeper final : public Sweeper<Length> {
 public:
  CpuSweeper(cpu::HostExecutor& executor, const Course<Length>& course, std::size_t sources,
             std::uint64_t most_bytes)
      : executor_(executor), course_(course) {
    const std::uint64_t pack_bytes = course.results * sizeof(Pack<Length>);
    const std::uint64_t wanted = threads() * std::clamp<std::uint64_t>(kCachedBytes / pack_bytes, 1, 16);
    const std::uint64_t fitting = std::min(most_bytes, machine_bytes() / 4) / pack_bytes;
    const std::uint64_t packs =
        std::clamp<std::uint64_t>(std::min(wanted, fitting), 1, ceil_div(sources, kLanes));
    results_ = Array<Pack<Length>>(packs * course.results);
    scratch_ = Array<Pack<Length>>(packs * 2 * course.height);
    this->capacity = static_cast<std::uint32_t>(packs * kLanes);
  }

  void sweep(std::span<const Vertex> sources) override {
    const std::uint64_t packs = ceil_div(sources.size(), kLanes);
    const std::uint64_t work = packs > 1 ? packs * (course_.count + kLanes * course_.height) : 0;
    executor_.launch_each(Indices{packs, work}, [&](std::uint64_t pack) {
      const std::span own = sources.subspan(pack * kLanes);
      sweep_pack(pack, own.first(std::min<std::size_t>(own.size(), kLanes)));
    });
  }

  void lay_out(std::uint32_t first, std::uint32_t rows, const Entries& to, Length longest) override {
    const std::uint64_t width = course_.width;
    const std::uint64_t tasks_in_pack = ceil_div(width, kTaskColumns);
    const std::uint64_t packs = ceil_div(first + rows, kLanes) - first / kLanes;
    with_store(to, longest, [&](const auto& store) {
      executor_.launch_each(Indices{packs * tasks_in_pack, rows * width / 4}, [&](std::uint64_t task) {
        const std::uint64_t pack = first / kLanes + task / tasks_in_pack;
        const std::uint64_t begin = task % tasks_in_pack * kTaskColumns;
        for (std::uint64_t tile = begin; tile < std::min(begin + kTaskColumns, width); tile += kTileColumns)
          turn_tile(pack, tile, first, first + rows, store);
      });
    });
  }

 private:
  static constexpr std::uint32_t kLanes = Pack<Length>::kLanes;

  void sweep_pack(std::uint64_t pack, std::span<const Vertex> sources) const {
    Pack<Length>* const above = scratch_.data() + pack * 2 * course_.height;
    auto* const climbed = reinterpret_cast<Length*>(above + course_.height);
    std::array<std::pair<Vertex, std::uint32_t>, kLanes> starts;
    for (std::uint32_t lane = 0; lane < sources.size(); ++lane) {
      starts[lane] = {course_.hierarchy.rank_of[sources[lane]], lane};
      Climb<Length> climb(course_.hierarchy, course_.climbs, starts[lane].first,
                          climbed + lane * course_.height);
      while (climb.rank != kNoVertex) climb.advance();
    }
    const std::span used = std::span(starts).first(sources.size());
    std::ranges::sort(used);
    descend<Length>(course_, used, climbed, above, results_.data() + pack * course_.results);
  }

  /// Writes the pack's rows between `first` and `end`.
  template <class AnyStore>
  void turn_tile(std::uint64_t pack, std::uint64_t tile, std::uint64_t first, std::uint64_t end,
                 const AnyStore store) const {
    const std::uint64_t width = course_.width;
    const std::uint64_t columns = std::min(kTileColumns, width - tile);
    const Pack<Length>* const results = results_.data() + pack * course_.results;
    std::array<Pack<Length>, kTileColumns> gathered;
    for (std::uint64_t i = 0; i < columns; ++i) gathered[i] = results[course_.result_of_column[tile + i]];
    for (std::uint64_t row = std::max(first, pack * kLanes); row < std::min(end, (pack + 1) * kLanes);
         ++row) {
      for (std::uint64_t i = 0; i < columns; ++i)
        store((row - first) * width + tile + i, gathered[i].lanes[row % kLanes]);
    }
  }

  cpu::HostExecutor& executor_;
  Course<Length> course_;
  Array<Pack<Length>> results_;
  Array<Pack<Length>> scratch_;
};

}  // namespace

template <class Length>
std::unique_ptr<Sweeper<Length>> make_sweeper(cpu::HostExecutor& executor, const Customized& index,
                                              const Selection& /*selection*/, const Course<Length>& course,
                                              std::size_t sources) {
  return std::make_unique<CpuSweeper<Length>>(executor, course, sources, index.most_bytes);
}

template <class Length>
void meet_each(cpu::HostExecutor& executor, const Hierarchy& hierarchy, const MetricOf<Length>& metric,
               std::span<const Vertex> ends, Length* distances) {
  const HierarchyView view = hierarchy.view();
  const std::uint64_t pairs = ends.size() / 2;
  executor.launch_each(Indices{pairs, pairs * hierarchy.height}, [&](std::uint64_t pair) {
    Length* const labels = labels_of_thread<Length>(hierarchy.height);
    distances[pair] = meet(view, metric, view.rank_of[ends[2 * pair]], view.rank_of[ends[2 * pair + 1]],
                           labels, labels + hierarchy.height)
                          .distance;
  });
}

BRUSHFIRE_HIERARCHY_QUERIES(cpu::HostExecutor, std::uint32_t);
BRUSHFIRE_HIERARCHY_QUERIES(cpu::HostExecutor, std::uint64_t);
BRUSHFIRE_HIERARCHY_QUERIES(cpu::HostExecutor, double);

}  // namespace brushfire::detail::hierarchy
