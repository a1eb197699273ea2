// Groups messages by the machine that owns their vertex.
#include <brushfire/frontier/multisplit.cuh>

#include "on_gpu.cuh"

struct OwnerOf {
  unsigned machines;

  __device__ unsigned operator()(unsigned vertex) const { return vertex % machines; }
};

int main() {
  exit_without_gpu();
  brushfire::GpuScratch scratch(cudaStreamPerThread);
  const device_vector<unsigned> vertices{7, 3, 8, 4, 6, 1};
  const device_vector<char> messages{'a', 'b', 'c', 'd', 'e', 'f'};
  device_vector<unsigned> split_vertices(vertices.size());
  device_vector<char> split_messages(messages.size());

  const std::vector<std::uint64_t> offsets =
      brushfire::multisplit(scratch, vertices, split_vertices, messages, split_messages, 3, OwnerOf{3});

  for (unsigned machine = 0; machine < 3; ++machine) {
    std::printf("machine %u:", machine);
    for (std::uint64_t i = offsets[machine]; i < offsets[machine + 1]; ++i)
      std::printf(" %u%c", unsigned{split_vertices[i]}, char{split_messages[i]});
    std::printf("\n");
  }
}
