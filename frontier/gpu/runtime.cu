#include <brushfire/frontier/error.hpp>
#include <brushfire/frontier/gpu/runtime.cuh>

#include <string>

namespace brushfire::detail::gpu {
namespace {

/// A destructor cannot throw. Clearing the error keeps it from being blamed on the caller's next call.
void release(cudaError_t status) {
  if (status != cudaSuccess) cudaGetLastError();
}

}  // namespace

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  throw ResourceError(std::string("the GPU failed while ") + doing + ": " + cudaGetErrorString(status));
}

std::shared_ptr<void> allocate_device(std::size_t bytes) {
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes == 0 ? 1 : bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "measuring its memory");
    throw ResourceError("out of GPU memory: " + std::to_string((bytes >> 20) + 1) +
                        " MiB more are needed, and " + std::to_string(free >> 20) + " MiB are free");
  }
  check(status, "allocating memory");
  return {memory, [](void* held) { release(cudaFree(held)); }};
}

std::shared_ptr<void> allocate_pinned(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, bytes == 0 ? 1 : bytes), "allocating pinned memory");
  return {memory, [](void* held) { release(cudaFreeHost(held)); }};
}

Stream::Stream() { check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "creating a stream"); }

Stream::~Stream() { release(cudaStreamDestroy(stream_)); }

void Stream::wait() const { check(cudaStreamSynchronize(stream_), "running a kernel"); }

void Stream::copy(void* to, const void* from, std::size_t bytes) const {
  if (bytes != 0) check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_), "copying memory");
}

void Stream::zero(void* memory, std::size_t bytes) const {
  check(cudaMemsetAsync(memory, 0, bytes, stream_), "clearing memory");
}

}  // namespace brushfire::detail::gpu
