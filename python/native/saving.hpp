#pragma once

#include "arrays.hpp"
#include "gil.hpp"

#include <brushfire/engine/prepared_graph.hpp>
#include <brushfire/loaders/assembly/csr_builder.hpp>
#include <brushfire/loaders/assembly/graph_access.hpp>
#include <brushfire/loaders/io/message.hpp>
#include <brushfire/loaders/io/parallel.hpp>
#include <brushfire/loaders/save.hpp>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

// The writers. They expect a graph as the loaders make it: ids and rows ascend, and no arcs are parallel.
namespace brushfire::python {

/// Ids in ascending order, and the place of each vertex among them.
struct SortedIds {
  VertexIds ids;
  std::vector<Vertex> places{};  ///< Empty if no vertex moves.
};

template <class Id>
VertexIds store_ids(const std::vector<Id>& ids) {
  return VertexIds(Array<const Id>::copy_of(ids));
}

inline VertexIds store_ids(const std::vector<std::string_view>& texts) {
  std::vector<std::uint64_t> starts{0};
  std::string bytes;
  for (const std::string_view text : texts) starts.push_back((bytes += text).size());
  return VertexIds(
      VertexIds::Texts{Array<const std::uint64_t>::copy_of(starts), Array<const char>::copy_of(bytes)});
}

template <class Id>
SortedIds sort_ids(std::span<const Id> ids) {
  std::vector<Vertex> order(ids.size());
  std::iota(order.begin(), order.end(), 0);
  if (!std::ranges::is_sorted(ids)) std::ranges::sort(order, {}, [&](Vertex vertex) { return ids[vertex]; });
  std::vector<Id> sorted(ids.size());
  std::vector<Vertex> places(ids.size());
  for (Vertex place = 0; place < ids.size(); ++place) {
    sorted[place] = ids[order[place]];
    places[order[place]] = place;
  }
  if (std::ranges::is_sorted(places)) places = {};
  return {store_ids(sorted), std::move(places)};
}

/// Calls `use` with a span of the ids, which are an array of 64-bit integers or a list of bytes.
template <class Use>
auto with_ids(const nb::object& ids, const Use& use) {
  if (nb::isinstance<nb::list>(ids)) {
    std::vector<std::string_view> texts;
    for (const nb::handle item : ids) {
      const auto text = nb::cast<nb::bytes>(item);
      texts.emplace_back(text.c_str(), text.size());
    }
    return use(std::span<const std::string_view>(texts));
  }
  const auto numbers = nb::cast<Input>(ids);
  return numbers.dtype() == nb::dtype<std::uint64_t>() ? use(items_of<const std::uint64_t>(numbers))
                                                       : use(items_of<const std::int64_t>(numbers));
}

/// `ids` may also be the first of consecutive numbers.
inline SortedIds sorted_ids(const nb::object& ids, Vertex vertices) {
  if (nb::isinstance<nb::int_>(ids)) return {VertexIds::counting_from(nb::cast<std::int64_t>(ids), vertices)};
  return with_ids(ids, [](const auto& given) { return sort_ids(given); });
}

inline bool rows_ascend_strictly(const Graph& graph) {
  for (Vertex vertex = 0; vertex < graph.vertices(); ++vertex) {
    const Vertex* begin = graph.targets().data() + detail::offset_of(graph, vertex);
    const Vertex* end = graph.targets().data() + detail::offset_of(graph, vertex + 1);
    if (std::adjacent_find(begin, end, std::greater_equal()) != end) return false;
  }
  return true;
}

/// The graph with its vertices in these places, and with the direction and the kind of weights that the
/// caller gave it, which tuning may have changed.
inline Graph as_loaded(const Graph& graph, const std::vector<Vertex>& places, bool directed, bool real) {
  const Symmetry symmetry = directed ? Symmetry::kDirected : Symmetry::kUndirected;
  auto type = detail::ValueType::kNone;
  detail::with_weights(graph, [&]<class Weight>(const Array<Weight>&) {
    type = std::is_integral_v<Weight> ? detail::ValueType::kInteger : detail::ValueType::kReal;
  });
  const bool narrowed = real && type == detail::ValueType::kInteger;
  if (places.empty() && !narrowed && rows_ascend_strictly(graph))
    return {graph.offsets(), graph.targets(), graph.weights(), symmetry};

  detail::ArcList arcs(narrowed ? detail::ValueType::kReal : type);
  arcs.resize(graph.arcs());
  detail::for_each_range(graph.arcs(), [&](std::size_t arc, std::size_t end) {
    detail::for_each_arc(graph, arc, end, [&](Vertex from, Vertex to, auto weight) {
      arcs.from[arc] = places.empty() ? from : places[from];
      arcs.to[arc] = places.empty() ? to : places[to];
      if (arcs.type == detail::ValueType::kReal)
        arcs.values[arc] = detail::value_of(static_cast<double>(weight));
      if (arcs.type == detail::ValueType::kInteger) arcs.values[arc] = static_cast<detail::Value>(weight);
      ++arc;
    });
  });
  return detail::build_csr(std::move(arcs), graph.vertices(), symmetry, {});
}

inline SaveOptions save_options(const std::string& path, const std::optional<std::string>& format) {
  const SaveOptions options{.format = format ? format_named(*format) : format_of_path(path)};
  detail::require_savable(path, options);
  return options;
}

inline std::string saved_format(const nb::bytes& path, const std::optional<std::string>& format) {
  return std::string(name(*save_options({path.c_str(), path.size()}, format).format));
}

/// Returns the losses.
inline std::vector<std::string> save(const PreparedGraph& prepared, bool directed, bool real,
                                     const nb::object& ids, const nb::bytes& path,
                                     const std::optional<std::string>& format) {
  const std::string name(path.c_str(), path.size());
  SaveOptions options = save_options(name, format);
  const SortedIds sorted = sorted_ids(ids, prepared.vertices());
  const GilRelease unlocked;
  options.progress = [poll = SignalPoll()](std::string_view, std::uint64_t, std::uint64_t) mutable {
    poll();
  };
  // A .wsg file takes no reals, but will do for those that are whole.
  const Graph graph =
      as_loaded(prepared.graph(), sorted.places, directed, real && options.format != Format::kGapWeighted);
  std::vector<std::string> losses = save_graph(graph, sorted.ids, name, options);
  if (graph.arcs() < prepared.arcs()) {
    losses.push_back(detail::concat("of parallel arcs only the lightest is written, so ",
                                    prepared.arcs() - graph.arcs(), " are left out"));
  }
  return losses;
}

inline void bind_saving(nb::module_& module) {
  module.def("saved_format", saved_format, nb::arg(), nb::arg().none());
  module.def("save", save, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace brushfire::python
