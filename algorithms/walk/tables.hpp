#pragma once

#include <brushfire/algorithms/walk.hpp>
#include <brushfire/algorithms/walk/mover.hpp>

namespace brushfire::detail::walks {

/// Sets the course's rows and running shares, and whether arcs may be parallel. The first walk to need a
/// table builds it, and the graph keeps it.
void lay_rows(Context& context, Mover& mover, const WalkOptions& options, Course& course);

}  // namespace brushfire::detail::walks
