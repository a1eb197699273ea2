#pragma once

#include <brushfire/frontier/detail/split.hpp>
#include <brushfire/frontier/gpu/rankers.cuh>
#include <brushfire/frontier/gpu/runtime.cuh>
#include <brushfire/frontier/gpu/tile.cuh>

#include <algorithm>
#include <cstdint>

// One pass of a stable split into at most 256 buckets, after Ashkiani, Davidson, Meyer and Owens, "GPU
// Multisplit". A first kernel counts the buckets in long segments, and a second turns the counts into places.
// A third ranks each tile and groups it in shared memory, so that it writes each bucket's part as one run.
// Neighbouring tiles run together, so the L2 cache joins their runs into whole lines.
namespace brushfire::detail::gpu {

template <unsigned Bits, unsigned Threads, unsigned Rows, unsigned BlocksAtOnce = 1>
struct SplitShape {
  static constexpr unsigned kBits = Bits;
  static constexpr unsigned kBuckets = 1U << Bits;
  static constexpr unsigned kThreads = Threads;
  static constexpr unsigned kRows = Rows;  ///< Items for each thread.
  static constexpr unsigned kTile = Threads * Rows;
  static constexpr unsigned kBlocksAtOnce = BlocksAtOnce;  ///< On a multiprocessor; this caps the registers.
  static_assert(kBuckets <= 256 && kBuckets <= Threads && kTile < 1U << kTileCountBits);
};

/// How many items of each bucket come before each tile. Every row has a cell for each bucket.
struct SplitTable {
  /// One block can then scan a bucket's cells with a thread for each.
  static constexpr unsigned kMostSegments = 1024;

  /// The 64-bit words that the table needs for up to `tiles` tiles.
  static std::size_t words(std::uint64_t tiles, unsigned buckets) {
    return (kMostSegments + 1 + tiles / 2 + 1) * buckets;
  }

  SplitTable(std::uint64_t* memory, std::uint64_t tile_count, unsigned buckets)
      : tiles(static_cast<unsigned>(tile_count)),
        tiles_in_segment(ceil_div(tiles, kMostSegments)),
        segments(ceil_div(tiles, tiles_in_segment)),
        totals(memory),
        before_segment(totals + buckets),
        in_segment(reinterpret_cast<unsigned*>(before_segment + std::size_t{segments} * buckets)) {}

  unsigned tiles;
  unsigned tiles_in_segment;
  unsigned segments;
  std::uint64_t* totals;          ///< One row.
  std::uint64_t* before_segment;  ///< A row for each segment.
  unsigned* in_segment;           ///< A row for each tile: what comes before it in its segment.
};

/// Replaces each segment's counts by the sum of those before, and sets the totals.
void scan_segments(const SplitTable& table, unsigned buckets, cudaStream_t stream);

/// Called by the whole block: the sum of `value` over the earlier threads, for the first `Threads`.
template <unsigned Threads>
__device__ std::uint64_t sum_before(std::uint64_t value, std::uint64_t* sums) {
  const std::uint64_t own_warp = warp_inclusive_sum(value);
  std::uint64_t before = own_warp - value;
  if constexpr (Threads > kLanes) {
    if (lane() == kLanes - 1) sums[warp_in_block()] = own_warp;
    __syncthreads();  // the warps' sums are in
    for (unsigned warp = 0; warp < warp_in_block(); ++warp) before += sums[warp];
  }
  return before;
}

/// A block for each segment.
template <class Tiles, class Key, class BucketOf>
__global__ void __launch_bounds__(Tiles::kThreads, Tiles::kBlocksAtOnce)
    count_buckets(const Key* keys, std::uint64_t count, BucketOf bucket_of, Digit digit, SplitTable table,
                  BadBucket* bad) {
  // Lanes count in several copies, so that they seldom meet at one counter. A last bucket takes the padding.
  constexpr unsigned kCopies = Tiles::kBuckets <= kLanes ? 8 : 1;
  constexpr unsigned kCounters = (Tiles::kBuckets + 1) * kCopies;
  __shared__ unsigned counters[kCounters];
  for (unsigned i = threadIdx.x; i < kCounters; i += Tiles::kThreads) counters[i] = 0;
  const unsigned own_bucket = threadIdx.x;
  const auto counted = [&] {
    unsigned total = 0;
#pragma unroll
    for (unsigned copy = 0; copy < kCopies; ++copy) total += counters[own_bucket * kCopies + copy];
    return total;
  };

  // From the back, so that the L2 cache is left holding what the scatter reads first.
  const unsigned segment = gridDim.x - 1 - blockIdx.x;
  const unsigned end = min((segment + 1) * table.tiles_in_segment, table.tiles);
  std::uint64_t highest = 0;
  for (std::uint64_t tile = segment * table.tiles_in_segment; tile < end; ++tile) {
    const unsigned size = tile_size<Tiles::kTile>(tile, count);
    Slot<Key> own[Tiles::kRows];
    load_rows(keys + tile * Tiles::kTile, size, own);
    __syncthreads();  // the earlier tiles are counted
    if (own_bucket < digit.values) table.in_segment[tile * digit.values + own_bucket] = counted();
    __syncthreads();  // their counts have been read
    unsigned digits[Tiles::kRows];
#pragma unroll
    for (unsigned row = 0; row < Tiles::kRows; ++row) {
      const auto bucket = static_cast<std::uint64_t>(bucket_of(own[row].item));
      highest = std::max(highest, bucket);
      digits[row] = digit.of(bucket);
    }
    pad_rows(digits, size, Tiles::kBuckets);
#pragma unroll
    for (const unsigned own_digit : digits) atomicAdd(&counters[own_digit * kCopies + lane() % kCopies], 1U);
  }
  if (highest > digit.last_bucket && bad != nullptr) *bad = {highest, std::uint64_t{digit.last_bucket} + 1};
  __syncthreads();  // all tiles are counted
  if (own_bucket < digit.values) table.before_segment[segment * digit.values + own_bucket] = counted();
}

/// A block's scatter of its tile. Thread b keeps the books of bucket b. It lives in shared memory.
template <class Tiles, class Key, class Value>
class TileScatter {
  static constexpr unsigned kRows = Tiles::kRows;
  static constexpr unsigned kWarps = Tiles::kThreads / kLanes;
  static constexpr unsigned kLowHalf = (1U << kTileCountBits) - 1;

