#include <brushfire/frontier/error.hpp>
#include <brushfire/frontier/gpu/release.cuh>
#include <brushfire/frontier/gpu/runtime.cuh>

#include <cuda.h>

#include <string>

namespace brushfire::detail::gpu {
namespace {

/// The library links no driver, so that it starts on a machine without one. Null if the driver lacks `name`.
template <class Function>
Function* driver_function(const char* name) {
  void* function = nullptr;
#if CUDART_VERSION >= 12050
  release(cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault, nullptr));
#else
  release(cudaGetDriverEntryPoint(name, &function, cudaEnableDefault, nullptr));
#endif
  return reinterpret_cast<Function*>(function);
}

/// Whether the process has a context on this card. Every call of the runtime that could tell would open one.
bool is_open(int device) {
  static auto* const find = driver_function<decltype(cuDeviceGet)>("cuDeviceGet");
  static auto* const ask =
      driver_function<decltype(cuDevicePrimaryCtxGetState)>("cuDevicePrimaryCtxGetState");
  CUdevice card = 0;
  unsigned flags = 0;
  int active = 0;
  if (find == nullptr || ask == nullptr) return true;
  return find(&card, device) != CUDA_SUCCESS || ask(card, &flags, &active) != CUDA_SUCCESS || active != 0;
}

}  // namespace

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  throw ResourceError(std::string("the GPU failed while ") + doing + ": " + cudaGetErrorString(status));
}

int current_device() {
  int device = 0;
  check(cudaGetDevice(&device), "starting");
  return device;
}

DeviceScope::DeviceScope(int device) noexcept : device_(device), before_(device) {
  release(cudaGetDevice(&before_));
  if (before_ != device_) release(cudaSetDevice(device_));
}

DeviceScope::~DeviceScope() {
  // A thread that chose no card has card 0. Going back would open a context of half a gigabyte there.
  if (before_ != device_ && is_open(before_)) release(cudaSetDevice(before_));
}

std::optional<int> device_of(const void* address) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, address), "locating an array");
  if (attributes.type != cudaMemoryTypeDevice && attributes.type != cudaMemoryTypeManaged)
    return std::nullopt;
  return attributes.device;
}

Stream::Stream(std::optional<cudaStream_t> borrowed)
    : stream_(borrowed.value_or(nullptr)), owned_(!borrowed) {
  if (owned_) check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "creating a stream");
}

Stream::~Stream() {
  if (!owned_) return;
  release(cudaStreamSynchronize(stream_));  // an exception may have left kernels running
  release(cudaStreamDestroy(stream_));
}

void Stream::wait() const { check(cudaStreamSynchronize(stream_), "running a kernel"); }

void Stream::copy(void* to, const void* from, std::size_t bytes) const {
  if (bytes != 0) check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_), "copying memory");
}

void Stream::zero(void* memory, std::size_t bytes) const {
  check(cudaMemsetAsync(memory, 0, bytes, stream_), "clearing memory");
}

}  // namespace brushfire::detail::gpu
