#pragma once

#include "gil.hpp"
#include "graphs.hpp"

#include <brushfire/loaders/io/members.hpp>
#include <brushfire/loaders/load.hpp>

#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <string>
#include <string_view>
#include <vector>

// The loaders.
namespace brushfire::python {

/// Bytes that are no UTF-8 survive as they do in Python's file names.
inline nb::object decode(std::string_view text) {
  PyObject* decoded =
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "surrogateescape");
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal(decoded);
}

inline std::string_view view_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

/// A range, an array, or a list of texts.
inline nb::object ids_of(const LoadedGraph& loaded) {
  const VertexIds& ids = loaded.ids;
  if (const auto* run = std::get_if<VertexIds::Consecutive>(&ids.storage())) {
    const nb::int_ first(run->first);
    return nb::module_::import_("builtins").attr("range")(first, first + nb::int_(run->count));
  }
  if (const auto* numbers = std::get_if<VertexIds::Signed>(&ids.storage())) return to_numpy(*numbers);
  if (const auto* numbers = std::get_if<VertexIds::Unsigned>(&ids.storage())) return to_numpy(*numbers);
  nb::list texts;
  for (Vertex vertex = 0; vertex < ids.size(); ++vertex) {
    texts.append(decode(std::get<std::string_view>(ids[vertex])));
  }
  return texts;
}

inline LoadedGraph load(const nb::bytes& path, LoadOptions options) {
  const std::string name(view_of(path));
  const GilRelease unlocked;
  options.progress = [poll = SignalPoll()](std::string_view, std::uint64_t, std::uint64_t) mutable {
    poll();
  };
  return load_graph(name, options);
}

inline void bind_files(nb::module_& module) {
  const auto set_graph = [](LoadOptions& options, int weights, int duplicates, bool drop_zeros,
                            bool undirected, bool reverse, bool bipartite) {
    options.weights = static_cast<WeightRule>(weights);
    options.duplicates = static_cast<Duplicates>(duplicates);
    options.drop_zeros = drop_zeros;
    options.undirected = undirected;
    options.reverse = reverse;
    options.bipartite = bipartite;
  };
  const auto set_table = [](LoadOptions& options, const std::vector<std::string>& columns,
                            std::string_view separator, std::string_view decimal_mark,
                            std::optional<std::uint64_t> header_line, bool text_ids) {
    const auto first = [](std::string_view text) {
      return text.empty() ? std::nullopt : std::optional(text[0]);
    };
    options.edge_list = {columns.at(0),       columns.at(1), columns.at(2), first(separator),
                         first(decimal_mark), header_line,   text_ids};
  };
  nb::class_<LoadOptions>(module, "LoadOptions")
      .def(nb::init<>())
      .def("set_format",
           [](LoadOptions& options, std::string_view word) { options.format = format_named(word); })
      .def("set_member", [](LoadOptions& options, const nb::bytes& path) { options.member = view_of(path); })
      .def("set_graph", set_graph)
      .def("set_table", set_table, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg());

  const auto rows = [](const LoadedGraph& loaded) {
    const Weights& weights = loaded.graph.weights();
    const bool real = std::holds_alternative<Array<const float>>(weights) ||
                      std::holds_alternative<Array<const double>>(weights);
    return HostRows{loaded.graph, real};
  };
  const auto warnings = [](const LoadedGraph& loaded) {
    nb::list texts;
    for (const std::string& warning : loaded.reading.warnings) texts.append(decode(warning));
    return texts;
  };
  nb::class_<LoadedGraph>(module, "Loaded")
      .def_prop_ro("rows", rows)
      .def_prop_ro("has_own_ids", [](const LoadedGraph& loaded) { return loaded.reading.has_own_ids; })
      .def_prop_ro("warnings", warnings)
      .def("ids", ids_of);
  module.def("load", load);
  module.def("rank_member", [](const nb::bytes& path, const nb::bytes& wanted) {
    return static_cast<int>(detail::rank_member(view_of(path), view_of(wanted)));
  });
  module.def("holds_arrays", [](const nb::bytes& path, const nb::bytes& first_member) {
    return detail::holds_arrays(view_of(path), view_of(first_member));
  });
}

}  // namespace brushfire::python
