#pragma once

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

/// Options of one traversal. The strategies are for study: the defaults are the fastest, and no
/// choice changes a distance.
struct Options {
  bool parents = false;  ///< Also build the tree of parents.
  bool trace = false;    ///< Record each round.

  /// Forcing `enqueue` or `dedup` turns bursts and pull off.
  Enqueue enqueue = Enqueue::kAuto;
  Dedup dedup = Dedup::kAuto;
  Direction direction = Direction::kAuto;  ///< For traversals by hops. `kPull` excludes the two above.
  double delta = 0;                        ///< The width of a priority bucket, or 0 to let it adapt.
};

}  // namespace brushfire
