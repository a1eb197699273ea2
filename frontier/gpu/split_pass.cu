#include <brushfire/frontier/gpu/split_pass.cuh>

namespace brushfire::detail::gpu {
namespace {

/// A block for each bucket, and a thread for each segment.
__global__ void __launch_bounds__(SplitTable::kMostSegments) scan_buckets(SplitTable table) {
  __shared__ std::uint64_t sums[SplitTable::kMostSegments / kLanes];
  const unsigned segment = threadIdx.x;
  const unsigned cell = segment * gridDim.x + blockIdx.x;
  const std::uint64_t own = segment < table.segments ? table.before_segment[cell] : 0;
  const std::uint64_t before = sum_before<SplitTable::kMostSegments>(own, sums);
  if (segment < table.segments) table.before_segment[cell] = before;
  if (segment == table.segments - 1) table.totals[blockIdx.x] = before + own;
}

}  // namespace

void scan_segments(const SplitTable& table, unsigned buckets, cudaStream_t stream) {
  launch(scan_buckets, {buckets, ceil_div(table.segments, kLanes) * kLanes}, stream, table);
}

}  // namespace brushfire::detail::gpu
