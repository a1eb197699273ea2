#pragma once

#include <brushfire/frontier/detail/split.hpp>
#include <brushfire/frontier/gpu/atomics.cuh>
#include <brushfire/frontier/gpu/rankers.cuh>
#include <brushfire/frontier/gpu/runtime.cuh>
#include <brushfire/frontier/gpu/tile.cuh>

#include <algorithm>
#include <cstdint>

// One pass of a stable split into at most 256 buckets, after Ashkiani, Davidson, Meyer and Owens, "GPU
// Multisplit". Each block owns a contiguous segment. A first kernel counts each segment's buckets, a second
// turns the counts into places, and a third ranks the items a tile at a time, groups them in shared memory,
// and so writes each bucket's part of the tile as one run.
namespace brushfire::detail::gpu {

template <unsigned Bits, unsigned Threads, unsigned Rows, unsigned BlocksAtOnce = 1, bool Prefetch = false>
struct SplitShape {
  static constexpr unsigned kBits = Bits;
  static constexpr unsigned kBuckets = 1U << Bits;
  static constexpr unsigned kThreads = Threads;
  static constexpr unsigned kRows = Rows;  ///< Items for each thread.
  static constexpr unsigned kTile = Threads * Rows;
  static constexpr unsigned kBlocksAtOnce = BlocksAtOnce;  ///< On a multiprocessor; this caps the registers.
  static constexpr bool kPrefetch = Prefetch;
  static_assert(kBuckets <= 256 && kBuckets <= Threads && kTile < 1U << 16);
};

/// How the items are shared out, and the table of where each share goes.
struct Segments {
  unsigned count;
  std::uint64_t length;
  /// A row for each bucket: a cell for each segment, and then the row's total.
  std::uint64_t* table = nullptr;

  static Segments of(std::uint64_t items, unsigned tile, unsigned most) {
    const std::uint64_t tiles = std::max<std::uint64_t>(ceil_div(items, tile), 1);
    const std::uint64_t tiles_in_each = ceil_div(tiles, most);
    return {static_cast<unsigned>(ceil_div(tiles, tiles_in_each)), tiles_in_each * tile};
  }

