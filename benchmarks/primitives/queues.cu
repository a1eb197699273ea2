// The block queue and compaction, each keeping a percentage of random keys.
#include <brushfire/frontier/compact.cuh>
#include <brushfire/frontier/queue.cuh>

#include <cub/device/device_select.cuh>

#include "rig.cuh"

namespace brushfire::bench {
namespace {

struct Keep {
  Key highest;

  explicit Keep(std::int64_t percent) : highest(static_cast<Key>(std::uint64_t{~Key{0}} * percent / 100)) {}
  __device__ bool operator()(Key key) const { return key <= highest; }
};

constexpr unsigned kThreads = 256;
constexpr unsigned kRows = 16;
constexpr detail::gpu::Shape kTiles{kKeys / (kThreads * kRows), kThreads};

/// Both queues are fed alike, with all of a thread's loads in flight at once.
template <class Append>
__device__ void append_kept(const Key* keys, Keep keep, Append append) {
  Key own[kRows];
  for (unsigned row = 0; row < kRows; ++row)
    own[row] = keys[(blockIdx.x * kRows + row) * kThreads + threadIdx.x];
  for (const Key key : own) {
    if (keep(key)) append(key);
  }
}

__global__ void append_by_block(const Key* keys, Keep keep, Queue<Key> out) {
  __shared__ BlockQueue<Key, kThreads * kRows> queue;
  queue.start();
  append_kept(keys, keep, [&](Key key) { queue.append(key, out); });
  queue.flush(out);
}

/// The rival: one global atomic add for each warp.
__global__ void append_by_warp(const Key* keys, Keep keep, Queue<Key> out) {
  append_kept(keys, keep, [&](Key key) {
    const unsigned callers = __activemask();
    const unsigned rank = detail::gpu::rank_in(callers);
    const std::uint64_t first = rank == 0 ? detail::gpu::fetch_add(out.size, __popc(callers)) : 0;
    out.items[__shfl_sync(callers, first, __ffs(static_cast<int>(callers)) - 1) + rank] = key;
  });
}

void block_queue(benchmark::State& state) {
  Rig rig;
  const std::span<Key> keys = rig.random_keys();
  const Queue<Key> out{rig.allocate<Key>(kKeys).data(), rig.allocate<std::uint64_t>(1).data(), kKeys};
  const auto run = [&](auto kernel) {
    return [&, kernel] {
      rig.stream.zero(out.size, sizeof(*out.size));
      launch(kernel, kTiles, rig.stream, keys.data(), Keep(state.range(0)), out);
    };
  };
  const double ours = rig.measure(state, run(append_by_block));
  Rig::compare(state, ours, rig.median_seconds(run(append_by_warp)));
}

void compact_by_functor(benchmark::State& state) {
  Rig rig;
  const Keep keep(state.range(0));
  const std::span<Key> keys = rig.random_keys();
  const std::span<Key> out = rig.allocate<Key>(kKeys);
  std::uint64_t* kept = rig.allocate<std::uint64_t>(1).data();
  const double ours = rig.measure(state, [&] { compact_if_async(rig.scratch, keys, out, keep, kept); });
  const Rig::Work rival = rig.with_cub_scratch([&](void* memory, std::size_t& bytes) {
    return cub::DeviceSelect::If(memory, bytes, keys.data(), out.data(), kept, kKeys, keep, rig.stream);
  });
  Rig::compare(state, ours, rig.median_seconds(rival));
}

struct FlagOf {
  Keep keep;

  __device__ std::uint8_t operator()(std::size_t index) const { return keep(random_key(index)) ? 1 : 0; }
};

void compact_by_flags(benchmark::State& state) {
  Rig rig;
  const std::span<Key> keys = rig.random_keys();
  const std::span<Key> out = rig.allocate<Key>(kKeys);
  const std::span<std::uint8_t> flags = rig.allocate<std::uint8_t>(kKeys);
  rig.fill(flags, FlagOf{Keep(state.range(0))});
  std::uint64_t* kept = rig.allocate<std::uint64_t>(1).data();
  const double ours = rig.measure(state, [&] { compact_async(rig.scratch, keys, flags, out, kept); });
  const Rig::Work rival = rig.with_cub_scratch([&](void* memory, std::size_t& bytes) {
    return cub::DeviceSelect::Flagged(memory, bytes, keys.data(), flags.data(), out.data(), kept, kKeys,
                                      rig.stream);
  });
  Rig::compare(state, ours, rig.median_seconds(rival));
}

void at_each_density(benchmark::internal::Benchmark* cases) {
  cases->ArgName("percent")->Arg(1)->Arg(50)->Arg(100)->Apply(timed_on_stream);
}

BENCHMARK(block_queue)->Apply(at_each_density);
BENCHMARK(compact_by_functor)->Apply(at_each_density);
BENCHMARK(compact_by_flags)->Apply(at_each_density);

}  // namespace
}  // namespace brushfire::bench
