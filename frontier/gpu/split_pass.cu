#include <brushfire/frontier/gpu/split_pass.cuh>

namespace brushfire::detail::gpu {
namespace {

constexpr unsigned kScanThreads = 1024;

/// A block for each bucket.
__global__ void __launch_bounds__(kScanThreads) scan_rows(Segments segments) {
  __shared__ std::uint64_t sums[kScanThreads / kLanes];
  std::uint64_t* row = segments.row(blockIdx.x);
  const unsigned share = ceil_div(segments.count, blockDim.x);
  const unsigned begin = threadIdx.x * share;
  const unsigned end = min(begin + share, segments.count);
  std::uint64_t own = 0;
  for (unsigned i = begin; i < end; ++i) own += row[i];
  std::uint64_t place = sum_before<kScanThreads>(own, sums);
  if (threadIdx.x == blockDim.x - 1) row[segments.count] = place + own;
  for (unsigned i = begin; i < end; ++i) {
    const std::uint64_t count = row[i];
    row[i] = place;
    place += count;
  }
}

}  // namespace

void scan_segments(const Segments& segments, unsigned buckets, cudaStream_t stream) {
  launch(scan_rows, {buckets, std::min(words_for(segments.count) * kLanes, kScanThreads)}, stream, segments);
}

}  // namespace brushfire::detail::gpu
