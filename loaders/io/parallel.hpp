#pragma once

#include <cstddef>
#include <functional>

namespace brushfire::detail {

/// Enough items to be worth a task, and few enough for a task's scratch to stay in cache.
inline constexpr std::size_t kRangeItems = std::size_t{1} << 17;

constexpr std::size_t divide_up(std::size_t count, std::size_t size) { return (count + size - 1) / size; }

/// Runs task(0) to task(count - 1) on the OpenMP threads; a single task starts none. If tasks throw, the
/// earliest one's exception is rethrown.
void run_tasks(std::size_t count, const std::function<void(std::size_t)>& task);

/// Runs task(begin, end) for each range of `kRangeItems` below `items`.
void for_each_range(std::size_t items, const std::function<void(std::size_t, std::size_t)>& task);

}  // namespace brushfire::detail
