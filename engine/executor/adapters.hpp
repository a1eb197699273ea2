#pragma once

#include <brushfire/engine/detail/arc_functor.hpp>
#include <brushfire/engine/detail/workspace.hpp>
#include <brushfire/engine/executor/passes.hpp>
#include <brushfire/engine/frontier.hpp>
#include <brushfire/frontier/detail/cells.hpp>

#include <algorithm>
#include <cstdint>

// From the public ranges and a client's functors to the executor's ranges and bodies.
namespace brushfire::detail {

/// The context's rows, with all that a functor takes of an arc.
inline Rows rows_with(const Context& context, ArcParts parts) {
  const Prepared& graph = context.graph().detail();
  graph.require_stored_arcs("a pass over arcs");
  const bool lacks_weights = !graph.options.weights && graph.weight_type != WeightType::kUnit;
  const bool enough = parts == ArcParts::kEnds || (parts == ArcParts::kWeight && !lacks_weights);
  return enough ? graph.view.out : graph.view_with_edges().out;
}

template <class Functor>
struct AtVertex {
  VertexList vertices;
  Functor functor;

  BRUSHFIRE_HD auto operator()(std::uint64_t index) const { return functor(vertices[index]); }
};

template <class Functor>
struct AtArc {
  Functor functor;

  [[nodiscard]] BRUSHFIRE_HD bool leaves(Vertex vertex) const { return may_leave(functor, vertex); }
  BRUSHFIRE_HD auto operator()(const Rows& rows, std::uint64_t arc, Vertex from, Vertex to) const {
    return call_on_arc(functor, rows, arc, from, to);
  }
};

template <class Range, class Body>
struct Pass {
  Range range;
  Body body;
};

template <class Functor>
Pass<Indices, Functor> bind(const Context& /*context*/, std::uint64_t count, const Functor& functor) {
  return {Indices{count}, functor};
}

template <class Functor>
Pass<Indices, AtVertex<Functor>> bind(const Context& context, const Frontier& vertices,
                                      const Functor& functor) {
  return {Indices{vertices.size()}, {vertices.detail(context.graph().detail()), functor}};
}

template <class Functor>
Pass<RowArcs, AtArc<Functor>> bind(const Context& context, const Arcs& arcs, const Functor& functor) {
  const Prepared& graph = context.graph().detail();
  return {{rows_with(context, parts_taken_by<Functor>()), arcs.sources.detail(graph), graph.profile.arcs,
           arcs.skipped, graph.profile.max_degree},
          {functor}};
}

/// Hands what a body returns to `use(sink, result, item...)`.
template <class Body, class Use>
struct Feed {
  Body body;
  Use use;

  [[nodiscard]] BRUSHFIRE_HD bool leaves(Vertex vertex) const { return may_leave(body, vertex); }
  template <class Sink>
  BRUSHFIRE_HD void operator()(std::uint64_t index, Sink& sink) const {
    use(sink, body(index), index);
  }
  template <class Sink>
  BRUSHFIRE_HD void operator()(const Rows& rows, std::uint64_t arc, Vertex from, Vertex to,
                               Sink& sink) const {
    use(sink, body(rows, arc, from, to), rows, arc, from, to);
  }
};

template <class Body, class Use>
Feed<Body, Use> feed(const Body& body, const Use& use) {
  return {body, use};
}

template <class Combine>
struct Accumulate {
  Combine combine;

  template <class Sink, class Result, class... Item>
  BRUSHFIRE_HD void operator()(Sink& sink, const Result& result, const Item&... /*item*/) const {
    sink.total = combine(sink.total, static_cast<decltype(sink.total)>(result));
  }
};

struct KeepVertex {
  VertexList vertices;

  template <class Sink>
  BRUSHFIRE_HD void operator()(Sink& sink, bool kept, std::uint64_t index) const {
    if (kept) sink.append(vertices[index]);
  }
};

struct KeepArc {
  template <class Sink>
  BRUSHFIRE_HD void operator()(Sink& sink, bool kept, const Rows& rows, std::uint64_t arc, Vertex from,
                               Vertex to) const {
    if (kept) sink.append({from, to, rows.edges.at(arc), rows.weights.at<double>(arc)});
  }
};

struct KeepTarget {
  Word* marks;

  template <class Sink>
  BRUSHFIRE_HD void operator()(Sink& sink, bool kept, const Rows& /*rows*/, std::uint64_t /*arc*/,
                               Vertex /*from*/, Vertex to) const {
    if (kept && (cell::peek(marks + to / kWordBits) & bit_of(to)) == 0 && cell::insert(marks, to))
      sink.append(to);
  }
};

struct Unmark {
  Word* marks;

  BRUSHFIRE_HD void operator()(Vertex vertex) const { cell::store(marks + vertex / kWordBits, Word{0}); }
};

template <class T>
struct Fill {
  T* items;
  T value;

  BRUSHFIRE_HD void operator()(std::uint64_t index) const { items[index] = value; }
};

inline namespace BRUSHFIRE_BACKENDS {

/// What `use` appends in a pass, which is at most `most` items.
template <class Item, class AnyPass, class Use>
Array<Item> list(const Context& context, const AnyPass& pass, const Use& use, std::uint64_t most) {
  Executor& executor = context.detail().executor();
  const Array<Item> room = executor.allocate<Item>(most);
  List<Item> found{room.data(), 0, most};
  fold(executor, pass.range, feed(pass.body, use), Folding<Nothing, Nothing, Item>{{}, {}, &found});
  const Array<Item> items = room.first(std::min(found.size, most));
  return 2 * items.size() >= most ? items : executor.lasting_copy(items);
}

}  // namespace BRUSHFIRE_BACKENDS
}  // namespace brushfire::detail
