#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <vector>

// What the GPU examples share. Any contiguous range in device memory would do in place of `Managed`.

template <class T>
struct ManagedAllocator {
  using value_type = T;

  T* allocate(std::size_t count) {
    T* items = nullptr;
    if (cudaMallocManaged(&items, count * sizeof(T)) != cudaSuccess) throw std::bad_alloc();
    return items;
  }
  void deallocate(T* items, std::size_t /*count*/) { cudaFree(items); }
  bool operator==(const ManagedAllocator&) const = default;
};

/// A vector that both the host and the GPU can reach.
template <class T>
using Managed = std::vector<T, ManagedAllocator<T>>;

inline void exit_without_gpu() {
  int devices = 0;
  if (cudaGetDeviceCount(&devices) == cudaSuccess && devices > 0) return;
  const char* required = std::getenv("BRUSHFIRE_REQUIRE_GPU");
  std::puts(required != nullptr && *required == '1' ? "a GPU is required" : "skipped: there is no GPU");
  std::exit(EXIT_FAILURE);
}