 public:
  /// The first block also writes the buckets' bounds to `offsets`, unless that is null.
  template <class DigitOf>
  __device__ void run(const SplitColumns<Key, Value>& columns, DigitOf digit_of, const SplitTable& table,
                      unsigned buckets, std::uint64_t* offsets) {
    const std::uint64_t first = std::uint64_t{blockIdx.x} * Tiles::kTile;
    const unsigned size = tile_size<Tiles::kTile>(blockIdx.x, columns.count);
    Slot<Key> keys[kRows];
    load_rows(columns.keys_in + first, size, keys);
    const Books books = read_books(table, buckets);
    // The low half holds the bucket, and the high half its rank, and then its place in the grouped tile.
    unsigned places[kRows];
#pragma unroll
    for (unsigned row = 0; row < kRows; ++row) places[row] = digit_of(keys[row].item);
    pad_rows(places, size, Tiles::kBuckets - 1);  // so that padding ranks behind every item
    TileCount* own_counts = counts_[warp_in_block()];
    Ranker<Tiles::kBits> ranker(own_counts);
#pragma unroll
    for (unsigned& place : places) place += ranker.rank(place) << kTileCountBits;
    ranker.publish();
    __syncthreads();  // all counts are in
    const std::uint64_t start = assign_runs(books);
    if (offsets != nullptr && blockIdx.x == 0 && threadIdx.x < buckets) {
      offsets[threadIdx.x] = start;
      if (threadIdx.x == 0) offsets[buckets] = columns.count;
    }
    __syncthreads();  // each warp knows where its part of each run starts
#pragma unroll
    for (unsigned& place : places) place += own_counts[place & kLowHalf] << kTileCountBits;
#pragma unroll
    for (unsigned& place : places) {
      if constexpr (Tiles::kBits > 1) buckets_[place >> kTileCountBits] = static_cast<std::uint8_t>(place);
      place >>= kTileCountBits;
    }
    regroup(keys, places, keys_);
    [[maybe_unused]] Slot<Value> values[kRows];
    if constexpr (kHasValues<Value>) load_rows(columns.values_in + first, size, values);
    write_runs(keys_, size, columns.keys_out);
    if constexpr (kHasValues<Value>) {
      __syncthreads();  // the keys have left
      regroup(values, places, values_);
      write_runs(values_, size, columns.values_out);
    }
  }

 private:
  /// Of the caller's bucket.
  struct Books {
    std::uint64_t total;
    std::uint64_t before_tile;
  };

  __device__ static Books read_books(const SplitTable& table, unsigned buckets) {
    const unsigned bucket = threadIdx.x;
    if (bucket >= buckets) return {0, 0};
    return {table.totals[bucket],
            table.before_segment[blockIdx.x / table.tiles_in_segment * buckets + bucket] +
                table.in_segment[std::size_t{blockIdx.x} * buckets + bucket]};
  }

