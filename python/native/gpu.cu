#include "gpu.hpp"

#include <brushfire/frontier/gpu/runtime.cuh>

#include <algorithm>
#include <mutex>
#include <vector>

namespace brushfire::python {
namespace {

const detail::gpu::Stream& stream_of(int gpu) {
  // Never destroyed: at exit the CUDA runtime may be gone first.
  static auto& streams = *new std::vector<const detail::gpu::Stream*>;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  streams.resize(std::max<std::size_t>(streams.size(), gpu + 1));
  if (streams.at(gpu) == nullptr) {
    const detail::gpu::DeviceScope scope(gpu);
    streams[gpu] = new detail::gpu::Stream;
  }
  return *streams[gpu];
}

}  // namespace

std::uintptr_t handover_stream(int gpu) {
  return reinterpret_cast<std::uintptr_t>(static_cast<cudaStream_t>(stream_of(gpu)));
}

void await_handover(int gpu) { stream_of(gpu).wait(); }

}  // namespace brushfire::python
