#pragma once

#include <brushfire/engine/context.hpp>
#include <brushfire/engine/prepare/prepared.hpp>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <mutex>

// What walks and samples share: the rows that they draw from, and a place for their tables.
namespace brushfire::detail {

extern std::mutex client_tables_mutex;

/// The one `Table` of a prepared graph. The first call makes it, and it lives as long as the graph, for all
/// contexts.
template <class Table>
Table& table_of(const PreparedGraph& graph) {
  struct Deleter {
    void operator()(const Table* table) const { delete table; }
  };
  const std::scoped_lock lock(client_tables_mutex);
  auto& owned = graph.detail().extras->client_tables;
  auto found = std::find_if(owned.begin(), owned.end(),
                            [](const auto& item) { return std::get_deleter<Deleter>(item) != nullptr; });
  if (found == owned.end()) found = owned.emplace(found, new Table, Deleter());
  return *static_cast<Table*>(const_cast<void*>(found->get()));
}

// Preparation may have sorted or transposed the rows, with ties in any order, and drawing from those would
// make a result depend on the backend. These are in the order that the user gave, in the backend's memory.

/// Without weights or edges. If that takes a copy, the graph keeps it.
Rows rows_as_given(const Context& context);
/// The graph keeps them too.
EdgeColumn edges_as_given(const Context& context);
/// The graph must have weights. If they take a copy, it goes with the result.
Held<WeightColumn> weights_as_given(const Context& context);

inline constexpr std::uint64_t kNoArc = ~std::uint64_t{0};

/// Throws InputError: "an arc weighs ..., but `need`".
[[noreturn]] void refuse_weight(const Context& context, WeightColumn weights, std::uint64_t arc,
                                const char* need);
/// Throws InputError unless the graph has this vertex.
void check_vertex(const char* role, Vertex vertex, Vertex vertices);

}  // namespace brushfire::detail
