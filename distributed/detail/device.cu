// The exchange on a GPU.
#include <brushfire/distributed/detail/courier.hpp>
#include <brushfire/engine/detail/backends.hpp>
#include <brushfire/engine/gpu/workspace.cuh>
#include <brushfire/frontier/multisplit.cuh>

#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

#include <cstdlib>
#include <string_view>

namespace brushfire::detail::mpi {
namespace {

/// Only Open MPI can be asked, so the environment has the last word.
bool mpi_reads_device_memory() {
  if (const char* told = std::getenv("BRUSHFIRE_CUDA_AWARE_MPI")) return std::string_view(told) == "1";
#ifdef MPIX_CUDA_AWARE_SUPPORT
  return MPIX_Query_cuda_support() == 1;
#else
  return false;
#endif
}

/// The engine's memory comes from a pool, for which cudaIpcGetMemHandle gives no handle; and that is how MPI
/// passes device memory between the ranks of a machine.
std::shared_ptr<void> allocate_unpooled(std::size_t bytes) {
  void* memory = nullptr;
  gpu::check(cudaMalloc(&memory, std::max<std::size_t>(bytes, 1)), "allocating MPI's buffers");
  return {memory, [](void* held) {
            if (cudaFree(held) != cudaSuccess) cudaGetLastError();
          }};
}

/// What one thread's share of a pass writes to.
template <class Item>
class DeviceSink {
 public:
  __device__ DeviceSink(const List<Item>& list, Tally* total) : list_(list), total_(total) {}

  __device__ void append(const Item& item) {
    const std::uint64_t place = list_.size + gpu::fetch_add(&(*total_)[Tally::kVertices], std::uint64_t{1});
    if (place < list_.capacity) list_.items[place] = item;
  }
  __device__ void add(Tally::Field field, std::uint64_t count) { own_[field] += count; }
  __device__ void note_least(std::uint64_t key) { own_[Tally::kLeast] = std::min(own_[Tally::kLeast], key); }
  /// A stale load can only be too high, which costs an atomic and no more.
  template <class Key>
  __device__ static bool lower(Key* cell, Key key) {
    return key < gpu::peek(cell) && key < gpu::fetch_min(cell, key);
  }
  __device__ static bool insert(Word* bitmap, Vertex vertex) {
    return (gpu::fetch_insert(bitmap, vertex) & bit_of(vertex)) == 0;
  }
  template <class T>
  __device__ static void store(T* cell, T value) {
    *cell = value;
  }

  /// Called by whole warps.
  __device__ void commit() {
#pragma unroll
    for (unsigned field = 0; field < Tally::kFields; ++field) {
      if (gpu::ballot(own_[field] != Tally::neutral(field)) == 0) continue;
      const std::uint64_t of_warp =
          field < Tally::kLeast ? gpu::warp_sum(own_[field]) : gpu::warp_min(own_[field]);
      if (gpu::lane() != 0) continue;
      field < Tally::kLeast ? gpu::fetch_add(&(*total_)[field], of_warp)
                            : gpu::fetch_min(&(*total_)[field], of_warp);
    }
  }

 private:
  List<Item> list_;
  Tally* total_;
  Tally own_ = Tally::empty();
};

template <class Item, class Body>
__global__ void run_pass(std::uint64_t count, Body body, List<Item> list, Tally* total) {
  DeviceSink<Item> sink(list, total);
  for (std::uint64_t index = gpu::thread_in_grid(); index < count; index += gpu::threads_in_grid())
    body(index, sink);
  sink.commit();
}

/// Runs the passes of an exchange on a workspace's stream. `Host` describes the calls.
class Device {
 public:
  explicit Device(gpu::DeviceWorkspace& workspace)
      : workspace_(workspace),
        stream_(workspace.stream()),
        number_(workspace.prepared().device_number),
        scratch_(stream_),
        total_(allocate(sizeof(Tally))),
        mailbox_(gpu::allocate_pinned(2 * sizeof(Tally))) {
    mailbox()[1] = Tally::empty();
  }

