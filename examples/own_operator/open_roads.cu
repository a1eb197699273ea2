// An operator of one's own: the fewest hops across a town whose junctions on one street are closed.
// nvcc compiles the same functor for the GPU and for the CPU.
#include <brushfire/engine/edges.hpp>
#include <brushfire/engine/traverse.hpp>

#include <iostream>
#include <vector>

using brushfire::Vertex;

constexpr Vertex kSide = 100;

/// Column `street` of the lattice is closed, but for a bridge in the last row.
struct OpenRoads {
  Vertex street;

  [[nodiscard]] BRUSHFIRE_HD bool admits(Vertex /*from*/, Vertex to) const {
    return to % kSide != street || to / kSide == kSide - 1;
  }
};

brushfire::Graph lattice() {
  std::vector<Vertex> from, to;
  for (Vertex junction = 0; junction < kSide * kSide; ++junction) {
    if (junction % kSide != 0) from.push_back(junction), to.push_back(junction - 1);
    if (junction >= kSide) from.push_back(junction), to.push_back(junction - kSide);
  }
  return brushfire::from_edges(from, to, {}, {.undirected = true});
}

int main() {
  using namespace brushfire;
  Context context(PreparedGraph(lattice(), {.backend = gpu_available() ? Backend::kGpu : Backend::kCpu}));
  const Vertex corner[] = {0};
  const Traversal traversal = discover(context, OpenRoads{.street = 50}, corner);
  const auto hops = std::get<Array<std::uint32_t>>(traversal.labels());
  std::cout << "On " << context.graph().device() << ", the detour takes " << hops[kSide - 1] << " hops\n";
}
