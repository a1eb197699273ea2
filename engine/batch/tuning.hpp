#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

// The thresholds by which many searches run at once. docs/distance-tables.md has the measurements.
namespace brushfire::detail::batch {

struct Tuning {
  /// Masks cost about as much for one search as for a word of them, and a lone search skips most arcs. They
  /// pay from this many searches on, or from this many for each million arcs if that is fewer.
  std::size_t least_masked = 40;
  double least_masked_per_million = 8;
  /// Masks pull once the frontier holds this share of the arcs. A pull passes over an arc from outside the
  /// frontier for one probe of a bitmap, and needs no atomics.
  double pull_share = 1.0 / 16;
  /// Most graphs of low diameter end within this many levels. Past them, masks are given up unless a visit to
  /// a vertex has served this share of their searches: on a road map it serves one.
  std::uint32_t trial_levels = 24;
  double least_sharing = 1.0 / 32;
  /// Hubs slow the other methods down, so there less sharing will do. A web crawl has about 1/40.
  double least_sharing_with_hubs = 1.0 / 128;

  /// If memory holds fewer searches than this, most of the card would idle.
  std::size_t least_side_by_side = 16;
  /// A block expands the nearest so many of each 32 pending vertices in a round. More repeats work, and fewer
  /// takes more rounds.
  unsigned due_in_32 = 8;
  /// A block's worklist starts with room for this many entries and a share of the vertices, and grows when it
  /// overflows. A search that overflows the largest can fill the card alone.
  std::uint64_t first_worklist = 1 << 14;
  std::uint64_t largest_worklist = 1 << 21;
  /// Blocks return to the host after this many rounds, so that it can poll. It must be even.
  unsigned rounds_per_launch = 4096;

  /// Scratch memory stays within this, and within what the machine can spare.
  std::uint64_t most_bytes = std::uint64_t{16} << 30;
  /// A sink takes a batch in groups for which it holds about this much.
  std::uint64_t group_bytes = 16 << 20;

  /// Levels take as many searches at once as give this many masks: enough to fill a card.
  std::uint64_t level_cells = 1 << 22;
  /// Past `trial_levels`, levels are given up unless a visit serves this many searches, or with hubs the
  /// second number. An idle level counts as many visits.
  double least_level_sharing = 1.5;
  double least_level_sharing_with_hubs = 0.5;
  /// Levels cut rows into pieces of this many arcs.
  std::uint32_t piece_arcs = 256;

  /// On a GPU, a wave whose size the host does not know yet gets at least this many teams.
  std::uint64_t least_wave_teams = 1 << 16;
  /// By default these follow the backend: the waves that are queued before a wait, and the log2 of the
  /// workers that share a row.
  std::optional<std::uint32_t> waves_at_once{};
  std::optional<std::uint32_t> team_shift{};
};

/// Searches that masks reach so little with are local. Clearing a word is this much cheaper than a visit.
inline constexpr double kClearedPerReach = 64;
/// A level's launches and its wait take as long as this many visits to vertices.
inline constexpr std::uint64_t kGpuLevelVisits = 1 << 15;

/// A wait for the GPU costs as much as several small waves.
inline constexpr std::uint32_t kGpuWavesAtOnce = 16;
inline constexpr std::size_t kWavesBetweenPolls = 64;

/// A sink that writes through takes so many groups at once, which gives each of the host's threads huge pages
/// of its own to fault on.
inline constexpr std::uint64_t kGroupsWrittenThrough = 4;
/// A pass over finished searches has about so many workers, each with at least so many items.
inline constexpr std::uint64_t kGpuShares = 1 << 19;
inline constexpr std::uint64_t kSharesPerThread = 16;
inline constexpr std::uint64_t kLeastShare = 4;
/// One worker merges this many totals in a pass.
inline constexpr std::uint32_t kTotalsPerMerge = 32;

/// A block lists one vertex in so many. A search that reaches more may as well be swept whole.
inline constexpr std::uint64_t kListedShare = 8;

/// A worklist's further room, for each vertex. On a road map or a mesh it holds one thin wavefront; elsewhere
/// most vertices wait at once, some of them several times.
inline constexpr double kFlatWorklistShare = 1.0 / 128;
inline constexpr double kWorklistShare = 4;

/// The arcs that one block relaxes in a millisecond, and that a multiprocessor does on a busy card.
inline constexpr double kBlockArcsPerMs = 2e5;
inline constexpr double kMultiprocessorArcsPerMs = 7.5e4;
/// The arcs of one row that a block relaxes in a millisecond: a single warp takes them.
inline constexpr double kRowArcsPerMs = 3e4;
/// Allocating for a batch of blocks.
inline constexpr double kSetUpMs = 1;
/// No search that has the card to itself ends sooner.
inline constexpr double kLeastSearchMs = 0.04;
/// Once a search has swept the graph for at least so many targets, only one in so many tries to stop at them.
inline constexpr std::uint64_t kManyTargets = 16;
inline constexpr std::size_t kRowsPerWatch = 16;

/// A thread makes about this many random accesses between polls: a tenth of a second.
inline constexpr std::uint64_t kWorkBetweenPolls = 1 << 23;
/// With fewer arcs, one search gains little from more threads.
inline constexpr std::uint64_t kOneThreadArcs = 1 << 20;
/// A context's labels, queues and worklists.
inline constexpr std::uint64_t kContextBytesPerVertex = 28;
/// A serial search's keys and order, and its backward pass's nodes, sums and tight arcs.
inline constexpr std::uint64_t kSerialBytesPerVertex = 16;
inline constexpr std::uint64_t kLoadBytesPerVertex = 40;
inline constexpr std::uint64_t kLoadBytesPerArc = 8;
inline constexpr std::uint32_t kSettledBetweenPolls = 1 << 14;
/// One thread's backward pass is worth so many threads that share one.
inline constexpr std::size_t kLoadThreadsWorth = 2;
/// Threads hand a group over once its rows are this large or this many, or if their size is unknown, this
/// old.
inline constexpr std::uint64_t kStagedBytes = 256 << 20;
inline constexpr std::uint64_t kLargestGroup = 1 << 16;
inline constexpr double kGroupMs = 50;

}  // namespace brushfire::detail::batch
