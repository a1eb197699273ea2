#include <brushfire/engine/detail/backends.hpp>
#include <brushfire/engine/gpu/executor.cuh>
#include <brushfire/engine/gpu/job.cuh>
#include <brushfire/frontier/error.hpp>
#include <brushfire/frontier/gpu/transfer.cuh>

#include <algorithm>
#include <string>

namespace brushfire::detail::gpu {
namespace {

/// Counts stand two places up, so that the cursors one place up end as the offsets.
template <class Offset>
__global__ void count_in_arcs(const Vertex* targets, std::uint64_t arcs, Offset* counts) {
  for (std::uint64_t arc = thread_in_grid(); arc < arcs; arc += threads_in_grid())
    fetch_add(counts + targets[arc] + 2, Offset{1});
}

/// `Bits` is an integer as wide as a weight.
template <class Offset, class Bits>
struct TurnArc {
  Offset* cursors;
  Vertex* sources;
  Bits* weights;
  Rows all;
  bool of_hubs;

  [[nodiscard]] __device__ bool leaves(Vertex from) const {
    return (all.row(from).count > kGpuHubArcs) == of_hubs;
  }

  __device__ void operator()(const Rows& rows, std::uint64_t arc, Vertex from, Vertex to) const {
    const Offset place = fetch_add(cursors + to + 1, Offset{1});
    sources[place] = from;
    if (weights != nullptr) weights[place] = read_only<Bits>(rows.weights.data, arc);
  }
};

template <class Offset, class Bits>
Rows turn_arcs(DeviceExecutor& executor, const Rows& rows, Vertex vertices, std::uint64_t arcs,
               Holdings& holdings) {
  const auto offsets = executor.allocate<Offset>(std::uint64_t{vertices} + 2);
  const auto sources = executor.allocate<Vertex>(arcs);
  const auto weights = rows.weights.type != WeightType::kUnit ? executor.allocate<Bits>(arcs) : Array<Bits>();
  holdings.insert(holdings.end(), {offsets.owner(), sources.owner(), weights.owner()});
  executor.fill(offsets.data(), 0, offsets.size() * sizeof(Offset));
  launch(count_in_arcs<Offset>, shape_for(arcs), executor.stream(), rows.targets, arcs, offsets.data());
  executor.sum_in_place(offsets.data(), offsets.size());
  // Hubs come first in each turned row, where a pull tries them first.
  for (const bool of_hubs : {true, false}) {
    executor.fold(
        RowArcs{rows, {nullptr, vertices}, arcs},
        WithoutSink<TurnArc<Offset, Bits>>{{offsets.data(), sources.data(), weights.data(), rows, of_hubs}},
        Folding<Nothing, Nothing>{});
  }
  return {offsets.data(), sources.data(), {weights.data(), rows.weights.type}, rows.wide};
}

unsigned count_multiprocessors(int device) {
  int count = 0;
  check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device), "describing itself");
  return static_cast<unsigned>(count);
}

}  // namespace

DeviceExecutor::DeviceExecutor(int device, std::optional<cudaStream_t> stream)
    : device_(device), multiprocessors_(count_multiprocessors(device)), stream_(stream), scratch_(stream_) {}

void DeviceExecutor::wait_quietly() const noexcept {
  if (cudaStreamSynchronize(stream_) != cudaSuccess) cudaGetLastError();
}

std::shared_ptr<void> DeviceExecutor::allocate_bytes(std::size_t bytes, Memory kind) const {
  const DeviceScope scope(device_);
  if (kind == Memory::kMailbox) return allocate_pinned(bytes);
  return kind == Memory::kScratch ? allocate_device(bytes, stream_) : allocate_lasting(bytes);
}

bool DeviceExecutor::reaches(const void* address) const {
  const DeviceScope scope(device_);
  const std::optional<int> device = device_of(address);
  if (device && device != device_) {
    throw InputError("the array is on GPU " + std::to_string(*device) + ", and the graph on GPU " +
                     std::to_string(device_));
  }
  return device.has_value();
}

void DeviceExecutor::send(void* to, const void* from, std::size_t bytes) const {
  const DeviceScope scope(device_);
  transfer(stream_, to, from, bytes);
}

void DeviceExecutor::fill(void* memory, std::uint8_t byte, std::size_t bytes) const {
  const DeviceScope scope(device_);
  if (bytes != 0) check(cudaMemsetAsync(memory, byte, bytes, stream_), "clearing memory");
}

Rows DeviceExecutor::transpose(const Rows& rows, Vertex vertices, std::uint64_t arcs, Holdings& holdings) {
  const DeviceScope scope(device_);
  const bool wide_weights = bytes_of(rows.weights.type) == 8;
  const auto turn =
      rows.wide
          ? (wide_weights ? turn_arcs<std::uint64_t, std::uint64_t> : turn_arcs<std::uint64_t, std::uint32_t>)
          : (wide_weights ? turn_arcs<std::uint32_t, std::uint64_t>
                          : turn_arcs<std::uint32_t, std::uint32_t>);
  return turn(*this, rows, vertices, arcs, holdings);
}

unsigned DeviceExecutor::resident_blocks(std::uint64_t work) const {
  return static_cast<unsigned>(std::min<std::uint64_t>(work / (2 * kBlockThreads) + 1, multiprocessors_));
}

Shape DeviceExecutor::resident_shape(const void* kernel, std::size_t shared_bytes, std::uint64_t work) {
  if (std::find(checked_kernels_.begin(), checked_kernels_.end(), kernel) == checked_kernels_.end()) {
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(shared_bytes)),
          "reserving shared memory");
    int resident = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, kBlockThreads, shared_bytes),
          "sizing a kernel");
    if (resident == 0)
      throw ResourceError("this GPU's multiprocessors are too small to hold a block of the engine");
    checked_kernels_.push_back(kernel);
  }
  return {resident_blocks(work), kBlockThreads, shared_bytes, true};
}

void* DeviceExecutor::totals(std::size_t bytes) {
  if (bytes > totals_.size()) totals_ = allocate<std::byte>(bytes, Memory::kMailbox);
  return totals_.data();
}

std::uint64_t* DeviceExecutor::cleared(Counter counter) {
  if (counters_.empty()) counters_ = allocate<std::uint64_t>(kCounters);
  stream_.zero(counters_.data() + counter, sizeof(std::uint64_t));
  return counters_.data() + counter;
}

std::uint64_t DeviceExecutor::read_list_size() {
  if (list_size_.empty()) list_size_ = allocate<std::uint64_t>(1, Memory::kMailbox);
  copy(list_size_.data(), counters_.data() + kListSize, sizeof(std::uint64_t));
  return list_size_[0];
}

std::string unavailable_reason() {
  // Asking after a kernel finds a missing driver, a missing card, and a card that this build cannot run on.
  cudaFuncAttributes attributes{};
  const cudaError_t status = cudaFuncGetAttributes(&attributes, count_in_arcs<std::uint32_t>);
  if (status == cudaSuccess) return {};
  cudaGetLastError();
  const std::string fault = std::string("no GPU works here (") + cudaGetErrorString(status) + "): ";
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnsupportedPtxVersion)
    return fault +
           "this build is for other cards; build again on this machine, if its card is Turing or later";
  return fault + "the GPU backend needs an NVIDIA card from Turing on, and a driver from " +
         (CUDART_VERSION >= 13000 ? "580" : "550") + " on";
}

std::unique_ptr<Executor> make_executor(int device, std::optional<GpuStream> stream) {
  const DeviceScope scope(device);
  return std::make_unique<DeviceExecutor>(device, stream);
}

}  // namespace brushfire::detail::gpu
