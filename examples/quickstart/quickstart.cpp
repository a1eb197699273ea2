// BFS and SSSP on the GPU, or on the CPU where there is none, from a file that g++ compiles.
#include <brushfire/algorithms/bfs.hpp>
#include <brushfire/algorithms/sssp.hpp>
#include <brushfire/engine/edges.hpp>

#include <iostream>
#include <vector>

int main() {
  using namespace brushfire;
  const std::vector<Vertex> from{0, 1, 2, 0}, to{1, 2, 3, 3};
  const std::vector<double> km{1.5, 2, 1, 9};
  const Backend backend = gpu_available() ? Backend::kGpu : Backend::kCpu;
  Context context(PreparedGraph(from_edges(from, to, km), {.backend = backend}));

  const auto hops = std::get<Array<std::int64_t>>(bfs(context, 0).distances());
  const auto distances = std::get<Array<double>>(sssp(context, 0).distances());
  std::cout << "On " << context.graph().device() << ", vertex 3 is " << hops[3] << " hop or " << distances[3]
            << " km away\n";
}
