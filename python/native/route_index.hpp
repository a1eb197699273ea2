#pragma once

#include "analyses.hpp"
#include "files.hpp"
#include "saving.hpp"

#include <brushfire/algorithms/route_index/state.hpp>
#include <brushfire/loaders/index_file.hpp>

// The route index. It answers the calls for tables as a context does, so the package needs them only once.
namespace brushfire::python {

inline void make_index(RouteIndex* self, const PreparedGraph& graph, const std::optional<Input>& order,
                       const nb::object& progress) {
  RouteIndexOptions options{.order = Searcher::vertices_of(order).value_or(std::span<const Vertex>()),
                            .poll = SignalPoll()};
  if (!progress.is_none()) {
    options.progress = [&](std::size_t done, std::size_t total) {
      const nb::gil_scoped_acquire gil;
      progress(done, total);
    };
  }
  const GilRelease unlocked;
  new (self) RouteIndex(graph, options);
}

/// `rows` has the caller's edges.
inline void save_indexed(const RouteIndex& index, const HostRows& rows, const nb::object& ids,
                         const nb::bytes& path) {
  const auto keep = [](const auto& given) { return store_ids(std::vector(given.begin(), given.end())); };
  const IndexFile file{rows.graph, index.order(), ids.is_none() ? VertexIds() : with_ids(ids, keep)};
  const std::string name(view_of(path));
  const GilRelease unlocked;
  save_index(file, name);
}

/// The graph and the order.
inline nb::tuple load_indexed(const nb::bytes& path) {
  const std::string name(view_of(path));
  const IndexFile file = [&] {
    const GilRelease unlocked;
    return load_index(name);
  }();
  LoadedGraph loaded{file.graph, file.ids, {}, {}};
  loaded.reading.has_own_ids = file.ids.size() > 0;
  return nb::make_tuple(std::move(loaded), to_numpy(file.order));
}

inline void bind_route_index(nb::module_& module) {
  const auto any = nb::arg().noconvert();
  const auto maybe = nb::arg().noconvert().none();
  const auto with_weights = [](const RouteIndex& index, const Input& weights) {
    return index.with_weights(edge_weights_of(weights));
  };
  nb::class_<RouteIndex>(module, "Index")
      .def("__init__", make_index, any, maybe, maybe)
      .def("with_weights", with_weights, any, WithoutGil())
      .def("distance", &RouteIndex::distance, WithoutGil())
      .def("route", &RouteIndex::route, WithoutGil())
      .def("edges", &RouteIndex::edges, WithoutGil())
      .def("table", find_table<const RouteIndex>, any, maybe, any, any, maybe, WithoutGil())
      .def("pairs", find_pairs<const RouteIndex>, any, any, any, any, maybe, WithoutGil())
      .def(
          "graph", [](const RouteIndex& index) { return index.graph(); }, WithoutGil())
      .def("save", save_indexed, any, maybe, any)
      .def_prop_ro("heaviest", [](const RouteIndex& index) { return index.detail().metric.heaviest; })
      .def_prop_ro("size", &RouteIndex::bytes);
  module.def("sparse_rows", find_sparse_rows<const RouteIndex>, any, any, maybe, any, any, maybe);
  module.def("accessibility", find_accessibility<const RouteIndex>, any, any, any, any, any, any,
             WithoutGil());
  module.def("load_index", load_indexed);
}

}  // namespace brushfire::python
