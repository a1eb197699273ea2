// Keeps the least distance offered to each vertex.
#include <brushfire/frontier/sort.cuh>

#include "on_gpu.cuh"

int main() {
  exit_without_gpu();
  brushfire::GpuScratch scratch(cudaStreamPerThread);
  device_vector<unsigned> offered_to{5, 2, 5, 9, 2, 5};
  device_vector<unsigned> offers{40, 70, 10, 30, 60, 20};
  const std::size_t count = offers.size();
  device_vector<unsigned> spare(2 * count);
  brushfire::DoubleBuffer<unsigned> vertices{offered_to.data().get(), spare.data().get()};
  brushfire::DoubleBuffer<unsigned> distances{offers.data().get(), spare.data().get() + count};

  brushfire::radix_sort(scratch, vertices, distances, count, {.end = 4});  // the ids have four bits
  const std::size_t distinct = brushfire::best_by_key(scratch, vertices, distances, count);

  const thrust::device_ptr<unsigned> vertex(vertices.in), distance(distances.in);
  for (std::size_t i = 0; i < distinct; ++i)
    std::printf("%u at %u\n", unsigned{vertex[i]}, unsigned{distance[i]});
}
