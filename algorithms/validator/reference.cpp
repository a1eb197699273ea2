#include <brushfire/algorithms/validator/reference.hpp>

#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>
#include <boost/iterator/counting_iterator.hpp>
#include <boost/iterator/transform_iterator.hpp>
#include <boost/property_map/function_property_map.hpp>

#include <algorithm>
#include <utility>

namespace brushfire::detail {
namespace {

struct Arc {
  Vertex from = 0;
  std::uint64_t index = 0;
  bool operator==(const Arc&) const = default;
};

struct ArcFrom {
  Vertex from = 0;
  Arc operator()(std::uint64_t index) const { return {from, index}; }
};

/// Our CSR as a Boost.Graph IncidenceGraph. The arcs are borrowed: a copy of 500 million might not fit.
struct Rows {
  // NOLINTBEGIN(readability-identifier-naming): Boost's names
  using vertex_descriptor = Vertex;
  using edge_descriptor = Arc;
  using directed_category = boost::directed_tag;
  using edge_parallel_category = boost::allow_parallel_edge_tag;
  using traversal_category = boost::incidence_graph_tag;
  using out_edge_iterator = boost::transform_iterator<ArcFrom, boost::counting_iterator<std::uint64_t>>;
  using degree_size_type = std::uint64_t;
  // NOLINTEND(readability-identifier-naming)

  std::vector<std::uint64_t> offsets;
  const Vertex* targets;

  friend Vertex source(Arc arc, const Rows&) { return arc.from; }
  friend Vertex target(Arc arc, const Rows& rows) { return rows.targets[arc.index]; }
  friend std::uint64_t out_degree(Vertex v, const Rows& rows) {
    return rows.offsets[v + 1] - rows.offsets[v];
  }
  friend std::size_t num_vertices(const Rows& rows) { return rows.offsets.size() - 1; }
  friend std::pair<out_edge_iterator, out_edge_iterator> out_edges(Vertex v, const Rows& rows) {
    return {out_edge_iterator(rows.offsets[v], ArcFrom{v}),
            out_edge_iterator(rows.offsets[v + 1], ArcFrom{v})};
  }
};

struct Extend {
  std::uint64_t operator()(std::uint64_t distance, std::uint64_t weight) const {
    return std::min(distance + weight, kPast63Bits);
  }
  double operator()(double distance, double weight) const { return distance + weight; }
};

template <class Length>
std::vector<Length> initial_distances(const Rows& rows, const std::vector<Vertex>& sources) {
  std::vector<Length> distances(num_vertices(rows), kNoPath<Length>);
  for (const Vertex source : sources) distances[source] = 0;
  return distances;
}

ReferenceDistances search(const Rows& rows, const std::vector<Vertex>& sources, std::monostate) {
  auto hops = initial_distances<std::uint64_t>(rows, sources);
  std::vector<boost::default_color_type> colors(hops.size(), boost::white_color);
  boost::queue<Vertex> queue;
  boost::breadth_first_visit(
      rows, sources.begin(), sources.end(), queue,
      boost::make_bfs_visitor(boost::record_distances(hops.data(), boost::on_tree_edge())), colors.data());
  return hops;
}

template <class Weight>
ReferenceDistances search(const Rows& rows, const std::vector<Vertex>& sources,
                          const Array<const Weight>& weights) {
  using Length = std::conditional_t<std::is_integral_v<Weight>, std::uint64_t, double>;
  auto distances = initial_distances<Length>(rows, sources);
  std::vector<boost::default_color_type> colors(distances.size(), boost::white_color);
  const auto length = [&](Arc arc) { return static_cast<Length>(weights[arc.index]); };
  boost::dijkstra_shortest_paths_no_init(
      rows, sources.begin(), sources.end(), boost::dummy_property_map(), distances.data(),
      boost::make_function_property_map<Arc>(length), boost::typed_identity_property_map<Vertex>(),
      std::less<>(), Extend(), Length{0}, boost::default_dijkstra_visitor(), colors.data());
  return distances;
}

}  // namespace

ReferenceDistances reference_distances(const Graph& graph, const Weights& weights,
                                       std::span<const Vertex> sources) {
  const auto widen = [](const auto& offsets) {
    return std::vector<std::uint64_t>(offsets.begin(), offsets.end());
  };
  const Rows rows{std::visit(widen, graph.offsets()), graph.targets().data()};
  // Boost's heap cannot hold a vertex twice.
  std::vector<Vertex> distinct(sources.begin(), sources.end());
  std::sort(distinct.begin(), distinct.end());
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  return std::visit([&](const auto& array) { return search(rows, distinct, array); }, weights);
}

}  // namespace brushfire::detail
