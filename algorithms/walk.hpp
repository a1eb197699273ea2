#pragma once

#include <brushfire/engine/context.hpp>
#include <brushfire/engine/options.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

namespace brushfire {

/// Takes a stretch of one walk: `vertices[i]` is where the walker stood after `first_step + i` steps. The
/// vertices lie in host memory, until the call returns.
using WalkSink =
    std::function<void(std::uint64_t walker, std::uint64_t first_step, std::span<const Vertex> vertices)>;

struct WalkOptions {
  std::uint64_t walkers = 1;  ///< In all. Walker w starts on `sources[w % sources.size()]`.
  std::uint64_t steps = 0;    ///< The most that one walker takes. With 0 all stay on their sources.
  std::uint64_t seed = 0;
  /// A walker that stands here has arrived, and stops.
  std::optional<Vertex> target{};
  /// The probability that a step leads back to the walker's source, and not along an arc.
  double restart = 0;
  /// Take each arc in proportion to its weight. No weight may be negative, infinite or NaN.
  bool weighted = false;
  /// Gets every walk, in the order of the walkers, on the calling thread. Memory stays bounded, so a walk of
  /// millions of steps comes in several consecutive stretches. What it throws abandons the call.
  WalkSink record{};
  Poll poll{};
  /// So many walkers start on each source, and `walkers` is not read. They take the sources in turn as above.
  std::optional<std::uint64_t> walkers_each{};
  // node2vec's biases, which are finite and above 0. From a walker's second step on, the odds of an arc are
  // divided by `p` if it leads back to the previous vertex, and by `q` if that vertex has no arc to its
  // target.
  double p = 1;
  double q = 1;
};

struct WalkTotals {
  std::uint64_t steps = 0;    ///< Taken by all walkers together.
  std::uint64_t arrived = 0;  ///< The walkers that reached the target.
};

struct Walks : WalkTotals {
  /// How often a walker stood on each vertex, its start included. They sum to `walkers + steps`.
  Array<std::uint64_t> visits;
};

/// The caller's memory for results: on the host or, with the GPU backend, on the device. Leave empty what
/// is not wanted.
struct WalkBuffers {
  std::span<std::uint64_t> visits{};  ///< One for each vertex.
  /// A row of `steps + 1` vertices for each walker, padded with `kNoVertex` after it stops.
  std::span<Vertex> walks{};
};

/// Random walks. A walker stops after its steps, on the target, or at a dead end: a vertex with no arc out
/// or, if weighted, none of positive weight. The result depends only on the graph's arrays, the sources and
/// the options: it is the same on either backend, at any thread count, however the graph was prepared.
Walks walk(Context& context, std::span<const Vertex> sources, const WalkOptions& options);

/// The same, into the caller's memory, which is complete when the call returns.
WalkTotals walk(Context& context, std::span<const Vertex> sources, const WalkOptions& options,
                const WalkBuffers& buffers);

inline Walks walk(Context& context, Vertex source, const WalkOptions& options) {
  return walk(context, std::span(&source, 1), options);
}

// With `std::nullopt` for the sources, every vertex is one, in ascending order.
Walks walk(Context& context, std::nullopt_t sources, const WalkOptions& options);
WalkTotals walk(Context& context, std::nullopt_t sources, const WalkOptions& options,
                const WalkBuffers& buffers);

}  // namespace brushfire
