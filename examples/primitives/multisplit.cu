// Groups messages by the machine that owns their vertex.
#include <brushfire/frontier/multisplit.cuh>

#include "managed.cuh"

struct OwnerOf {
  unsigned machines;

  __device__ unsigned operator()(unsigned vertex) const { return vertex % machines; }
};

int main() {
  exit_without_gpu();
  brushfire::GpuScratch scratch(cudaStreamPerThread);
  const Managed<unsigned> vertices{7, 3, 8, 4, 6, 1};
  const Managed<char> messages{'a', 'b', 'c', 'd', 'e', 'f'};
  Managed<unsigned> split_vertices(vertices.size());
  Managed<char> split_messages(messages.size());

  const std::vector<std::uint64_t> offsets =
      brushfire::multisplit(scratch, vertices, split_vertices, messages, split_messages, 3, OwnerOf{3});

  for (unsigned machine = 0; machine < 3; ++machine) {
    std::printf("machine %u:", machine);
    for (std::uint64_t i = offsets[machine]; i < offsets[machine + 1]; ++i)
      std::printf(" %u%c", split_vertices[i], split_messages[i]);
    std::printf("\n");
  }
}
