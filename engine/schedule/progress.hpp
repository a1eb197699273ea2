#pragma once

#include <brushfire/engine/detail/rule.hpp>
#include <brushfire/engine/detail/window.hpp>
#include <brushfire/engine/options.hpp>
#include <brushfire/engine/prepare/profile.hpp>
#include <brushfire/engine/schedule/tuning.hpp>
#include <brushfire/engine/statistics.hpp>

#include <cstdint>

// What the schedule reads and writes. All of it is plain data, so that a resident kernel can keep a copy.
namespace brushfire::detail {

/// What one round counted. Its fields have numbers, so that a warp can combine each.
struct Tally {
  enum Field : unsigned {
    kVertices,         ///< In the new frontier or worklist.
    kArcs,             ///< Of the new frontier; in a burst, of the hubs that were set aside.
    kExamined,         ///< Arcs that the round looked at.
    kChunks,           ///< Pieces of hubs' rows that were set aside.
    kCandidates,       ///< Unsettled vertices that a pull by weight tried.
    kSettledVertices,  ///< Those that a refill found.
    kSettledArcs,      ///< Their arcs.
    kDeferred,         ///< Entries that a burst left because they lay beyond its window.
    kLeast,            ///< The least key in the new frontier. From here on, fields are minima.
    kLeastDeferred,    ///< The least key that was deferred.
    kFields,

    // Every field lengthens a GPU's barrier, so steps that never pull count in the candidates' place.
    kFarVertices = kCandidates,  ///< In the far queue of a staged round.
    kOrphans = kCandidates,      ///< Reached vertices that lack a parent.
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
struct Settings {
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
  std::uint64_t worklist_capacity;
  std::uint64_t recall_cost;    ///< In carried entries; the largest number where none may be dropped.
  std::uint32_t target_period;  ///< The rounds between a kernel's looks at the targets; a power of two.
  std::uint32_t burst_steps;
  float passing_entries;  ///< For each arc of a round, the worklist's entries that do not count as idle.
  std::uint32_t workers;  ///< The warps or threads that share a round.
  bool weighted;
  bool monotone;       ///< No key falls along an arc.
  bool stepped;        ///< The caller looks on, so each round expands the whole frontier.
  bool seeds_improve;  ///< A seed may end with a better label than it began with.
  bool has_targets;    ///< It may end as soon as some vertices are settled.
  bool slow_start;     ///< See `Tuning::burst_slow_start`.
  bool sorted;         ///< Heavy arcs can be deferred.
  bool staged;         ///< An enqueue or dedup way is forced, so each stage of a push runs by itself.
  bool may_pull;
  bool may_burst;
  bool may_order;  ///< The ordered step may take over.
};

/// Where the frontier is held.
enum class FrontierForm : std::uint32_t {
  kQueue,
  kBitmap,    ///< After a pull by hops: the difference of the two bitmaps.
  kWorklist,  ///< In a burst: entries of any priority.
  kLabels,    ///< After a burst has handed over: every vertex whose key is at least `least`.
};

inline constexpr std::uint64_t kNoHorizon = ~std::uint64_t{0};

/// The next round.
struct RoundPlan {
  Step step;
  bool compact;  ///< A push enqueues by flags and compaction, and not by queue.
  FrontierForm from;
  Window window;
  double width;        ///< Δ: what the window was meant to span.
  bool local = false;  ///< The step flags what it writes in `Scratch::touched`.
  /// A burst drops the entries from this key on, and lists again the vertices from `recall_from` up to it.
  std::uint64_t horizon = kNoHorizon;
  std::uint64_t recall_from = kNoHorizon;

  [[nodiscard]] BRUSHFIRE_HD bool recalls() const { return recall_from < horizon; }
};

/// How far a traversal has come.
struct Progress {
  FrontierForm form;
  Step last;
  std::uint64_t vertices;  ///< Of the frontier.
  std::uint64_t arcs;      ///< Of the frontier; an estimate after a pull by hops.
  std::uint64_t least;     ///< No key in the frontier is lower.
  std::uint64_t limit;     ///< No higher key is wanted. It falls as targets are reached.
  std::uint64_t rounds;
  std::uint64_t pause_at;    ///< The round before which a GPU returns to the host loop.
  std::uint64_t pause_work;  ///< The work past which it does so.
  std::uint64_t examined;    ///< Arcs, over all rounds.
  std::uint64_t work;        ///< Those, and the entries of frontiers and worklists.
  bool local;                ///< Every round so far was.
  Calls calls;
  std::uint32_t small_rounds;  ///< In a row.

  // In a burst.
  double burst_width;
  std::uint64_t burst_examined;  ///< A running mean over the last few rounds.
  std::uint64_t horizon;         ///< The worklist lacks the vertices from this key on; unreached if none.
  double horizon_reach;          ///< How far beyond the window the horizon is put.
  std::uint64_t carried;         ///< Idle entries, summed over the rounds since the horizon moved.

  // By hops: estimates of what a pull would have to try.
  std::uint64_t unvisited_vertices;
  std::uint64_t unvisited_arcs;
  float pull_tries;  ///< For each vertex, in the last pull.

  // By weight.
  Window window;
  double width;
  std::uint64_t least_deferred;   ///< In this window.
  std::uint64_t window_vertices;  ///< Summed over this window's frontiers.
  std::uint64_t window_arcs;
  std::uint64_t settled_vertices;  ///< Those whose heavy arcs are still deferred.
  std::uint64_t settled_arcs;
  std::uint64_t relaxed_arcs;   ///< Of the settled vertices that have relaxed their heavy arcs too.
  std::uint64_t revisit_cost;   ///< Of listing settled vertices again, since heavy arcs were last relaxed.
  std::uint64_t far_vertices;   ///< In the far queue of a staged traversal.
  std::uint64_t candidates;     ///< That the last pull tried.
  std::uint32_t small_windows;  ///< In a row.
  bool has_pulled;              ///< Since the last refill.
};

}  // namespace brushfire::detail
