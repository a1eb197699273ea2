#include <brushfire/frontier/cpu/team.hpp>
#include <brushfire/frontier/gpu/transfer.cuh>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <memory>

namespace brushfire::detail::gpu {
namespace {

constexpr std::size_t kStageBytes = 2 << 20;
/// As many threads as fill the bus, with one stage each: while one's stage travels, the others fill theirs.
constexpr int kStages = 16;
/// A smaller copy ends in about the time that a team takes to start.
constexpr std::size_t kLeastStagedBytes = 4 << 20;
/// Pinning the stages takes about as long as they save on so many bytes, so the first go without them.
constexpr std::size_t kBytesThatRepayStages = 32 << 20;

std::atomic<std::size_t> pageable_bytes = 0;

cudaMemoryType type_of(const void* address) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, address), "locating an array");
  return attributes.type;
}

/// Returns the first failure.
cudaError_t copy_through(std::byte* stage, cudaEvent_t arrived, cudaStream_t stream, bool upload,
                         std::byte* to, const std::byte* from, std::size_t bytes) {
  if (upload) std::memcpy(stage, from, bytes);
  cudaError_t status =
      cudaMemcpyAsync(upload ? to : stage, upload ? stage : from, bytes, cudaMemcpyDefault, stream);
  if (status == cudaSuccess) status = cudaEventRecord(arrived, stream);
  if (status == cudaSuccess) status = cudaEventSynchronize(arrived);
  if (status == cudaSuccess && !upload) std::memcpy(to, stage, bytes);
  return status;
}

}  // namespace

void reserve_stages() {
  static_cast<void>(allocate_pinned(kStages * kStageBytes));
  pageable_bytes += kBytesThatRepayStages;
}

void transfer(const Stream& stream, void* to, const void* from, std::size_t bytes) {
  const int team = bytes < kLeastStagedBytes ? 1 : std::min(cpu::threads_for(bytes), kStages);
  // The per-thread default stream would be another in each thread.
  if (team == 1 || stream == cudaStreamPerThread) return stream.copy(to, from, bytes);
  const bool upload = type_of(from) == cudaMemoryTypeUnregistered && type_of(to) == cudaMemoryTypeDevice;
  const bool download = type_of(from) == cudaMemoryTypeDevice && type_of(to) == cudaMemoryTypeUnregistered;
  if (!upload && !download) return stream.copy(to, from, bytes);
  if ((pageable_bytes += bytes) < kBytesThatRepayStages) return stream.copy(to, from, bytes);

  const std::size_t piece = std::min(kStageBytes, std::bit_floor(bytes / team));
  const std::shared_ptr<void> stages = allocate_pinned(kStages * kStageBytes);
  const int device = current_device();
  std::atomic<std::size_t> taken = 0;
  std::atomic<cudaError_t> failure = cudaSuccess;
#pragma omp parallel num_threads(team)
  {
    std::byte* stage = static_cast<std::byte*>(stages.get()) + omp_get_thread_num() * kStageBytes;
    cudaEvent_t arrived = nullptr;
    cudaError_t status = cudaSetDevice(device);
    if (status == cudaSuccess) status = cudaEventCreateWithFlags(&arrived, cudaEventDisableTiming);
    for (std::size_t at = 0; status == cudaSuccess && (at = taken.fetch_add(piece)) < bytes;) {
      status = copy_through(stage, arrived, stream, upload, static_cast<std::byte*>(to) + at,
                            static_cast<const std::byte*>(from) + at, std::min(piece, bytes - at));
    }
    if (arrived != nullptr) cudaEventDestroy(arrived);
    if (status != cudaSuccess) failure = status;
  }
  check(failure, "copying memory");
}

}  // namespace brushfire::detail::gpu
