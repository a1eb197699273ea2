#pragma once

#include <brushfire/frontier/gpu/threads.cuh>
#include <brushfire/frontier/scratch.cuh>

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

// What the primitives' benchmarks share: random keys in device memory, and a clock on the stream.
namespace brushfire::bench {

using detail::gpu::check;
using detail::gpu::launch;
using detail::gpu::shape_for;
using detail::gpu::thread_in_grid;
using detail::gpu::threads_in_grid;

using Key = std::uint32_t;
inline constexpr std::size_t kKeys = std::size_t{1} << 26;

/// SplitMix64, cut to a key.
__device__ inline Key random_key(std::uint64_t index) {
  std::uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return static_cast<Key>((bits ^ bits >> 31) >> 32);
}

struct RandomKey {
  __device__ Key operator()(std::size_t index) const { return random_key(index); }
};

template <class T, class ItemAt>
__global__ void fill_items(std::span<T> items, ItemAt item_at) {
  for (std::size_t i = thread_in_grid(); i < items.size(); i += threads_in_grid()) items[i] = item_at(i);
}

class Rig {
 public:
  using Work = std::function<void()>;

  Rig() {
    for (cudaEvent_t& event : events_) check(cudaEventCreate(&event), "creating an event");
  }
  ~Rig() {
    for (cudaEvent_t event : events_) cudaEventDestroy(event);
  }

  /// Zeroed.
  template <class T>
  std::span<T> allocate(std::size_t count) {
    held_.push_back(detail::gpu::allocate_device(count * sizeof(T), stream));
    stream.zero(held_.back().get(), count * sizeof(T));
    return {static_cast<T*>(held_.back().get()), count};
  }

  template <class T, class ItemAt>
  void fill(std::span<T> items, ItemAt item_at) {
    launch(fill_items<T, ItemAt>, shape_for(items.size()), stream, items, item_at);
  }

  std::span<Key> random_keys() {
    const std::span<Key> keys = allocate<Key>(kKeys);
    fill(keys, RandomKey{});
    return keys;
  }

  /// Binds `run(scratch, bytes)` to the scratch that CUB asks for.
  template <class Run>
  Work with_cub_scratch(Run run) {
    std::size_t bytes = 0;
    check(run(nullptr, bytes), "sizing CUB's scratch");
    return [run, memory = allocate<std::byte>(bytes)] {
      std::size_t given = memory.size();
      check(run(memory.data(), given), "running CUB");
    };
  }

  /// Of one run on the stream. Clearing a large array first leaves nothing useful in the L2 cache, and keeps
  /// the card busy while the host queues the work.
  double seconds(const Work& work) {
    stream.zero(ballast_.data(), ballast_.size());
    check(cudaEventRecord(events_[0], stream), "timing");
    work();
    check(cudaEventRecord(events_[1], stream), "timing");
    stream.wait();
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, events_[0], events_[1]), "timing");
    return milliseconds / 1e3;
  }

  /// After one run to warm up.
  double median_seconds(const Work& work) {
    work();
    std::vector<double> times(kRuns);
    for (double& time : times) time = seconds(work);
    std::nth_element(times.begin(), times.begin() + kRuns / 2, times.end());
    return times[kRuns / 2];
  }

  /// Makes the median time of `work` the case's own, and returns it.
  double measure(benchmark::State& state, const Work& work) {
    double time = 0;
    for (auto iteration : state) state.SetIterationTime(time = median_seconds(work));
    scratch.wait();
    return time;
  }

  /// Reports a rival's time, and how many times as fast ours is.
  static void compare(benchmark::State& state, double ours, double rival) {
    state.counters["rival_us"] = rival * 1e6;
    state.counters["speedup"] = rival / ours;
  }

  detail::gpu::Stream stream;
  GpuScratch scratch{stream};

 private:
  static constexpr int kRuns = 11;

  std::vector<std::shared_ptr<void>> held_;
  std::span<std::byte> ballast_ = allocate<std::byte>(std::size_t{256} << 20);
  cudaEvent_t events_[2] = {};
};

/// For `Apply`: a case is one median, taken on the stream.
inline void timed_on_stream(benchmark::internal::Benchmark* cases) {
  cases->UseManualTime()->Iterations(1)->Unit(benchmark::kMicrosecond);
}

}  // namespace brushfire::bench
