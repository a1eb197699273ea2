#pragma once

#include <brushfire/frontier/vertex.hpp>

#include <cstdint>
#include <functional>
#include <span>
#include <variant>

namespace brushfire {

/// How an expansion gathers the next frontier.
enum class Enqueue {
  kAuto,
  kQueue,    ///< Block-local queues, each flushed with one atomic add.
  kCompact,  ///< Flags, then a compaction.
};

/// How a vertex is kept from entering a frontier twice.
enum class Dedup {
  kAuto,
  kMarks,  ///< A bit for each vertex, claimed atomically.
  kSort,   ///< A radix sort of the frontier, then unique.
};

enum class Direction { kAuto, kPush, kPull };

/// A distance or a label: an exact integer, or a real number.
using Distance = std::variant<std::int64_t, double>;

/// Called now and then during a long call, on the calling thread. What it throws abandons the call, and
/// leaves the context fit for the next.
using Poll = std::function<void()>;

/// Options of one traversal.
struct Options {
  bool parents = false;        ///< Also build the tree of parents.
  bool deterministic = false;  ///< Build the same tree on every run and backend.
  bool trace = false;          ///< Record each round.

  /// Stop once these are settled. The result is every vertex that is no farther than the farthest of them.
  /// With negative weights nothing is settled before the end, so they limit nothing. They are viewed, not
  /// copied.
  std::span<const Vertex> targets{};
  /// Leave what is farther than this unreached. With negative weights a route may pass beyond it.
  std::variant<std::monostate, std::int64_t, double> max_distance{};

  // The strategies are for study: the defaults are the fastest, and no choice changes a distance.

  /// Forcing `enqueue` or `dedup` turns bursts and pull off.
  Enqueue enqueue = Enqueue::kAuto;
  Dedup dedup = Dedup::kAuto;
  Direction direction = Direction::kAuto;  ///< For traversals by hops. `kPull` excludes the two above.
  double delta = 0;                        ///< The width of a priority bucket, or 0 to let it adapt.

  Poll poll{};
};

}  // namespace brushfire
