#pragma once

#include "arrays.hpp"
#include "gil.hpp"
#include "tuning.hpp"

#include <brushfire/engine/edges.hpp>
#include <brushfire/engine/prepare/prepared.hpp>
#include <brushfire/engine/prepared_graph.hpp>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

// Rows in host or device memory, and the prepared graph.
namespace brushfire::python {

template <class AnyGraph>
struct Rows {
  AnyGraph graph;
  bool real;  ///< Whether the caller gave real weights, which tuning may since have made integers.
};
using HostRows = Rows<Graph>;
using DeviceRows = Rows<DeviceGraph>;

template <class AnyGraph>
nb::class_<Rows<AnyGraph>> bind_rows(nb::module_& module, const char* name) {
  using Self = Rows<AnyGraph>;
  const auto view = [](Self* self, const Input& offsets, const Input& targets,
                       const std::optional<Input>& weights, bool symmetric) {
    const GilRelease unlocked;
    new (self) Self{{borrow_offsets(offsets), borrow<Vertex>(targets), borrow_weights(weights),
                     symmetric ? Symmetry::kUndirected : Symmetry::kDirected},
                    weights && is_real(*weights)};
  };
  const auto prepare = [](const Self& self, int backend, bool indexes, bool hops, bool weights) {
    return PreparedGraph(
        self.graph,
        {.backend = static_cast<Backend>(backend), .hops = hops, .weights = weights, .indexes = indexes});
  };
  return nb::class_<Self>(module, name)
      .def("__init__", view, nb::arg(), nb::arg(), nb::arg().none(), nb::arg())
      .def("prepare", prepare, nb::arg(), nb::arg(), nb::arg("hops") = true, nb::arg("weights") = true,
           WithoutGil())
      .def_ro("real", &Self::real);
}

inline EdgeWeights edge_weights_of(const std::optional<Input>& weights) {
  const auto as_span = []<class Column>(const Column& column) -> EdgeWeights {
    if constexpr (std::is_same_v<Column, std::monostate>) {
      return {};
    } else {
      return column.span();
    }
  };
  return std::visit(as_span, borrow_weights(weights));
}

inline HostRows rows_from_edges(const Input& from, const Input& to, const std::optional<Input>& weights,
                                std::optional<Vertex> vertices, bool undirected) {
  return {from_edges(items_of<const Vertex>(from), items_of<const Vertex>(to), edge_weights_of(weights),
                     {vertices, undirected}),
          weights && is_real(*weights)};
}

inline void bind_graphs(nb::module_& module) {
  const auto gpu = [](const PreparedGraph& graph) {
    return graph.backend() == Backend::kGpu ? std::optional(graph.detail().device_number) : std::nullopt;
  };
  const auto with_weights = [](const PreparedGraph& graph, const std::optional<Input>& weights) {
    return graph.with_weights(edge_weights_of(weights));
  };
  const auto directed_copy = [](const PreparedGraph& graph) {
    PrepareOptions options = graph.detail().options;
    options.backend = graph.backend();
    return PreparedGraph(as_directed(graph.graph()), options);
  };
  nb::class_<PreparedGraph>(module, "Prepared")
      .def("reverse", &PreparedGraph::reverse, WithoutGil())
      .def("with_weights", with_weights, nb::arg().noconvert().none(), WithoutGil())
      .def("as_directed", directed_copy, WithoutGil())
      .def_prop_ro("directed", &PreparedGraph::directed)
      .def_prop_ro("vertices", &PreparedGraph::vertices)
      .def_prop_ro("arcs", &PreparedGraph::arcs)
      .def_prop_ro("edges", &PreparedGraph::edges)
      .def_prop_ro("min_weight", &PreparedGraph::min_weight)
      .def_prop_ro("max_weight", &PreparedGraph::max_weight)
      .def_prop_ro("device", &PreparedGraph::device)
      .def_prop_ro("backend_reason", &PreparedGraph::backend_reason)
      .def_prop_ro("gpu", gpu);

  const auto tune = [](const HostRows& rows) { return HostRows{tuned(rows.graph), rows.real}; };
  bind_rows<DeviceGraph>(module, "DeviceRows");
  bind_rows<Graph>(module, "HostRows")
      .def_prop_ro("directed", [](const HostRows& rows) { return rows.graph.directed(); })
      .def("tuned", tune, WithoutGil());
  module.def("from_edges", rows_from_edges, nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(),
             nb::arg(), WithoutGil());
}

}  // namespace brushfire::python
