#include <brushfire/engine/detail/columns.hpp>
#include <brushfire/engine/hierarchy/skeleton.hpp>

#include <algorithm>

namespace brushfire::detail::hierarchy {

void Skeleton::end_row_without_repeats() {
  const auto first = neighbours.begin() + offsets.back();
  std::sort(first, neighbours.end());
  neighbours.erase(std::unique(first, neighbours.end()), neighbours.end());
  end_row();
}

Skeleton skeleton_of(const Graph& graph) {
  const Graph turned = graph.directed() ? transpose({graph.offsets(), graph.targets()}) : graph;
  Skeleton skeleton;
  skeleton.offsets.reserve(std::size_t{graph.vertices()} + 1);
  skeleton.neighbours.reserve(graph.arcs());
  const auto add_row = [&](const Rows& rows, Vertex vertex) {
    const Row row = rows.row(vertex);
    std::remove_copy(rows.targets + row.begin, rows.targets + row.end(),
                     std::back_inserter(skeleton.neighbours), vertex);
  };
  const Rows out = rows_of(graph);
  const Rows in = rows_of(turned);
  for (Vertex vertex = 0; vertex < graph.vertices(); ++vertex) {
    add_row(out, vertex);
    if (graph.directed()) add_row(in, vertex);
    skeleton.end_row_without_repeats();
  }
  return skeleton;
}

}  // namespace brushfire::detail::hierarchy
