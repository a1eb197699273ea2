#include <brushfire/frontier/error.hpp>
#include <brushfire/frontier/gpu/device_arena.cuh>

#include <string>
#include <utility>

namespace brushfire::detail::gpu {
namespace {

bool reaches_pageable_memory() {
  int reaches = 0;
  check(cudaDeviceGetAttribute(&reaches, cudaDevAttrPageableMemoryAccess, current_device()),
        "describing itself");
  return reaches != 0;
}

}  // namespace

std::shared_ptr<void> DeviceArena::allocate(std::size_t size) const { return allocate_device(size, stream_); }

BadBucket* DeviceArena::bad_bucket() {
  if (!bad_bucket_) {
    bad_bucket_ = allocate(sizeof(BadBucket));
    check(cudaMemsetAsync(bad_bucket_.get(), 0, sizeof(BadBucket), stream_), "clearing memory");
  }
  split_since_wait_ = true;
  return static_cast<BadBucket*>(bad_bucket_.get());
}

void DeviceArena::wait() {
  BadBucket bad{};
  if (std::exchange(split_since_wait_, false))
    check(cudaMemcpyAsync(&bad, bad_bucket_.get(), sizeof(bad), cudaMemcpyDefault, stream_),
          "copying memory");
  check(cudaStreamSynchronize(stream_), "running a kernel");
  if (bad.buckets == 0) return;
  check(cudaMemsetAsync(bad_bucket_.get(), 0, sizeof(bad), stream_), "clearing memory");
  throw_bad_bucket(bad.bucket, bad.buckets);
}

void DeviceArena::read(std::uint64_t* to, const std::uint64_t* from, std::size_t count) {
  check(cudaMemcpyAsync(to, from, count * sizeof(*from), cudaMemcpyDefault, stream_), "copying memory");
  wait();
}

void check_arrays(const char* call, Arguments arrays) {
  check_apart(call, arrays);
  for (const Argument& array : arrays) {
    if (array.size == 0) continue;
    cudaPointerAttributes attributes{};
    check(cudaPointerGetAttributes(&attributes, array.data), "looking up an address");
    if (attributes.type == cudaMemoryTypeUnregistered && !reaches_pageable_memory()) {
      throw InputError(std::string(call) + ": " + array.name +
                       " is in host memory, which the GPU cannot reach; copy it there, or use a CpuScratch");
    }
  }
}

}  // namespace brushfire::detail::gpu
