#include "gpu.hpp"

#include <brushfire/frontier/error.hpp>

#ifdef BRUSHFIRE_PYTHON_ON_GPU
#include <brushfire/frontier/gpu/runtime.cuh>
#endif

namespace brushfire::python {

void await_stream([[maybe_unused]] int gpu, [[maybe_unused]] std::uintptr_t stream) {
#ifdef BRUSHFIRE_PYTHON_ON_GPU
  const detail::gpu::DeviceScope scope(gpu);
  detail::gpu::check(cudaStreamSynchronize(reinterpret_cast<cudaStream_t>(stream)),
                     "waiting for your stream");
#else
  throw ResourceError("the data is on a GPU, but this build has no GPU backend; pass backend=\"cpu\"");
#endif
}

}  // namespace brushfire::python