  [[nodiscard]] std::size_t cells(unsigned buckets) const { return std::size_t{buckets} * (count + 1); }
  [[nodiscard]] __device__ std::uint64_t* row(unsigned bucket) const { return table + bucket * (count + 1); }
  [[nodiscard]] __device__ std::uint64_t end(unsigned segment, std::uint64_t items) const {
    return std::min(items, (segment + 1) * length);
  }
};

/// Replaces the counts in each row by the sum of those before, and sets its total.
void scan_segments(const Segments& segments, unsigned buckets, cudaStream_t stream);

/// Called by the whole block: the sum of `value` over the earlier threads, for the first `Threads`. A barrier
/// must come between two calls with the same `sums`.
template <unsigned Threads, class T>
__device__ T sum_before(T value, T* sums) {
  const T own_warp = warp_inclusive_sum(value);
  if constexpr (Threads <= kLanes) {
    return own_warp - value;
  } else {
    if (lane() == kLanes - 1) sums[warp_in_block()] = own_warp;
    __syncthreads();  // the warps' sums are in
    return warp_sum(lane() < warp_in_block() ? sums[lane()] : 0) + own_warp - value;
  }
}

inline constexpr unsigned kCountThreads = 256;

template <unsigned Rows, class Key, class BucketOf>
__global__ void __launch_bounds__(kCountThreads)
    count_buckets(const Key* keys, std::uint64_t count, BucketOf bucket_of, Digit digit, Segments segments,
                  BadBucket* bad) {
  constexpr unsigned kCounters = 1024;
  constexpr unsigned kTile = kCountThreads * Rows;
  __shared__ unsigned counters[kCounters + kLanes];  // the last ones count padding
  // Lanes count in copies of their own as far as there is room, so that they seldom meet in a bank.
  const unsigned copies = digit.values <= kLanes ? kLanes : kCounters / 256;
  for (unsigned i = threadIdx.x; i < kCounters + kLanes; i += kCountThreads) counters[i] = 0;
  __syncthreads();  // the counters are zero

  // From the back, so that the L2 cache is left holding what the scatter reads first.
  const unsigned segment = gridDim.x - 1 - blockIdx.x;
  const std::uint64_t end = segments.end(segment, count);
  unsigned* own_counters = counters + lane() % copies;
  std::uint64_t highest = 0;
  for (std::uint64_t first = segment * segments.length; first < end; first += kTile) {
    const auto size = static_cast<unsigned>(std::min<std::uint64_t>(end - first, +kTile));
    Slot<Key> own[Rows];
    load_rows(keys + first, size, own);
    unsigned digits[Rows];
#pragma unroll
    for (unsigned row = 0; row < Rows; ++row) {
      const auto bucket = static_cast<std::uint64_t>(bucket_of(own[row].item));
      highest = std::max(highest, bucket);
      digits[row] = digit.of(bucket);
    }
    pad_rows(digits, size, digit.values);
#pragma unroll
    for (const unsigned own_digit : digits) atomicAdd(own_counters + own_digit * copies, 1U);
  }
  if (highest > digit.last_bucket && bad != nullptr) *bad = {highest, std::uint64_t{digit.last_bucket} + 1};
  __syncthreads();  // all items are counted
  if (const unsigned bucket = threadIdx.x; bucket < digit.values) {
    unsigned total = 0;
    for (unsigned copy = 0; copy < copies; ++copy)
      total += counters[bucket * copies + (copy + bucket) % copies];
    segments.row(bucket)[segment] = total;
  }
}

/// A block's scatter of one tile after another. Thread b keeps the cursor of bucket b. It lives in shared
/// memory.
template <class Tiles, class Key, class Value>
class TileScatter {
  static constexpr unsigned kRows = Tiles::kRows;
  static constexpr unsigned kWarps = Tiles::kThreads / kLanes;

 public:
  /// Returns the caller's cursor, and writes the buckets' bounds if asked.
  __device__ std::uint64_t start(const Segments& segments, unsigned buckets, std::uint64_t* offsets) {
    const unsigned bucket = threadIdx.x;
    const std::uint64_t total = bucket < buckets ? segments.row(bucket)[segments.count] : 0;
    const std::uint64_t in_bucket = bucket < buckets ? segments.row(bucket)[blockIdx.x] : 0;
    const std::uint64_t first = sum_before<Tiles::kBuckets>(total, shifts_);
    if (offsets != nullptr && blockIdx.x == 0 && bucket < buckets) {
      offsets[bucket] = first;
      if (bucket == buckets - 1) offsets[buckets] = first + total;
    }
    return first + in_bucket;
  }

  template <class DigitOf>
  __device__ void run(const SplitColumns<Key, Value>& columns, std::uint64_t first, unsigned size,
                      DigitOf digit_of, std::uint64_t& cursor) {
    Slot<Key> keys[kRows];
    load_rows(columns.keys_in + first, size, keys);
    unsigned places[kRows];  // a bucket; then also a rank, in the high half; then a place in the tile
#pragma unroll
    for (unsigned row = 0; row < kRows; ++row) places[row] = digit_of(keys[row].item);
    pad_rows(places, size, Tiles::kBuckets - 1);  // so that padding ranks behind every item
    TileCount* own_counts = counts_[warp_in_block()];
    Ranker<Tiles::kBits> ranker(own_counts);
#pragma unroll
    for (unsigned& place : places) place += ranker.rank(place) << 16;
    ranker.publish();
    __syncthreads();  // all counts are in, and the last tile has left
    assign_runs(cursor);
    __syncthreads();  // each warp knows where its part of each run starts
#pragma unroll
    for (unsigned& place : places) place += own_counts[place & 0xffff] << 16;
#pragma unroll
    for (unsigned& place : places) {
      if constexpr (Tiles::kBits > 1) buckets_[place >> 16] = static_cast<std::uint8_t>(place);
      place >>= 16;
    }
    regroup(keys, places, keys_);
    if constexpr (kHasValues<Value>) {
      Slot<Value> values[kRows];
      load_rows(columns.values_in + first, size, values);
      write_runs(keys_, size, columns.keys_out);
      __syncthreads();  // the keys have left
      regroup(values, places, values_);
      write_runs(values_, size, columns.values_out);
    } else {
      write_runs(keys_, size, columns.keys_out);
    }
  }

