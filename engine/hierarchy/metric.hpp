#pragma once

#include <brushfire/engine/hierarchy/hierarchy.hpp>
#include <brushfire/engine/hierarchy/lengths.hpp>

#include <cstdint>
#include <variant>

// One set of weights on a hierarchy.
namespace brushfire::detail::hierarchy {

/// The arcs that queries need in one direction: those that are shortest paths themselves.
template <class Length>
struct Steps {
  const std::uint32_t* first;   ///< Of each rank, and the end.
  const std::uint16_t* depths;  ///< Of the higher ends.
  const Length* lengths;
};

template <class Length>
struct MetricOf {
  /// For each arc, the shortest paths between its ends that pass lower vertices only.
  Array<const TwoWay<Length>> arcs;
  Array<const std::uint32_t> first_step;  ///< The rows of steps up, and then those of steps down.
  Array<const std::uint16_t> depths;
  Array<const Length> lengths;

  [[nodiscard]] Steps<Length> steps(bool down) const {
    return {first_step.data() + (down ? first_step.size() / 2 : 0), depths.data(), lengths.data()};
  }
};

struct Metric {
  std::variant<MetricOf<std::uint32_t>, MetricOf<std::uint64_t>, MetricOf<double>> held;
  bool real = false;          ///< The weights were, though whole ones may be held as integers.
  double heaviest = 0;        ///< Of the finite weights.
  bool may_overflow = false;  ///< A distance may be `kTooFar`.

  [[nodiscard]] Metric to_host(const Executor& executor) const;
  [[nodiscard]] std::uint64_t bytes() const;
};

/// Applies a weight for each edge. The hierarchy, the weights and the result lie in the backend's memory.
/// Throws InputError if a weight is negative or NaN.
Metric customize(Executor& executor, const Hierarchy& hierarchy, const Weights& weights);

/// Throws InputError unless the weights, in the backend's memory, suit `customize`.
void check_weights(Executor& executor, const Weights& weights);

// Each backend's passes over the triangles. The first brings `arcs` from the edges' weights to what
// `MetricOf` says, level by level upwards. The second goes down, and gives `exact` the distances.

template <class Length>
void relax_triangles(cpu::HostExecutor& executor, const Hierarchy& hierarchy, TwoWay<Length>* arcs,
                     TwoWay<Length>* exact);
template <class Length>
void relax_triangles(gpu::DeviceExecutor& executor, const Hierarchy& hierarchy, TwoWay<Length>* arcs,
                     TwoWay<Length>* exact);

}  // namespace brushfire::detail::hierarchy
