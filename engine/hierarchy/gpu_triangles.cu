// One launch for each level. A wide chain has a block, a middling one a warp, and a narrow one a thread.
#include <brushfire/engine/gpu/executor.cuh>
#include <brushfire/engine/hierarchy/metric.hpp>
#include <brushfire/frontier/gpu/threads.cuh>

namespace brushfire::detail::hierarchy {
namespace {

using gpu::kLanes;

constexpr unsigned kChainThreads = 1024;
constexpr unsigned kChainWarps = kChainThreads / kLanes;

/// A block keeps its chain's own arcs in shared memory if they fit, since each member waits for the last.
constexpr unsigned kChainBytes = 48 << 10;

/// The threads that share a chain, as a grid. Those of one row read neighbouring arcs.
template <unsigned Rows, unsigned Columns>
struct Crew {
  static constexpr unsigned kRows = Rows;
  static constexpr unsigned kColumns = Columns;
  static constexpr unsigned kSize = Rows * Columns;

  unsigned rank = threadIdx.x % kSize;
  unsigned row = rank / Columns;
  unsigned column = rank % Columns;

  __device__ static void meet() {
    if constexpr (Rows > 1) {
      __syncthreads();
    } else if constexpr (Columns > 1) {
      __syncwarp();
    }
  }

  /// Where to work on `count` arcs that belong at `home`.
  template <class Arc>
  __device__ static Arc* bench_for(Arc* home, unsigned count) {
    return Rows > 1 && count <= kChainBytes / sizeof(Arc) ? &gpu::block_shared<Arc>() : home;
  }

  template <class Arc>
  __device__ void copy(Arc* to, const Arc* from, unsigned count) const {
    if (to == from) return;
    for (unsigned i = rank; i < count; i += kSize) to[i] = from[i];
    meet();
  }
};

/// Offers each arc of the front the paths through a member below it.
template <class Length>
struct RelaxAbove {
  TwoWay<Length>* arcs;

  template <class AnyCrew>
  __device__ void operator()(const AnyCrew& crew, const Front& front) const {
    const unsigned base = front.row(0);
    const unsigned count = front.row(front.members) - base;
    TwoWay<Length>* const own = crew.bench_for(arcs + base, count);
    const auto own_arc = [&](unsigned member, unsigned higher) {
      return own + (front.arc(member, higher) - base);
    };
    crew.copy(own, arcs + base, count);
    // Once a member's row is final, the rows of the members above it take their paths through it.
    for (unsigned via = 0; via + 1 < front.members; ++via) {
      for (unsigned lower = via + 1 + crew.row; lower < front.members; lower += AnyCrew::kRows) {
        const TwoWay<Length>* const from = own_arc(via, lower);
        const TwoWay<Length> first = from->turned();
        TwoWay<Length>* const row = own_arc(lower, lower + 1);
        for (unsigned i = crew.column; i < front.size - lower - 1; i += AnyCrew::kColumns)
          row[i] = row[i].or_via(first, from[i + 1]);
      }
      crew.meet();
    }
    crew.copy(arcs + base, own, count);
    for (unsigned lower = front.members + crew.row; lower + 1 < front.size; lower += AnyCrew::kRows) {
      for (unsigned higher = lower + 1 + crew.column; higher < front.size; higher += AnyCrew::kColumns) {
        const unsigned arc = front.any_arc(lower, higher);
        auto best = TwoWay<Length>::none();
#pragma unroll 4
        for (unsigned via = 0; via < front.members; ++via)
          best = best.or_via(own_arc(via, lower)->turned(), *own_arc(via, higher));
        shorten(arcs + arc, best);
      }
    }
  }
};

/// Gives the members' arcs their distances, from those of the border's.
template <class Length>
struct RelaxBelow {
  const TwoWay<Length>* arcs;
  TwoWay<Length>* exact;

  /// The shortest path from a member to one of the border, among those that leave for the border at once.
  [[nodiscard]] __device__ TwoWay<Length> over_border(const Front& front, unsigned member,
                                                      unsigned to) const {
    TwoWay<Length> best = arcs[front.arc(member, to)];
#pragma unroll 4
    for (unsigned via = front.members; via < to; ++via)
      best = best.or_via(arcs[front.arc(member, via)], exact[front.any_arc(via, to)]);
#pragma unroll 4
    for (unsigned via = to + 1; via < front.size; ++via)
      best = best.or_via(arcs[front.arc(member, via)], exact[front.any_arc(to, via)].turned());
    return best;
  }

