// Stands in for METIS in a build without it.
#include <brushfire/engine/hierarchy/partitioner.hpp>
#include <brushfire/frontier/error.hpp>

namespace brushfire::detail::hierarchy {

void require_partitioner() {
  throw ResourceError(
      "this build makes no route index, since it lacks METIS: install libmetis-dev, and build again");
}

std::vector<Side> find_separator(const Skeleton& /*graph*/, int /*imbalance*/, int /*seed*/) {
  require_partitioner();
  return {};
}

}  // namespace brushfire::detail::hierarchy
