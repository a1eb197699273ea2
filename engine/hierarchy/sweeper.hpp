#pragma once

#include <brushfire/engine/hierarchy/queries.hpp>
#include <brushfire/engine/hierarchy/selection.hpp>

#include <cstdint>
#include <memory>
#include <span>

// What each backend does for the queries. A sweep is PHAST: each source climbs, and then one pass down the
// stops gives each the best of its ancestors' labels, for many sources at once.
namespace brushfire::detail::hierarchy {

struct alignas(16) Stop {
  Vertex rank;
  Vertex lowest;
  std::uint32_t depth;
  std::uint32_t result;

  /// Whether a climb from `start` passes it.
  [[nodiscard]] BRUSHFIRE_HD bool is_above(Vertex start) const { return start - lowest <= rank - lowest; }
};

/// A step down to a stop.
template <class Length>
struct alignas(2 * sizeof(Length)) Hop {
  std::uint32_t from;  ///< The ancestor's depth on the CPU, and its stop on a GPU.
  Length length;
};

/// A `Selection` under a metric, in the backend's memory.
template <class Length>
struct Course {
  HierarchyView hierarchy;
  std::uint32_t height;
  Steps<Length> climbs;
  std::uint32_t count;
  const Stop* stops;
  const std::uint32_t* first_hop;
  const Hop<Length>* hops;
  std::uint32_t results;
  std::uint64_t width;
  const std::uint32_t* result_of_column;
};

template <class Length>
class Sweeper {
 public:
  Sweeper() = default;
  Sweeper(const Sweeper&) = delete;
  Sweeper& operator=(const Sweeper&) = delete;
  virtual ~Sweeper() = default;

  /// Sweeps at most `capacity` of the graph's vertices, which lie in the backend's memory.
  virtual void sweep(std::span<const Vertex> sources) = 0;
  /// Writes the rows of some of those.
  virtual void lay_out(std::uint32_t first, std::uint32_t rows, const Entries& to, Length longest) = 0;

  std::uint32_t capacity = 0;
};

/// `sources` is the number that is to come.
template <class Length>
std::unique_ptr<Sweeper<Length>> make_sweeper(cpu::HostExecutor& executor, const Customized& index,
                                              const Selection& selection, const Course<Length>& course,
                                              std::size_t sources);
template <class Length>
std::unique_ptr<Sweeper<Length>> make_sweeper(gpu::DeviceExecutor& executor, const Customized& index,
                                              const Selection& selection, const Course<Length>& course,
                                              std::size_t sources);

/// Queues the distance of each pair of `ends`. All lie in the backend's memory.
template <class Length>
void meet_each(cpu::HostExecutor& executor, const Hierarchy& hierarchy, const MetricOf<Length>& metric,
               std::span<const Vertex> ends, Length* distances);
template <class Length>
void meet_each(gpu::DeviceExecutor& executor, const Hierarchy& hierarchy, const MetricOf<Length>& metric,
               std::span<const Vertex> ends, Length* distances);

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
/// For each backend's file.
#define BRUSHFIRE_HIERARCHY_QUERIES(AnyExecutor, Length)                                                    \
  template std::unique_ptr<Sweeper<Length>> make_sweeper(AnyExecutor&, const Customized&, const Selection&, \
                                                         const Course<Length>&, std::size_t);               \
  template void meet_each(AnyExecutor&, const Hierarchy&, const MetricOf<Length>&, std::span<const Vertex>, \
                          Length*)
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace brushfire::detail::hierarchy
