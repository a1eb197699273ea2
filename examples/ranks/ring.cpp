// BFS on a ring that no rank holds whole: each makes a thousand of its rows.
#include <brushfire/distributed/search.hpp>

#include <array>
#include <iostream>
#include <numeric>

namespace {

using brushfire::Array;
namespace ranks = brushfire::distributed;

constexpr std::uint64_t kRows = 1000;

/// Each vertex has one arc, to the next.
ranks::Share share_of_ring(std::uint64_t rank, std::uint64_t size) {
  const Array<std::uint64_t> offsets(kRows + 1);
  std::iota(offsets.begin(), offsets.end(), 0);
  const Array<ranks::GlobalVertex> targets(kRows);
  for (std::uint64_t row = 0; row < kRows; ++row) targets[row] = (rank * kRows + row + 1) % (size * kRows);
  return {.first = rank * kRows, .offsets = Array<const std::uint64_t>(offsets), .targets = targets};
}

void search_ring(MPI_Comm communicator) {
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(communicator, &rank);
  MPI_Comm_size(communicator, &size);
  const ranks::Graph graph(communicator, share_of_ring(rank, size));
  ranks::Context context(graph);
  const std::array<ranks::GlobalVertex, 1> sources{0};
  const ranks::Paths paths = ranks::bfs(context, sources, {.parents = true});
  const std::vector<ranks::GlobalVertex> route = paths.route(graph.vertices() - 1);  // all ranks must ask
  if (rank == 0)
    std::cout << "On " << size << " ranks, the last vertex is " << route.size() - 1 << " hops away\n";
}

}  // namespace

int main(int argc, char** argv) {
  int granted = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &granted);
  search_ring(MPI_COMM_WORLD);
  MPI_Finalize();
}
