#pragma once

#include <brushfire/engine/detail/profile.hpp>
#include <brushfire/engine/detail/rule.hpp>
#include <brushfire/engine/detail/tuning.hpp>
#include <brushfire/engine/detail/window.hpp>
#include <brushfire/engine/options.hpp>
#include <brushfire/engine/statistics.hpp>

#include <cstdint>

// What the schedule reads and writes. All of it is plain data, so that a resident kernel can keep a copy.
namespace brushfire::detail {

/// What one round counted. Its fields have numbers, so that a warp can combine each.
struct Tally {
  enum Field : unsigned {
    kVertices,        ///< In the new frontier or pile.
    kArcs,            ///< Of the new frontier; in a burst, of the hubs that were set aside.
    kExamined,        ///< Arcs that the round looked at.
    kChunks,          ///< Pieces of hubs' rows that were set aside.
    kListed,          ///< Vertices on a side list: those a pull tries, or the far pile.
    kBehindVertices,  ///< Settled vertices that a refill found.
    kBehindArcs,      ///< Their arcs.
    kDeferred,        ///< Entries that a burst left because they lay beyond its window.
    kLeast,           ///< The least key in the new frontier. From here on, fields are minima.
    kBeyond,          ///< The least key that was put off.
    kFields,
  };

  std::uint64_t fields[kFields];

  BRUSHFIRE_HD static constexpr std::uint64_t neutral(unsigned field) {
    return field < kLeast ? 0 : ~std::uint64_t{0};
  }
  BRUSHFIRE_HD static constexpr Tally empty() {
    Tally tally{};
    for (unsigned field = 0; field < kFields; ++field) tally.fields[field] = neutral(field);
    return tally;
  }
  BRUSHFIRE_HD std::uint64_t& operator[](unsigned field) { return fields[field]; }
  BRUSHFIRE_HD std::uint64_t operator[](unsigned field) const { return fields[field]; }
};

/// The part of `Options` that steps read.
struct Choices {
  bool parents;
  bool deterministic;
  bool trace;
  Enqueue enqueue;
  Dedup dedup;
  Direction direction;
  double delta;
};

enum class Pace { kFree, kStepped };

/// What stays the same for a whole traversal.
struct Terms {
  Profile graph;
  Tuning tuning;
  Choices options;
  RuleKind kind;
  KeyFormat format;
  std::uint64_t start;      ///< The key of a source.
  std::uint64_t limit;      ///< The key of `Options::max_distance`, or else `unreached`.
  std::uint64_t unreached;  ///< The key of an unreached vertex, and the `high` of a window with no bound.
  std::uint64_t small_arcs;
  std::uint64_t local_arcs;
  std::uint64_t burst_limit;  ///< The arcs at which a burst hands over.
  std::uint64_t burst_arcs;   ///< The arcs that a burst's round should examine.
  std::uint64_t pile_capacity;
  bool weighted;
  bool monotone;     ///< No key falls along an arc.
  bool stepped;      ///< The caller looks on, so each round expands the whole frontier.
  bool has_targets;  ///< It may end as soon as some vertices are settled.
  bool frugal;       ///< See `Tuning::burst_frugal`.
  bool sorted;       ///< Heavy arcs can be put off.
  bool staged;       ///< An enqueue or dedup way is forced, so each stage of a push runs by itself.
  bool may_pull;
  bool may_burst;
};

/// Where the frontier is held.
enum class Form : std::uint32_t {
  kQueue,
  kBitmap,  ///< After a pull by hops: the difference of the two bitmaps.
  kPile,    ///< In a burst: entries of any priority.
  kLabels,  ///< After a burst has handed over: every vertex whose key is at least `least`.
};

/// The next round.
struct Turn {
  Step step;
  bool compact;  ///< A push enqueues by flags and compaction, and not by queue.
  Form from;
  Window window;
  double width;        ///< Δ: what the window was meant to span.
  bool local = false;  ///< The step flags what it writes in `Scratch::touched`.
};

/// How far a traversal has come.
struct Progress {
  Form form;
  Step last;
  std::uint64_t vertices;  ///< Of the frontier.
  std::uint64_t arcs;      ///< Of the frontier; an estimate after a pull by hops.
  std::uint64_t least;     ///< No key in the frontier is lower.
  std::uint64_t
      limit;  ///< No higher key is wanted, though steps may set some. It falls as targets are reached.
  std::uint64_t rounds;
  std::uint64_t pause_at;  ///< The round before which a GPU returns to the host loop.
  std::uint64_t examined;  ///< Arcs, over all rounds.
  bool local;              ///< Every turn so far was.
  Calls calls;
  std::uint32_t small_rounds;  ///< In a row.
  double burst_width;
  std::uint64_t burst_examined;  ///< A running mean over a burst's last few rounds.

  // By hops: estimates of what a pull would have to try.
  std::uint64_t unvisited_vertices;
  std::uint64_t unvisited_arcs;

  // By weight.
  Window window;
  double width;
  std::uint64_t beyond;           ///< The least key put off in this window.
  std::uint64_t window_vertices;  ///< Summed over this window's frontiers.
  std::uint64_t window_arcs;
  std::uint64_t behind_vertices;  ///< Settled, with arcs still put off.
  std::uint64_t behind_arcs;
  std::uint64_t retired_arcs;   ///< Of settled vertices with none put off.
  std::uint64_t rent;           ///< What revisiting the vertices behind has cost since the last retirement.
  std::uint64_t listed;         ///< The far pile's size; or the vertices that the last pull tried.
  std::uint32_t small_windows;  ///< In a row.
  bool finishing;               ///< Windows have given way to pulls.
};

}  // namespace brushfire::detail
