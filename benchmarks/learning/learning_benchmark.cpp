// usage: learning_benchmark [--benchmark_...] GRAPH...
//
// Times node2vec's walks and neighbourhood samples, on both backends. GRAPH is a file, or kron20 or road20.
// Walks and samples start from seeded vertices that have an arc, in host memory. The clock stops when the
// result lies in the backend's memory. Each case has a first call that builds its tables, and is timed apart.
#include <brushfire/algorithms/sample.hpp>
#include <brushfire/algorithms/walk.hpp>
#include <brushfire/engine/detail/stopwatch.hpp>
#include <brushfire/engine/execute.hpp>
#include <brushfire/frontier/sort.hpp>

#ifdef __CUDACC__
#include <brushfire/frontier/sort.cuh>
#endif

#include <benchmark/benchmark.h>

#include <filesystem>
#include <functional>
#include <string>

#include "../held_graph.hpp"

namespace brushfire {
namespace {

constexpr std::int64_t kFanouts[] = {15, 10, 5};

/// Equal digests show that the backends drew alike.
template <class T>
void label(benchmark::State& state, const Context& context, const Array<T>& result) {
  std::uint64_t digest = 0;
  for (const T item : context.download(result)) digest = digest * 1'000'003 + item;
  state.SetLabel("digest " + std::to_string(digest % 1'000'000'007) + ", " + context.graph().device());
}

void time_node2vec(WalkOptions options, benchmark::State& state, Context& context,
                   std::span<const Vertex> sources) {
  const detail::Stopwatch first_call;
  walk(context, sources, options, {});
  state.counters["first_ms"] = first_call.milliseconds();
  options.walkers = sources.size();
  options.steps = 40;
  const auto walks = context.allocate<Vertex>(options.walkers * (options.steps + 1));
  std::uint64_t steps = 0;
  for ([[maybe_unused]] auto iteration : state)
    steps = walk(context, sources, options, {.walks = walks.span()}).steps;
  state.counters["steps"] = static_cast<double>(steps);
  label(state, context, walks);
}

/// As in training, each call has other seeds and another seed, so the cache holds little of what it reads.
void time_samples(std::size_t batch, bool weighted, benchmark::State& state, Context& context,
                  std::span<const Vertex> seeds) {
  const detail::Stopwatch first_call;
  const Sample first = sample(context, seeds.first(batch), kFanouts, {.weighted = weighted});
  state.counters["first_ms"] = first_call.milliseconds();
  std::uint64_t call = 0;
  for ([[maybe_unused]] auto iteration : state) {
    const std::size_t start = ++call * batch % seeds.size();
    benchmark::DoNotOptimize(sample(context, seeds.subspan(start, batch), kFanouts, {call, weighted}));
  }
  state.counters["vertices"] = static_cast<double>(first.vertices.size());
  state.counters["arcs"] = static_cast<double>(first.edges.size());
  label(state, context, first.edges);
}

// Two ways to flag the first of each vertex in a list. `sample` takes the first.

struct Repeats {
  const Vertex* list;
  std::uint32_t* firsts;
  std::uint32_t* table;
  DoubleBuffer<Vertex> keys;
  DoubleBuffer<Vertex> places;
};
struct BidInTable : Repeats {
  BRUSHFIRE_HD void operator()(std::uint64_t i) const {
    detail::cell::lower(table + list[i], std::uint32_t(i));
  }
};
struct FlagFromTable : Repeats {
  BRUSHFIRE_HD void operator()(std::uint64_t i) const { firsts[i] = table[list[i]] == i ? 1 : 0; }
};
struct ClearTable : Repeats {
  BRUSHFIRE_HD void operator()(std::uint64_t i) const {
    if (firsts[i] != 0) table[list[i]] = kNoVertex;
  }
};
struct ListForSort : Repeats {
  BRUSHFIRE_HD void operator()(std::uint64_t i) const {
    keys.in[i] = list[i];
    places.in[i] = static_cast<Vertex>(i);
  }
};
struct FlagFromSort : Repeats {
  BRUSHFIRE_HD void operator()(std::uint64_t i) const {
    firsts[places.in[i]] = i == 0 || keys.in[i - 1] != keys.in[i] ? 1 : 0;
  }
};
struct ReadFlag : Repeats {
  BRUSHFIRE_HD std::uint64_t operator()(std::uint64_t i) const { return firsts[i]; }
};

CpuScratch scratch_for(detail::cpu::HostExecutor& /*executor*/) { return {}; }
#ifdef __CUDACC__
GpuScratch scratch_for(detail::gpu::DeviceExecutor& executor) { return GpuScratch(executor.stream()); }
#endif

/// The list is that of the targets of a sample's arcs.
void time_repeats(bool by_sort, benchmark::State& state, Context& context, std::span<const Vertex> seeds) {
  const Sample drawn = sample(context, seeds, kFanouts);
  const auto vertices = context.download(drawn.vertices);
  std::vector<Vertex> ends;
  for (const std::int64_t target : context.download(drawn.targets))
    ends.push_back(static_cast<Vertex>(vertices[target]));
  const std::size_t count = ends.size();
  const auto list = context.upload(ends);
  const auto table = filled(context, context.graph().vertices(), kNoVertex);
  const auto room = context.allocate<Vertex>(5 * count);
  const auto part = [&](std::size_t index) { return room.data() + index * count; };
  Repeats job{list.data(), part(0), table.data(), {part(1), part(2)}, {part(3), part(4)}};
  detail::on_backend(context.detail().executor(), [&](auto& executor) {
    auto scratch = scratch_for(executor);
    for ([[maybe_unused]] auto iteration : state) {
      if (by_sort) {
        detail::queue_each(context, count, ListForSort{job});
        radix_sort(scratch, job.keys, job.places, count, {0, context.detail().vertex_bits()});
        for_each(context, count, FlagFromSort{job});
      } else {
        for_each(context, count, BidInTable{job}, FlagFromTable{job}, ClearTable{job});
      }
    }
  });
  state.counters["items"] = static_cast<double>(count);
  state.counters["distinct"] = static_cast<double>(reduce(context, count, std::uint64_t{0}, ReadFlag{job}));
}

void add_cases(survey::HeldGraph& held, const std::string& graph, Backend backend) {
  using Time = std::function<void(benchmark::State&, Context&, std::span<const Vertex>)>;
  // With a fixed number of calls a case runs once, so that its first call is the first indeed.
  const auto add = [&](const std::string& job, std::size_t starts, int calls, const Time& time) {
    const std::string name =
        std::filesystem::path(graph).stem().string() + (backend == Backend::kGpu ? "/gpu/" : "/cpu/") + job;
    const auto run = [&held, graph, backend, starts, time](benchmark::State& state) {
      Context& context = held.context_for(graph, backend);
      time(state, context, held.draw(starts, 1));
    };
    benchmark::RegisterBenchmark(name.c_str(), run)
        ->Iterations(calls)
        ->UseRealTime()
        ->Unit(benchmark::kMillisecond);
  };
  constexpr std::size_t kMany = 1 << 20;
  for (const auto& [batch, calls] : {std::pair(1024, 500), std::pair(65'536, 20)}) {
    for (const bool weighted : {false, true}) {
      add("sample/" + std::to_string(batch) + (weighted ? "/weighted" : "/uniform"), kMany, calls,
          std::bind_front(time_samples, batch, weighted));
    }
    for (const bool by_sort : {false, true}) {
      add("repeats/" + std::to_string(batch) + (by_sort ? "/sort" : "/table"), batch, calls,
          std::bind_front(time_repeats, by_sort));
    }
  }
  const std::pair<std::string, WalkOptions> walks[] = {
      {"unbiased", {}},
      {"p=0.5,q=2", {.p = 0.5, .q = 2}},
      {"p=2,q=0.5", {.p = 2, .q = 0.5}},
      {"p=0.5,q=2,weighted", {.weighted = true, .p = 0.5, .q = 2}},
      {"p=1e-9,q=1", {.p = 1e-9}},
      {"p=1,q=1e-9", {.q = 1e-9}},
      {"p=1,q=1e9", {.q = 1e9}},
  };
  for (const auto& [kind, options] : walks) {
    add("walk/" + kind, kMany, options.q > 100 ? 1 : 3, std::bind_front(time_node2vec, options));
  }
}

}  // namespace
}  // namespace brushfire

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  brushfire::survey::HeldGraph held;
  for (int i = 1; i < argc; ++i) {
    if (brushfire::gpu_available()) brushfire::add_cases(held, argv[i], brushfire::Backend::kGpu);
    brushfire::add_cases(held, argv[i], brushfire::Backend::kCpu);
  }
  benchmark::RunSpecifiedBenchmarks();
}