 private:
  /// Turns the counts into places in the grouped tile, and takes each run's room from its cursor.
  __device__ void assign_runs(std::uint64_t& cursor) {
    const unsigned bucket = threadIdx.x;
    unsigned length = 0;
    if (bucket < Tiles::kBuckets) {
#pragma unroll
      for (unsigned warp = 0; warp < kWarps; ++warp) length += counts_[warp][bucket];
    }
    unsigned place = sum_before<Tiles::kBuckets>(length, sums_);
    if (bucket >= Tiles::kBuckets) return;
    shifts_[bucket] = cursor - place;
    cursor += length;
    if (bucket == 1) second_run_ = place;
#pragma unroll
    for (unsigned warp = 0; warp < kWarps; ++warp) {
      const unsigned part = counts_[warp][bucket];
      counts_[warp][bucket] = static_cast<TileCount>(place);
      place += part;
    }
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
  std::uint64_t
      shifts_[std::max(Tiles::kBuckets, kWarps)];  ///< From a place in the tile to one in the output.
  TileCount counts_[kWarps][Tiles::kBuckets];
  unsigned sums_[kWarps];
  unsigned second_run_;  ///< Where it starts, which is all that two buckets need of `buckets_`.
  std::uint8_t buckets_[Tiles::kBits > 1 ? Tiles::kTile : 1];
};

template <class Tiles, class Key, class Value, class BucketOf>
__global__ void __launch_bounds__(Tiles::kThreads, Tiles::kBlocksAtOnce)
    scatter_buckets(SplitColumns<Key, Value> columns, BucketOf bucket_of, Digit digit, Segments segments,
                    std::uint64_t* offsets) {
  __shared__ TileScatter<Tiles, Key, Value> scatter;
  const auto digit_of = [&](const Key& key) { return digit.of(static_cast<std::uint64_t>(bucket_of(key))); };
  const std::uint64_t end = segments.end(blockIdx.x, columns.count);
  const auto prefetch_tile = [&](std::uint64_t first) {
    if constexpr (Tiles::kPrefetch) {
      const std::uint64_t index = first + threadIdx.x * 128 / sizeof(Key);
      if (index < std::min(end, first + Tiles::kTile)) prefetch(columns.keys_in + index);
    }
  };
  prefetch_tile(blockIdx.x * segments.length);
  std::uint64_t cursor = scatter.start(segments, digit.values, offsets);
  for (std::uint64_t first = blockIdx.x * segments.length; first < end; first += Tiles::kTile) {
    prefetch_tile(first + Tiles::kTile);
    const auto size = static_cast<unsigned>(std::min<std::uint64_t>(end - first, +Tiles::kTile));
    scatter.run(columns, first, size, digit_of, cursor);
  }
}

/// Stably groups the columns by a digit of `bucket_of(key)`. `offsets` and `bad` may be null.
template <class Tiles, unsigned CountRows, class Key, class Value, class BucketOf>
void split_pass(const SplitColumns<Key, Value>& columns, const BucketOf& bucket_of, const Digit& digit,
                const Segments& segments, std::uint64_t* offsets, BadBucket* bad, cudaStream_t stream) {
  launch(count_buckets<CountRows, Key, BucketOf>, {segments.count, kCountThreads}, stream, columns.keys_in,
         columns.count, bucket_of, digit, segments, bad);
  scan_segments(segments, digit.values, stream);
  launch(scatter_buckets<Tiles, Key, Value, BucketOf>, {segments.count, Tiles::kThreads}, stream, columns,
         bucket_of, digit, segments, offsets);
}

}  // namespace brushfire::detail::gpu
