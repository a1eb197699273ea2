// One update from each of 2^20 threads, all on one cell or on random cells among many.
#include <brushfire/frontier/atomics.cuh>

#include "rig.cuh"

namespace brushfire::bench {
namespace {

constexpr unsigned kUpdates = 1 << 20;

enum Form { kAdd, kAddParts, kMultiply, kMin, kBlockAdd, kBlockAddParts };

template <Form How, class Real>
__global__ void update(Complex<Real>* numbers, Keyed<Real, Vertex>* distances, Key cells) {
  const Key key = random_key(thread_in_grid());
  const Key cell = key % cells;
  const Complex<Real> turn{Real(0.6), Real(0.8)};
  if constexpr (How == kAdd) atomic_add(numbers + cell, turn);
  if constexpr (How == kAddParts) atomic_add_parts(numbers + cell, turn);
  if constexpr (How == kMultiply) atomic_multiply(numbers + cell, turn);
  if constexpr (How == kMin) atomic_min(distances + cell, {-static_cast<Real>(key), key});
  if constexpr (How == kBlockAdd) block_atomic_add(numbers, turn);
  if constexpr (How == kBlockAddParts) block_atomic_add_parts(numbers, turn);
}

/// Not zero, which a product would never change.
template <class Real>
struct One {
  __device__ Complex<Real> operator()(std::size_t /*index*/) const { return {1, 0}; }
};

template <Form How, class Real>
void atomics(benchmark::State& state) {
  Rig rig;
  const auto cells = static_cast<Key>(state.range(0));
  const auto numbers = rig.allocate<Complex<Real>>(cells);
  const auto distances = rig.allocate<Keyed<Real, Vertex>>(cells);
  rig.fill(numbers, One<Real>{});
  rig.measure(state, [&] {
    if (How == kMin) rig.stream.zero(distances.data(), distances.size_bytes());
    launch(update<How, Real>, {kUpdates / 256, 256}, rig.stream, numbers.data(), distances.data(), cells);
  });
}

void on_one_cell(benchmark::internal::Benchmark* cases) {
  cases->ArgName("cells")->Arg(1)->Apply(timed_on_stream);
}

void on_one_and_many(benchmark::internal::Benchmark* cases) { cases->Apply(on_one_cell)->Arg(kUpdates); }

BENCHMARK(atomics<kAdd, float>)->Apply(on_one_and_many);
BENCHMARK(atomics<kAdd, double>)->Apply(on_one_and_many);
BENCHMARK(atomics<kMultiply, float>)->Apply(on_one_and_many);
BENCHMARK(atomics<kMultiply, double>)->Apply(on_one_and_many);
BENCHMARK(atomics<kAddParts, float>)->Apply(on_one_and_many);
BENCHMARK(atomics<kAddParts, double>)->Apply(on_one_and_many);
BENCHMARK(atomics<kMin, float>)->Apply(on_one_and_many);
BENCHMARK(atomics<kMin, double>)->Apply(on_one_and_many);
BENCHMARK(atomics<kBlockAdd, float>)->Apply(on_one_cell);
BENCHMARK(atomics<kBlockAdd, double>)->Apply(on_one_cell);
BENCHMARK(atomics<kBlockAddParts, float>)->Apply(on_one_cell);
BENCHMARK(atomics<kBlockAddParts, double>)->Apply(on_one_cell);

}  // namespace
}  // namespace brushfire::bench
