// Living beside a caller's own CUDA code: its arrays, its streams, and what memory it leaves.
#include <brushfire/algorithms/bfs.hpp>
#include <brushfire/algorithms/sssp.hpp>
#include <brushfire/algorithms/validator/validator.hpp>
#include <brushfire/engine/detail/workspace.hpp>
#include <brushfire/engine/prepare/prepared.hpp>

#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <chrono>
#include <future>
#include <thread>

#include "engine/graphs.hpp"
#include "support/gpu.hpp"

namespace brushfire::test {
namespace {

template <class T>
Array<T> device_array(std::size_t count) {
  void* memory = nullptr;
  EXPECT_EQ(cudaMalloc(&memory, count * sizeof(T)), cudaSuccess);
  return Array<T>(std::span(static_cast<T*>(memory), count), std::shared_ptr<void>(memory, cudaFree));
}

template <class T>
Array<const T> to_device(const Array<const T>& array) {
  const Array<T> copy = device_array<T>(array.size());
  cudaMemcpy(copy.data(), array.data(), array.size() * sizeof(T), cudaMemcpyDefault);
  cudaDeviceSynchronize();
  return copy;
}

std::monostate to_device(std::monostate none) { return none; }

DeviceGraph to_device(const Graph& graph) {
  return {std::visit([](const auto& array) { return Offsets(to_device(array)); }, graph.offsets()),
          to_device(graph.targets()),
          std::visit([](const auto& array) { return Weights(to_device(array)); }, graph.weights()),
          graph.directed() ? Symmetry::kDirected : Symmetry::kUndirected};
}

/// Holds a stream up until it is opened, or for ten seconds.
class Gate {
 public:
  Gate() {
    cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking);
    cudaLaunchHostFunc(
        stream_, [](void* gate) { static_cast<Gate*>(gate)->opened_.wait_for(std::chrono::seconds(10)); },
        this);
  }
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  ~Gate() {
    cudaStreamSynchronize(stream_);
    cudaStreamDestroy(stream_);
  }

  void open() { opener_.set_value(); }
  [[nodiscard]] cudaStream_t stream() const { return stream_; }

 private:
  std::promise<void> opener_;
  std::future<void> opened_ = opener_.get_future();
  cudaStream_t stream_ = nullptr;
};

class GpuMemory : public testing::Test {
 protected:
  void SetUp() override { BRUSHFIRE_NEED_GPU(); }

  void expect_right(Context& context, const Graph& graph) const {
    const Paths paths = sssp(context, source_, {.parents = true});
    EXPECT_EQ(find_fault(graph, Metric::kWeights, {&source_, 1}, paths.distances(), paths.parents().span()),
              std::nullopt);
  }

