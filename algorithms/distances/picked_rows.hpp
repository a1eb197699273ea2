#pragma once

#include <brushfire/algorithms/distances.hpp>

#include <cstddef>

namespace brushfire::detail {

/// Takes the rows of a table, and hands `take` the `most` nearest entries of each, or if that is 0 all that
/// are reached. `take` must outlive it.
RowCallback pick_sparse_rows(bool real, TableTargets targets, std::size_t most,
                             const SparseRowCallback& take);

/// Throws InputError if it is 0.
void check_nearest_count(std::size_t count);

}  // namespace brushfire::detail
