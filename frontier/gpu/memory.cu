// Device and pinned memory, and what is kept of them between calls.
#include <brushfire/frontier/error.hpp>
#include <brushfire/frontier/gpu/release.cuh>
#include <brushfire/frontier/gpu/runtime.cuh>

#include <algorithm>
#include <bit>
#include <map>
#include <mutex>
#include <string>
#include <utility>

namespace brushfire::detail::gpu {
namespace {

/// Names the current card's CUDA context. `cudaDeviceReset` destroys its streams and pinned memory, and the
/// next context has another name, so nothing that was kept for the old one is used again.
using ContextId = unsigned long long;

ContextId current_context() {
  ContextId id = 0;
  check(cudaStreamGetId(cudaStreamLegacy, &id), "starting");
  return id;
}

/// The library's memory on one card. cudaFree would wait for every stream of the process; a pool does not.
struct Pool {
  cudaMemPool_t handle = nullptr;  ///< Null on a card without pools, such as a fractional virtual GPU.
  cudaStream_t stream = nullptr;
  std::uint64_t held_bytes = 0;  ///< Under the stock's lock.
};

Pool make_pool(int device) {
  Pool pool;
  int supported = 0;
  check(cudaDeviceGetAttribute(&supported, cudaDevAttrMemoryPoolsSupported, device), "describing itself");
  if (supported == 0) return pool;
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, device};
  check(cudaMemPoolCreate(&pool.handle, &properties), "creating a memory pool");
  int waits_for_other_streams = 0;
  check(cudaMemPoolSetAttribute(pool.handle, cudaMemPoolReuseAllowInternalDependencies,
                                &waits_for_other_streams),
        "creating a memory pool");
  check(cudaStreamCreateWithFlags(&pool.stream, cudaStreamNonBlocking), "creating a stream");
  return pool;
}

/// What lasts as long as the process. It is never destroyed, since static objects may hold memory.
struct Stock {
  std::mutex mutex;
  std::map<ContextId, Pool> pools;
  /// Idle blocks, by context and size: cudaFreeHost also waits for the card.
  std::multimap<std::pair<ContextId, std::size_t>, void*> pinned;
};

Stock& stock() {
  static auto* const stock = new Stock;
  return *stock;
}

Pool& current_pool() {
  const ContextId context = current_context();
  const std::scoped_lock lock(stock().mutex);
  if (!stock().pools.contains(context)) stock().pools.emplace(context, make_pool(current_device()));
  return stock().pools.at(context);
}

/// The driver takes about a millisecond to map a gigabyte, which is more than most calls take. So a pool
/// keeps as much idle memory as is in use, and a little more; with the last graph, nearly all goes back.
void count_held(Pool& pool, std::int64_t change) {
  constexpr std::uint64_t kAlwaysKept = 64 << 20;
  const std::scoped_lock lock(stock().mutex);
  pool.held_bytes += change;
  std::uint64_t kept_bytes = kAlwaysKept + 2 * pool.held_bytes;
  release(cudaMemPoolSetAttribute(pool.handle, cudaMemPoolAttrReleaseThreshold, &kept_bytes));
}

/// "Not ready" is no error, and leaves none behind.
bool default_stream_is_idle() {
  const cudaError_t status = cudaStreamQuery(cudaStreamLegacy);
  if (status != cudaErrorNotReady) release(status);
  return status == cudaSuccess;
}

void check_allocation(cudaError_t status, std::size_t bytes) {
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    throw ResourceError("out of GPU memory: " + std::to_string((bytes >> 20) + 1) +
                        " MiB more are needed, and " + std::to_string(free_bytes() >> 20) + " MiB are free");
  }
  check(status, "allocating memory");
}

void* allocate_in_order(Pool& pool, std::size_t bytes, cudaStream_t stream) {
  void* memory = nullptr;
  check_allocation(cudaMallocFromPoolAsync(&memory, std::max<std::size_t>(bytes, 1), pool.handle, stream),
                   bytes);
  count_held(pool, static_cast<std::int64_t>(bytes));
  return memory;
}

std::shared_ptr<void> allocate_without_pool(std::size_t bytes) {
  const int device = current_device();
  void* memory = nullptr;
  check_allocation(cudaMalloc(&memory, std::max<std::size_t>(bytes, 1)), bytes);
  return {memory, [device](void* held) {
            const DeviceScope scope(device);
            release(cudaDeviceSynchronize());  // queued work may use it, and cudaFree promises no wait
            release(cudaFree(held));
          }};
}

}  // namespace

std::size_t free_bytes() {
  if (const Pool& pool = current_pool(); pool.handle != nullptr) {
    // A pool gives back what was freed only once its stream has been waited for.
    check(cudaStreamSynchronize(default_stream_is_idle() ? cudaStreamLegacy : pool.stream),
          "measuring its memory");
    check(cudaMemPoolTrimTo(pool.handle, 0), "measuring its memory");
  }
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "measuring its memory");
  return free;
}

std::shared_ptr<void> allocate_device(std::size_t bytes, cudaStream_t stream) {
  Pool& pool = current_pool();
  if (pool.handle == nullptr) return allocate_without_pool(bytes);
  const int device = current_device();
  return {allocate_in_order(pool, bytes, stream), [&pool, device, stream, bytes](void* held) {
            const DeviceScope scope(device);
            count_held(pool, -static_cast<std::int64_t>(bytes));
            release(cudaFreeAsync(held, stream));
          }};
}

std::shared_ptr<void> allocate_lasting(std::size_t bytes) {
  Pool& pool = current_pool();
  if (pool.handle == nullptr) return allocate_without_pool(bytes);
  const int device = current_device();
  std::shared_ptr<void> memory(
      allocate_in_order(pool, bytes, pool.stream), [&pool, device, bytes](void* held) {
        const DeviceScope scope(device);
        count_held(pool, -static_cast<std::int64_t>(bytes));
        if (!default_stream_is_idle()) return release(cudaFreeAsync(held, cudaStreamLegacy));
        release(cudaFreeAsync(held, pool.stream));
        release(cudaStreamSynchronize(pool.stream));  // which gives the memory back to the driver
      });
  check(cudaStreamSynchronize(pool.stream), "allocating memory");
  return memory;
}

std::shared_ptr<void> allocate_pinned(std::size_t bytes) {
  const std::pair kind(current_context(), std::bit_ceil(std::max<std::size_t>(bytes, 4096)));
  void* memory = nullptr;
  {
    const std::scoped_lock lock(stock().mutex);
    if (const auto idle = stock().pinned.extract(kind)) memory = idle.mapped();
  }
  if (memory == nullptr)
    check(cudaHostAlloc(&memory, kind.second, cudaHostAllocPortable), "allocating pinned memory");
  return {memory, [kind](void* held) {
            const std::scoped_lock lock(stock().mutex);
            stock().pinned.emplace(kind, held);
          }};
}

}  // namespace brushfire::detail::gpu
