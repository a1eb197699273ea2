#pragma once

#include <brushfire/frontier/cpu/team.hpp>

#include <array>
#include <cstddef>
#include <numeric>

namespace brushfire::detail::cpu {

/// Calls `emit(index, place)` for each index below `count` that `keeps`, with places in the order of the
/// indices, as far as there is room. Returns how many are kept. `keeps` is asked twice.
template <class Keeps, class Emit>
std::size_t compact_stably(std::size_t count, std::size_t capacity, Keeps keeps, Emit emit) {
  std::array<std::size_t, kMaxThreads> kept_by{};
#pragma omp parallel num_threads(threads_for(count)) firstprivate(keeps, emit)
  {
    const auto thread = static_cast<std::size_t>(omp_get_thread_num());
    const Share share = share_of(count);
    std::size_t kept = 0;
    for (std::size_t i = share.begin; i < share.end; ++i) kept += keeps(i) ? 1 : 0;
    kept_by[thread] = kept;
#pragma omp barrier
    std::size_t place = std::accumulate(kept_by.begin(), kept_by.begin() + thread, std::size_t{0});
    const std::size_t end = std::min(place + kept, capacity);
    // Listing a batch first takes the branch on `keeps`, which is often unpredictable, out of the loop.
    std::array<std::size_t, 256> batch;
    for (std::size_t i = share.begin; i < share.end && place < end;) {
      std::size_t listed = 0;
      for (const std::size_t stop = std::min(i + batch.size(), share.end); i < stop; ++i) {
        batch[listed] = i;
        listed += keeps(i) ? 1 : 0;
      }
      for (std::size_t j = 0; j < listed && place < end; ++j) emit(batch[j], place++);
    }
  }
  return std::accumulate(kept_by.begin(), kept_by.end(), std::size_t{0});
}

}  // namespace brushfire::detail::cpu
