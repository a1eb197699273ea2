// One launch for each level. A wide chain has a block, a middling one a warp, and a narrow one a thread.
#include <brushfire/engine/gpu/executor.cuh>
#include <brushfire/engine/hierarchy/metric.hpp>
#include <brushfire/frontier/gpu/threads.cuh>

namespace brushfire::detail::hierarchy {
namespace {

using gpu::kLanes;

constexpr unsigned kChainThreads = 1024;
constexpr unsigned kChainWarps = kChainThreads / kLanes;

/// The threads that share a chain, as a grid. Those of one row read neighbouring arcs.
template <unsigned Rows, unsigned Columns>
struct Crew {
  static constexpr unsigned kRows = Rows;
  static constexpr unsigned kColumns = Columns;

  unsigned row = threadIdx.x / Columns % Rows;
  unsigned column = threadIdx.x % Columns;

  __device__ static void meet() {
    if constexpr (Rows > 1) {
      __syncthreads();
    } else if constexpr (Columns > 1) {
      __syncwarp();
    }
  }
};

/// Offers each arc of the front the paths through a member below it.
template <class Length>
struct RelaxAbove {
  TwoWay<Length>* arcs;

  template <class AnyCrew>
  __device__ void operator()(const AnyCrew& crew, const Front& front) const {
    // Once a member's row is final, the rows of the members above it take their paths through it.
    for (unsigned via = 0; via + 1 < front.members; ++via) {
      for (unsigned lower = via + 1 + crew.row; lower < front.members; lower += AnyCrew::kRows) {
        const TwoWay<Length>* from = arcs + front.arc(via, lower);
        const TwoWay<Length> first = from->turned();
        TwoWay<Length>* row = arcs + front.row(lower);
        for (unsigned i = crew.column; i < front.size - lower - 1; i += AnyCrew::kColumns)
          row[i] = row[i].or_via(first, from[i + 1]);
      }
      crew.meet();
    }
    for (unsigned lower = front.members + crew.row; lower + 1 < front.size; lower += AnyCrew::kRows) {
      for (unsigned higher = lower + 1 + crew.column; higher < front.size; higher += AnyCrew::kColumns) {
        const unsigned arc = front.any_arc(lower, higher);
        auto best = TwoWay<Length>::none();
#pragma unroll 4
        for (unsigned via = 0; via < front.members; ++via)
          best = best.or_via(arcs[front.arc(via, lower)].turned(), arcs[front.arc(via, higher)]);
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

  [[nodiscard]] __device__ TwoWay<Length> between(const Front& front, unsigned from, unsigned to) const {
    return from < to ? exact[front.any_arc(from, to)] : exact[front.any_arc(to, from)].turned();
  }

  template <class AnyCrew>
  __device__ void operator()(const AnyCrew& crew, const Front& front) const {
    // A path that leaves for the border first needs nothing of this chain, if it ends there too.
    for (unsigned member = crew.row; member < front.members; member += AnyCrew::kRows) {
      for (unsigned to = member + 1 + crew.column; to < front.size; to += AnyCrew::kColumns) {
        TwoWay<Length> best = arcs[front.arc(member, to)];
#pragma unroll 4
        for (unsigned via = to < front.members ? front.size : front.members; via < front.size; ++via) {
          if (via != to) best = best.or_via(arcs[front.arc(member, via)], between(front, via, to));
        }
        exact[front.arc(member, to)] = best;
      }
    }
    crew.meet();
    // Once a member's row is final, those below take their paths through it, and to it.
    for (unsigned last = front.members - 1; last > 0; --last) {
      const TwoWay<Length>* onward = exact + front.row(last);
      for (unsigned member = crew.row; member < last; member += AnyCrew::kRows) {
        const unsigned arc = front.arc(member, last);
        const TwoWay<Length> first = arcs[arc];
        auto back = TwoWay<Length>::none();
        for (unsigned i = crew.column; i < front.size - last - 1; i += AnyCrew::kColumns) {
          exact[arc + 1 + i] = exact[arc + 1 + i].or_via(first, onward[i]);
          back = back.or_via(arcs[arc + 1 + i], onward[i].turned());
        }
        for (unsigned step = AnyCrew::kColumns / 2; step > 0; step /= 2) {
          back = {shorter(back.up, __shfl_xor_sync(gpu::kAllLanes, back.up, step)),
                  shorter(back.down, __shfl_xor_sync(gpu::kAllLanes, back.down, step))};
        }
        if (crew.column == 0) exact[arc] = {shorter(exact[arc].up, back.up), shorter(exact[arc].down, back.down)};
      }
      crew.meet();
    }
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
__global__ void __launch_bounds__(kChainThreads) relax_level(HierarchyView hierarchy, LevelBlocks blocks, Relax relax) {
  const Level& level = blocks.level;
  const auto front_at = [&](unsigned place) { return Front(hierarchy, hierarchy.chains[hierarchy.by_level[place]]); };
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
    gpu::launch(relax_level<Relax>, {blocks.wide + blocks.middling + blocks.narrow, kChainThreads}, executor.stream(),
                hierarchy.view(), blocks, relax);
  };
  for (const Level& level : hierarchy.levels) run(level, RelaxAbove<Length>{arcs});
  for (std::size_t level = hierarchy.levels.size(); level-- > 0;)
    run(hierarchy.levels[level], RelaxBelow<Length>{arcs, exact});
}

template void relax_triangles(gpu::DeviceExecutor&, const Hierarchy&, TwoWay<std::uint32_t>*, TwoWay<std::uint32_t>*);
template void relax_triangles(gpu::DeviceExecutor&, const Hierarchy&, TwoWay<std::uint64_t>*, TwoWay<std::uint64_t>*);
template void relax_triangles(gpu::DeviceExecutor&, const Hierarchy&, TwoWay<double>*, TwoWay<double>*);

}  // namespace brushfire::detail::hierarchy