  Random random_{3};
  const Vertex source_ = 0;
  const Graph graph_ =
      make_graph(power_law(12, 60'000, random_), Symmetry::kDirected, Weighing::kSmall, random_);
};

TEST_F(GpuMemory, ViewsTheCallersArraysAndLeavesThemAsTheyWere) {
  for (const Weighing weighing : kWeighings) {
    const Graph graph = make_graph(power_law(10, 12'000, random_),
                                   random_() % 2 == 0 ? Symmetry::kDirected : Symmetry::kUndirected, weighing,
                                   random_, random_() % 2 == 0);
    const DeviceGraph view = to_device(graph);
    const PreparedGraph bare(view, {.indexes = false});
    EXPECT_EQ(bare.detail().view.out.targets, view.targets.data());
    EXPECT_EQ(bare.detail().device_bytes, 0);
    for (const PreparedGraph& prepared : {bare, PreparedGraph(view)}) {
      Context context(prepared);
      expect_right(context, graph);
      EXPECT_EQ(prepared.max_weight(), PreparedGraph(graph).max_weight());
      EXPECT_TRUE(std::ranges::equal(prepared.graph().targets(), graph.targets()));
    }
  }
  const Graph negative = with_potentials(graph_, random_);
  Context context{PreparedGraph(to_device(negative))};
  expect_right(context, negative);
}

TEST_F(GpuMemory, RefusesViewsThatAreNoCsr) {
  const DeviceGraph view = to_device(graph_);
  const auto offsets = [](const std::vector<std::uint32_t>& items) {
    return to_device(Array<const std::uint32_t>::copy_of(items));
  };
  const auto arcs = static_cast<std::uint32_t>(graph_.arcs());
  EXPECT_THROW(PreparedGraph(DeviceGraph{graph_.offsets(), view.targets}), InputError);
  EXPECT_THROW(PreparedGraph(DeviceGraph{view.offsets, graph_.targets()}), InputError);
  EXPECT_THROW(PreparedGraph(DeviceGraph{view.offsets, view.targets.first(5)}), InputError);
  EXPECT_THROW(PreparedGraph(DeviceGraph{offsets({0, 9, 3, arcs}), view.targets}), InputError);
  EXPECT_THROW(PreparedGraph(DeviceGraph{offsets({0, arcs}), view.targets}), InputError);
  EXPECT_THROW(
      PreparedGraph(DeviceGraph{view.offsets, view.targets, Array<const float>(device_array<float>(3))}),
      InputError);
  EXPECT_THROW(PreparedGraph(view, {.backend = Backend::kCpu}), InputError);
  Context context{PreparedGraph(view)};
  expect_right(context, graph_);
}

TEST_F(GpuMemory, WorksBehindWhatTheCallersStreamHasQueued) {
  DeviceGraph view = to_device(graph_);
  const Array<const Vertex> filled = view.targets;
  const Array<Vertex> targets = device_array<Vertex>(graph_.arcs());
  const Array<std::int64_t> distances = device_array<std::int64_t>(graph_.vertices());
  const Array<Vertex> parents = device_array<Vertex>(graph_.vertices());
  cudaMemset(targets.data(), 0xFF, targets.size() * sizeof(Vertex));
  cudaDeviceSynchronize();
  view.targets = targets;
  Gate gate;
  cudaMemcpyAsync(targets.data(), filled.data(), targets.size() * sizeof(Vertex), cudaMemcpyDefault,
                  gate.stream());
  const std::jthread opener([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    gate.open();
  });
  Context context(PreparedGraph(view, {.stream = gate.stream()}), gate.stream());
  const Paths paths = sssp(context, source_, {.parents = true});
  paths.copy_distances(distances.span());
  paths.copy_parents(parents.span());
  EXPECT_EQ(find_fault(graph_, Metric::kWeights, {&source_, 1}, context.download(distances),
                       context.download(parents).span()),
            std::nullopt);
}

TEST_F(GpuMemory, NeverWaitsForAnotherStream) {
  const auto whole_job = [&] {
    Context context(PreparedGraph(graph_, {.backend = Backend::kGpu}));
    expect_right(context, graph_);
    EXPECT_FALSE(bfs(context, source_, {.max_distance = 1}).reached().vertices.empty());
  };
  whole_job();  // the driver may wait for the card when it first loads a kernel
  Gate gate;
  whole_job();
  EXPECT_EQ(cudaStreamQuery(gate.stream()), cudaErrorNotReady);
  gate.open();
}

TEST_F(GpuMemory, TakesLargeCopiesOfPageableMemoryInBothDirections) {
  const Context context(PreparedGraph(weighted_path({}, 1), {.backend = Backend::kGpu}));
  for (const std::size_t mebibytes : {48, 5}) {
    std::vector<std::uint32_t> items((mebibytes << 20) / 4 + 3);
    std::iota(items.begin(), items.end(), 0);
    EXPECT_TRUE(std::ranges::equal(context.download(context.upload(items)), items));
  }
}

TEST_F(GpuMemory, SumsALargeArrayAcrossThePiecesOfItsScan) {
  const Context context(PreparedGraph(weighted_path({}, 1), {.backend = Backend::kGpu}));
  const detail::Executor& executor = context.detail().executor();
  const Array<std::uint32_t> counts = context.allocate<std::uint32_t>((1 << 28) + 1);
  executor.fill(counts.data(), 1, counts.span().size_bytes());
  executor.sum_in_place(counts.data(), counts.size());
  for (const std::uint32_t place : {0U, (1U << 27) - 1, 1U << 27, (1U << 28) - 2, (1U << 28) - 1, 1U << 28})
    EXPECT_EQ(executor.read(counts.data() + place), 0x01010101U * (place + 1)) << place;
}

TEST_F(GpuMemory, StillWorksAfterRunningOut) {
  const Graph large = make_graph(path(8'000'000), Symmetry::kUndirected, Weighing::kUnit, random_);
  Context context(PreparedGraph(large, {.backend = Backend::kGpu}));
  Context small(PreparedGraph(graph_, {.backend = Backend::kGpu}));
  expect_right(small, graph_);
  std::vector<Array<std::byte>> hoard;
  for (std::size_t bytes = std::size_t{1} << 40; bytes >= 1 << 20; bytes /= 2) {
    try {
      while (true) hoard.push_back(small.allocate<std::byte>(bytes));
    } catch (const ResourceError&) {
      EXPECT_EQ(cudaGetLastError(), cudaSuccess);
    }
  }
  EXPECT_THROW(bfs(context, source_, {.max_distance = 5}), ResourceError);
  EXPECT_THROW(PreparedGraph(large, {.backend = Backend::kGpu}), ResourceError);
  expect_right(small, graph_);
  hoard.clear();
  EXPECT_EQ(bfs(context, source_, {.max_distance = 5}).reached().vertices.size(), 6);
  EXPECT_NO_THROW(PreparedGraph(large, {.backend = Backend::kGpu}));
}

}  // namespace
}  // namespace brushfire::test