  /// Turns the counts into places in the grouped tile. Returns where the caller's bucket starts in the
  /// output.
  __device__ std::uint64_t assign_runs(const Books& books) {
    const unsigned bucket = threadIdx.x;
    if (Tiles::kBuckets <= kLanes && warp_in_block() != 0) return 0;
    unsigned length = 0;
    if (bucket < Tiles::kBuckets) {
#pragma unroll
      for (unsigned warp = 0; warp < kWarps; ++warp) length += counts_[warp][bucket];
    }
    // One scan places the buckets both in the output and in the tile.
    const std::uint64_t both = sum_before<Tiles::kBuckets>(books.total << kTileCountBits | length, sums_);
    if (bucket >= Tiles::kBuckets) return 0;
    const std::uint64_t start = both >> kTileCountBits;
    unsigned place = both & kLowHalf;
    shifts_[bucket] = start + books.before_tile - place;
    if (bucket == 1) second_run_ = place;
#pragma unroll
    for (unsigned warp = 0; warp < kWarps; ++warp) {
      const unsigned part = counts_[warp][bucket];
      counts_[warp][bucket] = static_cast<TileCount>(place);
      place += part;
    }
    return start;
  }

  template <class T>
  __device__ static void regroup(const Slot<T> (&items)[kRows], const unsigned (&places)[kRows],
                                 Storage<T, Tiles::kTile>& tile) {
#pragma unroll
    for (unsigned row = 0; row < kRows; ++row) tile[places[row]] = items[row].item;
    __syncthreads();  // the tile is grouped
  }

  template <class T>
  __device__ void write_runs(Storage<T, Tiles::kTile>& tile, unsigned size, T* out) const {
    const auto write = [&](unsigned place) {
      out[shifts_[Tiles::kBits > 1 ? buckets_[place] : place >= second_run_] + place] = tile[place];
    };
    if (size == Tiles::kTile) {
#pragma unroll
      for (unsigned row = 0; row < kRows; ++row) write(row * Tiles::kThreads + threadIdx.x);
    } else {
#pragma unroll 1
      for (unsigned place = threadIdx.x; place < size; place += Tiles::kThreads) write(place);
    }
  }

  union {
    Storage<Key, Tiles::kTile> keys_;
    Storage<Value, Tiles::kTile> values_;
  };
  std::uint64_t shifts_[Tiles::kBuckets];  ///< From a place in the tile to one in the output.
  std::uint64_t sums_[kWarps];
  TileCount counts_[kWarps][Tiles::kBuckets];
  unsigned second_run_;  ///< Where it starts, which is all that two buckets need of `buckets_`.
  std::uint8_t buckets_[Tiles::kBits > 1 ? Tiles::kTile : 1];
};

template <class Tiles, class Key, class Value, class BucketOf>
__global__ void __launch_bounds__(Tiles::kThreads, Tiles::kBlocksAtOnce)
    scatter_buckets(SplitColumns<Key, Value> columns, BucketOf bucket_of, Digit digit, SplitTable table,
                    std::uint64_t* offsets) {
  __shared__ TileScatter<Tiles, Key, Value> scatter;
  const auto digit_of = [&](const Key& key) { return digit.of(static_cast<std::uint64_t>(bucket_of(key))); };
  scatter.run(columns, digit_of, table, digit.values, offsets);
}

/// Stably groups the columns by a digit of `bucket_of(key)`. `scratch` has room for a `SplitTable`; `offsets`
/// and `bad` may be null.
template <class Tiles, class Key, class Value, class BucketOf>
void split_pass(const SplitColumns<Key, Value>& columns, const BucketOf& bucket_of, const Digit& digit,
                std::uint64_t* scratch, std::uint64_t* offsets, BadBucket* bad, cudaStream_t stream) {
  if (columns.count == 0) {
    if (offsets != nullptr)
      check(cudaMemsetAsync(offsets, 0, (digit.values + 1) * sizeof(*offsets), stream), "clearing memory");
    return;
  }
  const SplitTable table(scratch, ceil_div(columns.count, Tiles::kTile), digit.values);
  launch(count_buckets<Tiles, Key, BucketOf>, {table.segments, Tiles::kThreads}, stream, columns.keys_in,
         columns.count, bucket_of, digit, table, bad);
  scan_segments(table, digit.values, stream);
  launch(scatter_buckets<Tiles, Key, Value, BucketOf>, {table.tiles, Tiles::kThreads}, stream, columns,
         bucket_of, digit, table, offsets);
}

}  // namespace brushfire::detail::gpu
