#pragma once

#include <brushfire/engine/detail/graph_view.hpp>
#include <brushfire/engine/detail/touched.hpp>

#include <cstdint>
#include <type_traits>

// What a pass runs over, and what it yields.
namespace brushfire::detail {

/// The numbers below `count`. A body gets `(index)`. Workers start them in about ascending order.
struct Indices {
  std::uint64_t count;
  std::uint64_t work = count;  ///< In memory accesses, by which the CPU decides on its threads.
};

/// Every vertex, or if `local` those that share a word with one that was touched. A body gets `(vertex)`, and
/// may clear that vertex's flags.
struct TouchedVertices {
  Touched touched;
  bool local;
  Vertex vertices;
  std::uint64_t work;
};

/// Distinct vertices: a list, or without one all below `size`.
struct VertexList {
  const Vertex* items;
  Vertex size;

  BRUSHFIRE_HD Vertex operator[](std::uint64_t index) const {
    return items != nullptr ? items[index] : static_cast<Vertex>(index);
  }
};

template <class Body>
BRUSHFIRE_HD bool may_leave(const Body& body, Vertex vertex) {
  if constexpr (requires { body.leaves(vertex); }) {
    return body.leaves(vertex);
  } else {
    return true;
  }
}

/// The arcs that leave some vertices, shared out evenly however long their rows are. A body gets
/// `(rows, arc, from, to)`. If it has `leaves(from)`, rows for which that is false are passed over.
struct RowArcs {
  Rows rows;
  VertexList sources;
  std::uint64_t all_arcs;               ///< In all the rows, listed or not.
  std::uint32_t skipped = 0;            ///< At the start of each row.
  std::uint64_t max_degree = all_arcs;  ///< No row is longer.

  /// Whether it is known to have no arc.
  [[nodiscard]] bool empty() const { return max_degree <= skipped; }

  template <class Body>
  [[nodiscard]] BRUSHFIRE_HD Row row(Vertex vertex, const Body& body) const {
    return may_leave(body, vertex) ? rows.row(vertex).after(skipped) : Row{};
  }
};

/// A total, or an item, that a pass does without.
struct Nothing {
  BRUSHFIRE_HD Nothing operator()(Nothing /*a*/, Nothing /*b*/) const { return {}; }
};

template <class T>
inline constexpr bool kIsSomething = !std::is_same_v<T, Nothing>;

/// A list that a pass appends to, in any order. Its size counts on past its capacity, but nothing is written
/// there.
template <class Item>
struct List {
  Item* items = nullptr;
  std::uint64_t size = 0;
  std::uint64_t capacity = 0;
};

/// What `fold` gathers. A body gets a *sink* as its last argument: it updates `sink.total`, which each worker
/// starts from `identity`, and may call `sink.append(item)`.
template <class Total, class Combine, class Item = Nothing>
struct Folding {
  Total identity;
  Combine combine;
  List<Item>* list = nullptr;
};

/// Lets a body that wants no sink run where one is given.
template <class Body>
struct WithoutSink {
  Body body;

  [[nodiscard]] BRUSHFIRE_HD bool leaves(Vertex vertex) const { return may_leave(body, vertex); }
  template <class Sink>
  BRUSHFIRE_HD void operator()(Vertex vertex, Sink& /*sink*/) const {
    body(vertex);
  }
  template <class Sink>
  BRUSHFIRE_HD void operator()(const Rows& rows, std::uint64_t arc, Vertex from, Vertex to,
                               Sink& /*sink*/) const {
    body(rows, arc, from, to);
  }
};

}  // namespace brushfire::detail
