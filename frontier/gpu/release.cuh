#pragma once

#include <cuda_runtime.h>

namespace brushfire::detail::gpu {

/// A destructor cannot throw. Clearing the error keeps it from being blamed on the caller's next call.
inline void release(cudaError_t status) {
  if (status != cudaSuccess) cudaGetLastError();
}

}  // namespace brushfire::detail::gpu
