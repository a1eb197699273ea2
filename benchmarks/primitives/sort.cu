// Sorting random ids of 24 bits, and keeping each once.
#include <brushfire/frontier/sort.cuh>

#include "rig.cuh"

namespace brushfire::bench {
namespace {

constexpr unsigned kIdBits = 24;

struct RandomId {
  __device__ Key operator()(std::size_t index) const { return random_key(index) >> (32 - kIdBits); }
};

/// A sort uses its input up, so each run writes the ids anew, within its time.
void sort_and_dedup(benchmark::State& state) {
  Rig rig;
  DoubleBuffer<Key> keys{rig.allocate<Key>(kKeys).data(), rig.allocate<Key>(kKeys).data()};
  DoubleBuffer<Key> values{rig.random_keys().data(), rig.allocate<Key>(kKeys).data()};
  std::uint64_t* runs = rig.allocate<std::uint64_t>(1).data();
  rig.measure(state, [&] {
    rig.fill(std::span(keys.in, kKeys), RandomId{});
    if (state.range(0) == 0) {
      radix_sort(rig.scratch, keys, kKeys, {.end = kIdBits});
      unique_async(rig.scratch, keys, kKeys, runs);
    } else {
      radix_sort(rig.scratch, keys, values, kKeys, {.end = kIdBits});
      best_by_key_async(rig.scratch, keys, values, kKeys, Lowest{}, runs);
    }
  });
}

BENCHMARK(sort_and_dedup)->ArgName("values")->Arg(0)->Arg(1)->Apply(timed_on_stream);

}  // namespace
}  // namespace brushfire::bench
