#pragma once

#include <brushfire/engine/context.hpp>
#include <brushfire/engine/options.hpp>

#include <cstdint>
#include <memory>
#include <span>

namespace brushfire {

/// The fan-out that takes every arc.
inline constexpr std::int64_t kAllArcs = -1;

struct SampleOptions {
  std::uint64_t seed = 0;  ///< Give each batch its own: under one seed a vertex always draws the same arcs.
  /// Draw each arc in proportion to its weight, among those not drawn yet. One that weighs 0 or infinity is
  /// never taken, and no weight may be negative or NaN.
  bool weighted = false;
  Poll poll{};
};

/// A subgraph with its vertices renumbered. The arrays lie in the backend's memory, and have the type by
/// which tensor libraries index.
struct Sample {
  Array<std::int64_t> vertices;  ///< The seeds, and then the others as the arcs first reach them. No repeats.
  Array<std::int64_t> hops;      ///< The hop at which each came: 0 for a seed.

  // An item for each arc that was drawn, in ascending order of `sources`.
  Array<std::int64_t> sources;  ///< A position in `vertices`.
  Array<std::int64_t> targets;  ///< Likewise.
  Array<std::int64_t> edges;    ///< Its edge in the graph; see `Graph`.
};

/// The neighbourhood of some vertices, as a graph neural network takes it for a mini-batch. Each vertex that
/// came at hop h draws up to `fanouts[h]` of its arcs out, without replacement. The seeds lie in host memory.
/// The result depends only on the graph's arrays and the arguments: it is the same on either backend, at any
/// thread count, however the graph was prepared.
Sample sample(Context& context, std::span<const Vertex> seeds, std::span<const std::int64_t> fanouts,
              const SampleOptions& options = {});

namespace detail {

namespace samples {
class Sampler;
}

/// A sample that is yet to be written out, for a caller that allocates the arrays itself. The context must
/// outlive it.
class DrawnSample {
 public:
  DrawnSample(Context& context, std::span<const Vertex> seeds, std::span<const std::int64_t> fanouts,
              const SampleOptions& options);
  DrawnSample(DrawnSample&&) = delete;
  ~DrawnSample();

  [[nodiscard]] std::uint64_t vertices() const;
  [[nodiscard]] std::uint64_t arcs() const;
  /// Writes the five arrays end to end, in the order above, to the host's or the backend's memory. Call it
  /// once.
  void write(std::span<std::int64_t> items);

 private:
  std::unique_ptr<samples::Sampler> sampler_;
};

}  // namespace detail
}  // namespace brushfire
