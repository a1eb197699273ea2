#pragma once

#include <brushfire/engine/batch/job.hpp>
#include <brushfire/engine/hierarchy/entries.hpp>
#include <brushfire/engine/hierarchy/metric.hpp>

#include <cstdint>
#include <span>

// Many queries of a hierarchy, on either backend. An integer distance past 63 bits throws InputError.
namespace brushfire::detail::hierarchy {

/// A hierarchy under one metric, for one call.
struct Customized {
  Executor& executor;
  const Hierarchy& on_host;
  const Hierarchy& placed;  ///< In the backend's memory, as the metric is.
  const Metric& metric;
  /// The labels of the sources that are swept together, unless the fewest that are worth a sweep take more.
  std::uint64_t most_bytes = std::uint64_t{2} << 30;
};

/// A search from each of `searches.sources`, or if `reversed` to each, for targets that all share. The sink
/// gets them as from `batch::run`. The lists must hold vertices, and neither may be empty.
void sweep(const Customized& index, bool reversed, const Searches& searches, batch::AnySink& sink);
/// The same, straight into the rows of a table.
void sweep(const Customized& index, const Searches& searches, const Entries& table);

/// The distance of each pair: `ends` has its source and then its target. They and the entries lie in host
/// memory. Of `searches` only the limit and the callbacks count.
void answer_pairs(const Customized& index, std::span<const Vertex> ends, const Searches& searches,
                  const Entries& distances);

[[noreturn]] void refuse_too_far();

}  // namespace brushfire::detail::hierarchy
