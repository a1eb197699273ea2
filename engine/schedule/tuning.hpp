#pragma once

#include <cstdint>

// Every threshold of the engine. They are fitted to machines, never to graphs: each compares a cost that
// the traversal has measured with another. docs/performance.md has the measurements.
namespace brushfire::detail {

struct Tuning {
  /// A round is small below this many arcs, or below this share of the vertex count: it then costs less
  /// than its barriers, or than one sweep over the labels.
  double small_arcs;
  double small_share;
  /// A traversal flags what it touches until it has examined this many arcs, and this share of the vertex
  /// count. By then it has cost about as much as a sweep over all the labels.
  double local_arcs;
  double local_share;
  /// Small rounds in a row that announce a long, thin traversal. Low-diameter graphs end sooner.
  double burst_after;
  /// A burst hands over once its worklist has this many times the arcs of a small round.
  double burst_until;
  /// By weight, the worklist must also have an entry for so many of the arcs examined so far. A smaller one
  /// is the surface of a mesh, which grows too slowly for windows and pulls to pay.
  double burst_surface;
  /// The arcs that each worker, a warp or a thread, should examine between a burst's barriers. The burst
  /// widens or narrows its window to match: less leaves workers idle, more repeats work.
  double burst_arcs;
  /// That is for a mean degree of up to 8. Beyond that, this share of it grows with the degree.
  double burst_arcs_growth;
  /// The same by hops, where a wide window repeats far less.
  double burst_arcs_by_hops;
  /// Whether, with targets, a round examines no more arcs than all before it, since most of the last is
  /// wasted.
  bool burst_slow_start;
  /// A round should also examine this many arcs for each entry of the worklist, to pay for carrying it.
  double burst_carry;
  /// A busy burst narrows a window that spans more than this many rounds' advance, since most work so far
  /// ahead is redone. An idle one may look further in proportion.
  double burst_lead;
  /// The power of the ratio of wanted to done work by which a window changes in a round.
  double burst_gain;
  /// The first window, in typical arcs and in hops.
  double burst_start;
  double burst_start_by_hops;
  /// The steps that a worker may take between barriers, before it returns its work to be shared out.
  double burst_steps;
  double burst_steps_by_hops;
  /// By weight, they grow as the mean degree falls below this, since the search then branches less.
  double burst_steps_degree;
  /// A burst's worklist holds a quarter of the vertices, or all of them up to this many. If it overflows, the
  /// burst hands over and nothing is lost.
  double small_worklist;
  /// Sweeping the labels for dropped entries costs as much as carrying so many, and this share of the vertex
  /// count.
  double recall_entries;
  double recall_share;
  /// Entries that wait no more rounds than this, on average, are worth their carrying.
  double worklist_rounds;

  /// A push enqueues by flags once its arcs pass this share of the vertex count. The scan then costs less
  /// than the atomics saved, and leaves the frontier in vertex order.
  double compact_share;
  /// What a pull by hops pays for each arc it examines and for each vertex it skips, in pushed arcs.
  double pull_arc_cost;
  double pull_sweep_cost;
  /// What a pull by weight pays for each unsettled vertex, in pushed arcs.
  double pull_vertex_cost;
  /// The arcs for each vertex that should land inside a window. With more, labels are corrected many times.
  double window_arcs;
  /// How much wider a window may be than the last, and how much too wide it may prove before it is cut.
  double window_growth;
  double window_slack;
  /// Windows give way to pulls once unsettled vertices hold less than this share of the arcs.
  double finish_share;
  /// Settled vertices relax all their arcs while those are fewer than this share of the vertex count.
  double heavy_share;
  /// With negative weights, windows and bursts are given up after this many passes over the graph.
  double patience;
  /// With negative weights no window is narrower than this many times what an arc takes off on average.
  double negative_width;

