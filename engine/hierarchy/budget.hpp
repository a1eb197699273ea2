#pragma once

#include <brushfire/engine/graph.hpp>

#include <cstdint>

// A hierarchy is small only where a few vertices cut the graph in two. These refuse other graphs with
// InputError, each before the step that would be costly.
namespace brushfire::detail::hierarchy {

/// Depths, and places in a row, have 16 bits.
inline constexpr std::uint32_t kMostHeight = 0xFFFF;

/// What a hierarchy may hold. Memory follows its arcs, and the time of new weights its triangles. A road map
/// has about 6 and 100 for each vertex, and a square grid of a million vertices 35 and 10,000.
class Budget {
 public:
  explicit Budget(std::uint64_t vertices);

  void check_arcs(std::uint64_t arcs) const {
    if (arcs > most_arcs_) refuse_size(most_arcs_, "shortcuts");
  }
  void check_triangles(std::uint64_t triangles) const;
  /// Takes the graph to need as much below a separator as a square grid does.
  void check_separator(std::uint64_t size) const;
  void check_slots(std::uint64_t slots) const;
  static void check_height(std::uint64_t height);

 private:
  [[noreturn]] static void refuse_size(std::uint64_t most, const char* what);

  std::uint64_t most_arcs_;
  std::uint64_t most_triangles_;
  std::uint64_t most_slots_;
};

/// Takes at most one pass over the arcs, and spares the partitioner a large graph that it could not cut.
void refuse_if_tangled(const Graph& graph);

/// Throws ResourceError unless the host has so much memory free.
void require_host_room(std::uint64_t bytes);

}  // namespace brushfire::detail::hierarchy
