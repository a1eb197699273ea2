// Weakly connected components by concurrent union-find, in a fixed number of passes whatever the graph's
// diameter and however many components it has. Two arcs of each row are joined first, which in most graphs
// forms a giant component; the rows inside it are then never read. That is Afforest (Sutton, Ben-Nun and
// Barak).
#include <brushfire/algorithms/components/forest.hpp>
#include <brushfire/algorithms/components/methods.hpp>
#include <brushfire/engine/execute.hpp>

#include <cstdint>

namespace brushfire::detail {
namespace {

constexpr std::uint32_t kEarlyArcs = 2;
/// The vertices whose roots vote for the giant. Any choice gives the right answer.
constexpr unsigned kVoters = 64;
/// One vertex in so many is joined ahead of the others.
constexpr Vertex kVerticesPerSample = 256;

/// Steps of the golden ratio spread evenly, and fall in with no stride of a lattice.
BRUSHFIRE_HD Vertex sampled_vertex(std::uint64_t index, Vertex vertices) {
  return static_cast<Vertex>(std::uint64_t{static_cast<std::uint32_t>(index) * 2654435769U} * vertices >> 32);
}

struct PlantVertex {
  Forest forest;
  Adjacency graph;

  BRUSHFIRE_HD void operator()(Vertex vertex) const {
    forest.plant(vertex, graph.degree(vertex) > 0 ? graph.neighbour(vertex, 0) : vertex);
  }
};

/// Joins the early arcs that planting has left.
struct JoinEarly {
  Forest forest;
  Adjacency graph;

  BRUSHFIRE_HD void operator()(Vertex vertex) const {
    const std::uint32_t degree = graph.degree(vertex);
    for (std::uint32_t i = 0; i < degree && i < kEarlyArcs; ++i) {
      const Vertex neighbour = graph.neighbour(vertex, i);
      if (i > 0 || neighbour > vertex) forest.join(vertex, neighbour);
    }
  }
};

/// Merges the hubs' trees with few threads. A full pass would have all of its threads contend for those
/// roots.
struct JoinSample {
  JoinEarly join;
  Vertex vertices;

  BRUSHFIRE_HD void operator()(std::uint64_t index) const { join(sampled_vertex(index, vertices)); }
};

struct JoinLate {
  Forest forest;
  Giant giant;
  bool skips_giant;

  [[nodiscard]] BRUSHFIRE_HD bool leaves(Vertex from) const {
    return !skips_giant || forest.parent(from) != giant.member();
  }
  BRUSHFIRE_HD void operator()(Vertex from, Vertex to) const { forest.join(from, to); }
};

struct Flatten {
  Forest forest;

  BRUSHFIRE_HD void operator()(Vertex vertex) const { forest.flatten(vertex); }
};

struct CountVotes {
  Forest forest;
  Vertex vertices;
  Giant giant;

  [[nodiscard]] BRUSHFIRE_HD Vertex root_of(std::uint64_t voter) const {
    return forest.parent(sampled_vertex(voter, vertices));
  }

  BRUSHFIRE_HD void operator()(std::uint64_t voter) const {
    const Vertex root = root_of(voter);
    std::uint32_t votes = 0;
    for (unsigned other = 0; other < kVoters; ++other) votes += root_of(other) == root ? 1 : 0;
    giant.nominate(root, votes);
  }
};

}  // namespace

void label_weak_components(Context& context, Vertex* labels, Giant giant) {
  const PreparedGraph& graph = context.graph();
  const Vertex vertices = graph.vertices();
  const Forest forest(labels);
  const Flatten flatten{forest};
  const JoinEarly join_early{forest, graph.adjacency()};
  // Planting may leave a chain as long as the graph, which one joining thread would have to climb alone.
  queue_each(context, vertices, PlantVertex{forest, graph.adjacency()}, flatten);
  queue_each(context, vertices / kVerticesPerSample, JoinSample{join_early, vertices});
  queue_each(context, vertices, join_early, flatten);
  queue_each(context, kVoters, CountVotes{forest, vertices, giant});

  // An arc may be skipped at an end inside the giant, if its other end lists it too.
  const Frontier all = Frontier::all(context);
  const JoinLate join{forest, giant, graph.has_transpose()};
  queue_each(context, Arcs{all, kEarlyArcs}, join);
  if (graph.directed() && graph.has_transpose()) queue_each(context.reversed(), arcs_of(all), join);
  queue_each(context, vertices, flatten);
}

}  // namespace brushfire::detail