  // The budget of budget.hpp, in the time that the ordered step takes for a vertex or an arc.
  /// What one worker takes for a unit of `Progress::work`.
  double work_cost;
  /// What a round takes beside its work, alone and in a team.
  double round_cost;
  double team_round_cost;
  /// What must be spent before an audit, and the start of an ordered step, are cheap beside it: so much, and
  /// these shares of the vertices and the arcs.
  double audit_after;
  double audit_vertex_share;
  double audit_arc_share;
};

inline constexpr Tuning kGpuTuning{
    .small_arcs = 1 << 17,
    .small_share = 1.0 / 8,
    .local_arcs = 1 << 15,
    .local_share = 1.0 / 512,
    .burst_after = 12,
    .burst_until = 8,
    .burst_surface = 12,
    .burst_arcs = 128,
    .burst_arcs_growth = 1,
    .burst_arcs_by_hops = 512,
    .burst_slow_start = false,  // work is free beside a barrier
    .burst_carry = 0.25,
    .burst_lead = 8,
    .burst_gain = 1.0 / 64,
    .burst_start = 1,
    .burst_start_by_hops = 16,
    .burst_steps = 14,
    .burst_steps_by_hops = 28,
    .burst_steps_degree = 3.5,
    .small_worklist = 1 << 18,
    .recall_entries = 1 << 17,
    .recall_share = 1.0 / 32,
    .worklist_rounds = 6,
    .compact_share = 1.0 / 32,
    .pull_arc_cost = 0.25,
    .pull_sweep_cost = 1.0 / 64,
    .pull_vertex_cost = 4,
    .window_arcs = 3,
    .window_growth = 2,
    .window_slack = 2,
    .finish_share = 1.0 / 3,
    .heavy_share = 1.0 / 2,
    .patience = 64,
    .negative_width = 16,
    .work_cost = 10,
    .round_cost = 1000,
    .team_round_cost = 1000,
    .audit_after = 1 << 15,
    .audit_vertex_share = 1.0 / 2,
    .audit_arc_share = 1.0 / 16,  // the host may have to fetch the arcs
};

inline constexpr Tuning kCpuTuning{
    .small_arcs = 1 << 14,
    .small_share = 1.0 / 16,
    .local_arcs = 1 << 15,
    .local_share = 1.0 / 64,
    .burst_after = 12,
    .burst_until = 8,
    .burst_surface = 12,
    .burst_arcs = 8192,
    .burst_arcs_growth = 0,
    .burst_arcs_by_hops = 16384,
    .burst_slow_start = true,
    .burst_carry = 1,
    .burst_lead = 4,
    .burst_gain = 1.0 / 16,
    .burst_start = 1,
    .burst_start_by_hops = 2,
    .burst_steps = 512,
    .burst_steps_by_hops = 512,
    .burst_steps_degree = 0,
    .small_worklist = 1 << 18,
    .recall_entries = 1 << 10,
    .recall_share = 1.0 / 8,
    .worklist_rounds = 8,
    .compact_share = 1.0 / 32,
    .pull_arc_cost = 0.1,
    .pull_sweep_cost = 1.0 / 64,
    .pull_vertex_cost = 4,
    .window_arcs = 2,
    .window_growth = 2,
    .window_slack = 2,
    .finish_share = 1.0 / 3,
    .heavy_share = 1.0 / 2,
    .patience = 64,
    .negative_width = 16,
    .work_cost = 1.0 / 3,
    .round_cost = 32,
    .team_round_cost = 512,
    .audit_after = 1 << 9,
    .audit_vertex_share = 1.0 / 2,
    .audit_arc_share = 0,
};

/// A raster's entries share their neighbours' lines of the cache, so thicker rounds pay. But its many
/// diagonals make a window too wide sooner, so the first is narrow, and no thread follows its own discoveries
/// far.
inline constexpr Tuning kCpuRasterTuning = [] {
  Tuning tuning = kCpuTuning;
  tuning.burst_carry = 4;
  tuning.burst_start = 1.0 / 16;
  tuning.burst_steps = 32;
  return tuning;
}();

/// A graph is flat if no degree passes the first and the mean does not pass the second: a road map or a
/// mesh. It starts in a burst, and gains nothing from sorted arcs. The mean alone earns fixed-width rows.
inline constexpr std::uint32_t kFlatMaxDegree = 128;
inline constexpr double kFlatMeanDegree = 8;

/// A vertex with this many in-neighbours finds a visited one soon in any order, so no more are compared.
inline constexpr std::uint32_t kLikeliestTried = 1024;

/// The first horizon of a burst lies half this many windows ahead.
inline constexpr double kFirstHorizonWindows = 8;

/// With no target or radius a traversal seldom stays small, so it gives flags up at this share of the usual
/// work.
inline constexpr double kUnboundedLocalShare = 0.25;

/// A longer row is a hub's, and is shared among all workers.
inline constexpr std::uint32_t kGpuHubArcs = 128;
inline constexpr std::uint32_t kCpuHubArcs = 1 << 14;

/// In a pass on the CPU a thread takes at most this many items at once, and the team this many between polls.
inline constexpr std::uint64_t kLongestRun = 1 << 11;
inline constexpr std::uint64_t kItemsBetweenPolls = 1 << 21;
/// Items that only stream through memory go in longer runs, so that threads do not fault on the same huge
/// page.
inline constexpr std::uint64_t kLongestStream = 1 << 19;

/// In a graph no larger than so many small rounds, the priorities of buckets stay in one core's cache, and a
/// team would only pass them back and forth.
inline constexpr double kCachedDrainRounds = 512;

/// A GPU shares a hub's row out in chunks of this many arcs: two passes of a warp.
inline constexpr std::uint32_t kChunkArcs = 256;

/// A warp with so many arcs in hand is bound by the rate of atomics, and no longer by their latency.
inline constexpr std::uint32_t kBusyWarpArcs = 64;
/// The loads that each lane keeps in flight, to hide their latency.
inline constexpr unsigned kArcsInFlight = 4;

/// The largest degrees that a thread, a warp and a block expand in a staged push. The grid takes the rest.
inline constexpr std::uint32_t kThreadClassArcs = 8;
inline constexpr std::uint32_t kWarpClassArcs = 1 << 10;
inline constexpr std::uint32_t kBlockClassArcs = 1 << 16;

/// A resident kernel returns to the host loop after this many rounds, which bounds its trace, or after
/// this much work for each of its warps. Either takes less than a tenth of a second, on a small card too, so
/// that the host can poll.
inline constexpr std::uint32_t kRoundsPerLaunch = 2048;
inline constexpr std::uint64_t kWarpArcsPerLaunch = 1 << 16;
inline constexpr std::uint64_t kWarpLabelsPerLaunch = 1 << 23;
/// A sweep reads so many labels in the time that a push takes for an arc.
inline constexpr double kLabelsPerArc = 8;
/// One thread follows at most this many parents in a launch.
inline constexpr std::uint32_t kHopsPerLaunch = 1 << 17;
/// So many targets are watched after every round.
inline constexpr std::uint32_t kFewTargets = 64;
/// A block reads this many targets' labels in a small part of a round. It watches more in fewer rounds.
inline constexpr std::uint32_t kTargetsPerRound = 1024;

/// The priorities in the first window of `Buckets`. Beside its passes, a move of the window costs about as
/// much as so many small rounds.
inline constexpr std::uint32_t kFirstBucketWindow = 16;
inline constexpr double kSmallRoundsPerMove = 16;

/// A GPU drains buckets for at most so many rounds before it returns to the host.
inline constexpr std::uint32_t kDrainRoundsPerLaunch = 512;

/// One core peels a frontier of this many vertices in about the time of a GPU's barrier. Moving the work to
/// the host and back takes a millisecond for so many bytes.
inline constexpr std::uint32_t kThinFrontier = 128;
inline constexpr double kHostBytesPerMs = 8e6;

/// Where labels may never converge, progress is first noted after this many rounds, and then at each
/// doubling.
inline constexpr std::uint32_t kFirstWatch = 16;

/// A watch may pass over the reached arcs on the host, at about this many milliseconds each. None comes
/// before the traversal has itself taken as long.
inline constexpr double kWatchArcCost = 10e-6;

}  // namespace brushfire::detail
