#include <brushfire/algorithms/detail/given_rows.hpp>
#include <brushfire/engine/detail/workspace.hpp>
#include <brushfire/engine/edges.hpp>
#include <brushfire/frontier/error.hpp>

#include <sstream>
#include <string>

namespace brushfire::detail {
namespace {

struct GivenColumns {
  Lazy<Owner> targets;
  Lazy<Held<EdgeColumn>> edges;
};

bool in_given_order(const Prepared& graph) { return !graph.view.sorted && !graph.forward; }

/// They lie wherever the user's arrays do, or on the host.
Rows rows_at_hand(const Prepared& graph, bool with_weights) {
  const bool derived = graph.forward || (with_weights && graph.edge_weights);
  return derived ? rows_of(graph.host_graph(), with_weights) : given_rows(graph, with_weights);
}

/// An array with an item for each arc: itself if the backend can read it, or else a copy.
Owner column_in_backend(const Context& context, const void* array, std::size_t item_bytes) {
  const Executor& executor = context.detail().executor();
  if (array == nullptr || executor.reaches(array)) return {array, [](const void* /*borrowed*/) {}};
  const std::size_t bytes = context.graph().arcs() * item_bytes;
  auto copy = executor.allocate_bytes(bytes, Executor::Memory::kLasting);
  executor.copy(copy.get(), array, bytes);
  return copy;
}

}  // namespace

std::mutex client_tables_mutex;

Rows rows_as_given(const Context& context) {
  const Prepared& graph = context.graph().detail();
  Rows rows = graph.view.out;
  rows.weights = {};
  if (in_given_order(graph)) return rows;
  const Owner& targets = table_of<GivenColumns>(context.graph()).targets.get([&] {
    return column_in_backend(context, rows_at_hand(graph, false).targets, sizeof(Vertex));
  });
  rows.targets = static_cast<const Vertex*>(targets.get());
  return rows;
}

EdgeColumn edges_as_given(const Context& context) {
  const Prepared& graph = context.graph().detail();
  const auto fetch = [&]() -> Held<EdgeColumn> {
    // Either way the graph holds the ids.
    const EdgeColumn ids = column_of(graph.forward ? number_edges(graph.host_graph()) : graph.edge_ids());
    const Owner copy = column_in_backend(context, ids.data, ids.bytes());
    return {{copy.get(), ids.wide}, {copy}};
  };
  return table_of<GivenColumns>(context.graph()).edges.get(fetch).view;
}

Held<WeightColumn> weights_as_given(const Context& context) {
  const Prepared& graph = context.graph().detail();
  if (in_given_order(graph) && graph.options.weights) return {graph.view.out.weights};
  const Owner copy =
      column_in_backend(context, rows_at_hand(graph, true).weights.data, bytes_of(graph.weight_type));
  return {{copy.get(), graph.weight_type}, {copy}};
}

void refuse_weight(const Context& context, WeightColumn weights, std::uint64_t arc, const char* need) {
  const Array<std::uint64_t> weight(1);
  context.detail().executor().copy(weight.data(), weights.address(arc), bytes_of(weights.type));
  std::ostringstream message;
  message << "an arc weighs " << WeightColumn{weight.data(), weights.type}.at<double>(0) << " (arc " << arc
          << ", counting from 0), but " << need;
  throw InputError(message.str());
}

void check_vertex(const char* role, Vertex vertex, Vertex vertices) {
  if (vertex < vertices) return;
  throw InputError(std::string("the ") + role + " " + std::to_string(vertex) + " is not among the graph's " +
                   std::to_string(vertices) + " vertices");
}

}  // namespace brushfire::detail
