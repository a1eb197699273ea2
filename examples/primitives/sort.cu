// Keeps the least distance offered to each vertex.
#include <brushfire/frontier/sort.cuh>

#include "managed.cuh"

int main() {
  exit_without_gpu();
  brushfire::GpuScratch scratch(cudaStreamPerThread);
  Managed<unsigned> offered_to{5, 2, 5, 9, 2, 5};
  Managed<unsigned> offers{40, 70, 10, 30, 60, 20};
  const std::size_t count = offers.size();
  Managed<unsigned> spare(2 * count);
  brushfire::DoubleBuffer<unsigned> vertices{offered_to.data(), spare.data()};
  brushfire::DoubleBuffer<unsigned> distances{offers.data(), spare.data() + count};

  brushfire::radix_sort(scratch, vertices, distances, count, {.end = 4});  // the ids have four bits
  const std::size_t distinct = brushfire::best_by_key(scratch, vertices, distances, count);

  for (std::size_t i = 0; i < distinct; ++i) std::printf("%u at %u\n", vertices.in[i], distances.in[i]);
}