  template <class Item, class Body>
  Tally tally(std::uint64_t count, const Body& body, const List<Item>& list) {
    Tally result = Tally::empty();
    if (count > 0) {
      const gpu::DeviceScope device(number_);
      stream_.copy(total(), mailbox() + 1, sizeof(Tally));
      gpu::launch(run_pass<Item, Body>, gpu::shape_for(count), stream_, count, body, list, total());
      copy(mailbox(), total(), sizeof(Tally));
      result = *mailbox();
    }
    result[Tally::kVertices] += list.size;
    return result;
  }

  template <class Body>
  void each(std::uint64_t count, const Body& body) {
    const gpu::DeviceScope device(number_);
    if (count > 0)
      gpu::launch(run_pass<Vertex, Body>, gpu::shape_for(count), stream_, count, body, {}, total());
  }

  template <class BucketOf>
  Starts split(std::span<const Vertex> in, Vertex* out, std::size_t buckets, const BucketOf& bucket_of) {
    const gpu::DeviceScope device(number_);
    return brushfire::multisplit(scratch_, in, std::span(out, in.size()), buckets, bucket_of);
  }

  [[nodiscard]] std::shared_ptr<void> allocate(std::size_t bytes) const { return workspace_.allocate(bytes); }

  template <class T>
  [[nodiscard]] Array<const T> adopt(const Array<const T>& on_host) const {
    const auto memory = allocate(on_host.span().size_bytes());
    copy(memory.get(), on_host.data(), on_host.span().size_bytes());
    return Array<const T>({static_cast<const T*>(memory.get()), on_host.size()}, memory);
  }

  void copy(void* to, const void* from, std::size_t bytes) const { workspace_.copy(to, from, bytes); }

  /// Makes room for so many bytes each way.
  void reserve_transit(std::size_t bytes) {
    const gpu::DeviceScope device(number_);
    stream_.wait();
    for (std::shared_ptr<void>* transit : {&transit_out_, &transit_in_}) {
      transit->reset();
      *transit = mpi_reads_device_memory() ? allocate_unpooled(bytes) : gpu::allocate_pinned(bytes);
    }
  }

  /// Each copy is waited for, since MPI knows nothing of the stream.
  Starts exchange(Group& group, const void* from, const Starts& outgoing, void* to, std::size_t item_bytes) {
    const gpu::DeviceScope device(number_);
    if (outgoing.back() > 0) copy(transit_out_.get(), from, outgoing.back() * item_bytes);
    Starts incoming = group.exchange(transit_out_.get(), outgoing, transit_in_.get(), item_bytes);
    if (incoming.back() > 0) copy(to, transit_in_.get(), incoming.back() * item_bytes);
    return incoming;
  }

 private:
  [[nodiscard]] Tally* total() const { return static_cast<Tally*>(total_.get()); }
  /// The last total, and an empty tally.
  [[nodiscard]] Tally* mailbox() const { return static_cast<Tally*>(mailbox_.get()); }

  gpu::DeviceWorkspace& workspace_;
  const gpu::Stream& stream_;
  int number_;
  GpuScratch scratch_;
  std::shared_ptr<void> total_, mailbox_, transit_out_, transit_in_;
};

}  // namespace

void prepare_on_gpu(Prepared& prepared, int local_rank) {
  int cards = 0;
  if (cudaGetDeviceCount(&cards) != cudaSuccess || cards == 0) {
    cudaGetLastError();
    throw ResourceError(gpu::unavailable_reason());
  }
  const gpu::DeviceScope device(local_rank % cards);
  gpu::prepare(prepared);
}

std::unique_ptr<Exchange> make_gpu_exchange(const Part& part, Workspace& workspace) {
  const gpu::DeviceScope device(workspace.prepared().device_number);
  return std::make_unique<Courier<Device>>(part, workspace, static_cast<gpu::DeviceWorkspace&>(workspace));
}

}  // namespace brushfire::detail::mpi
