#pragma once

#include <cuda_runtime.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>

#include <cstdio>
#include <cstdlib>

// What the GPU examples share. Any contiguous range in device memory would do in place of Thrust's vector.

using thrust::device_vector;
using thrust::host_vector;

inline void exit_without_gpu() {
  int devices = 0;
  if (cudaGetDeviceCount(&devices) == cudaSuccess && devices > 0) return;
  const char* required = std::getenv("BRUSHFIRE_REQUIRE_GPU");
  std::puts(required != nullptr && *required == '1' ? "a GPU is required" : "skipped: there is no GPU");
  std::exit(EXIT_FAILURE);
}