  template <class AnyCrew>
  __device__ void operator()(const AnyCrew& crew, const Front& front) const {
    const unsigned base = front.row(0);
    const unsigned count = front.row(front.members) - base;
    const TwoWay<Length>* const given = arcs + base;
    TwoWay<Length>* const own = crew.bench_for(exact + base, count);
    crew.copy(own, given, count);
    const unsigned border = front.size - front.members;
    for (unsigned item = crew.rank; item < front.members * border; item += AnyCrew::kSize) {
      const unsigned member = item / border;
      const unsigned to = front.members + item % border;
      own[front.arc(member, to) - base] = over_border(front, member, to);
    }
    crew.meet();
    // Once a member's row is final, those below take their paths through it, and to it.
    for (unsigned last = front.members - 1; last > 0; --last) {
      const TwoWay<Length>* const onward = own + (front.row(last) - base);
      for (unsigned member = crew.row; member < last; member += AnyCrew::kRows) {
        const unsigned arc = front.arc(member, last) - base;
        const TwoWay<Length> first = given[arc];
        auto back = TwoWay<Length>::none();
        for (unsigned i = crew.column; i < front.size - last - 1; i += AnyCrew::kColumns) {
          own[arc + 1 + i] = own[arc + 1 + i].or_via(first, onward[i]);
          back = back.or_via(given[arc + 1 + i], onward[i].turned());
        }
        for (unsigned step = AnyCrew::kColumns / 2; step > 0; step /= 2) {
          back = {shorter(back.up, __shfl_xor_sync(gpu::kAllLanes, back.up, step)),
                  shorter(back.down, __shfl_xor_sync(gpu::kAllLanes, back.down, step))};
        }
        if (crew.column == 0) own[arc] = {shorter(own[arc].up, back.up), shorter(own[arc].down, back.down)};
      }
      crew.meet();
    }
    crew.copy(exact + base, own, count);
  }
};

struct LevelBlocks {
  explicit LevelBlocks(const Level& chains)
      : level(chains),
        wide(level.middling - level.begin),
        middling(ceil_div(level.narrow - level.middling, kChainWarps)),
        narrow(ceil_div(level.end - level.narrow, kChainThreads)) {}

  Level level;
  unsigned wide;
  unsigned middling;
  unsigned narrow;
};

template <class Relax>
__global__ void __launch_bounds__(kChainThreads)
    relax_level(HierarchyView hierarchy, LevelBlocks blocks, Relax relax) {
  const Level& level = blocks.level;
  const auto front_at = [&](unsigned place) {
    return Front(hierarchy, hierarchy.chains[hierarchy.by_level[place]]);
  };
  if (blockIdx.x < blocks.wide) return relax(Crew<kChainWarps, kLanes>{}, front_at(level.begin + blockIdx.x));
  if (const unsigned block = blockIdx.x - blocks.wide; block < blocks.middling) {
    const unsigned place = level.middling + block * kChainWarps + gpu::warp_in_block();
    if (place < level.narrow) relax(Crew<1, kLanes>{}, front_at(place));
  } else {
    const unsigned place = level.narrow + (block - blocks.middling) * kChainThreads + threadIdx.x;
    if (place < level.end) relax(Crew<1, 1>{}, front_at(place));
  }
}

}  // namespace

template <class Length>
void relax_triangles(gpu::DeviceExecutor& executor, const Hierarchy& hierarchy, TwoWay<Length>* arcs,
                     TwoWay<Length>* exact) {
  const gpu::DeviceScope scope(executor.device());
  const auto run = [&]<class Relax>(const Level& level, const Relax& relax) {
    const LevelBlocks blocks(level);
    gpu::launch(
        relax_level<Relax>,
        {blocks.wide + blocks.middling + blocks.narrow, kChainThreads, blocks.wide > 0 ? kChainBytes : 0},
        executor.stream(), hierarchy.view(), blocks, relax);
  };
  for (const Level& level : hierarchy.levels) run(level, RelaxAbove<Length>{arcs});
  for (std::size_t level = hierarchy.levels.size(); level-- > 0;)
    run(hierarchy.levels[level], RelaxBelow<Length>{arcs, exact});
}

template void relax_triangles(gpu::DeviceExecutor&, const Hierarchy&, TwoWay<std::uint32_t>*,
                              TwoWay<std::uint32_t>*);
template void relax_triangles(gpu::DeviceExecutor&, const Hierarchy&, TwoWay<std::uint64_t>*,
                              TwoWay<std::uint64_t>*);
template void relax_triangles(gpu::DeviceExecutor&, const Hierarchy&, TwoWay<double>*, TwoWay<double>*);

}  // namespace brushfire::detail::hierarchy
