// Keeps some items in their order: by a functor, and by flags.
#include <brushfire/frontier/compact.cuh>

#include "on_gpu.cuh"

struct IsPositive {
  __device__ bool operator()(int item) const { return item > 0; }
};

int main() {
  exit_without_gpu();
  brushfire::GpuScratch scratch(cudaStreamPerThread);
  const device_vector<int> items{3, -1, 4, -1, -5, 9};
  device_vector<int> kept(items.size());

  kept.resize(brushfire::compact_if(scratch, items, kept, IsPositive{}));
  std::printf("positive:");
  for (const int item : kept) std::printf(" %d", item);

  const device_vector<char> flags{0, 1, 0, 0, 1, 0};
  kept.resize(brushfire::compact(scratch, items, flags, kept));
  std::printf(", flagged:");
  for (const int item : kept) std::printf(" %d", item);
  std::printf("\n");
}
