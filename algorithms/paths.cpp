#include <brushfire/algorithms/paths.hpp>
#include <brushfire/frontier/cpu/team.hpp>

#include <cstddef>

namespace brushfire {
namespace {

Distances as_distances(const Array<double>& labels) { return labels; }

template <class Label>
Distances as_distances(const Array<Label>& labels) {
  const Array<std::int64_t> distances(labels.size());
#pragma omp parallel for num_threads(detail::cpu::threads_for(labels.size() / 16))
  for (std::size_t vertex = 0; vertex < labels.size(); ++vertex) {
    const bool reached = labels[vertex] != std::numeric_limits<Label>::max();
    distances[vertex] = reached ? static_cast<std::int64_t>(labels[vertex]) : kUnreached<std::int64_t>;
  }
  return distances;
}

}  // namespace

Distances Paths::distances() const {
  return std::visit([](const auto& labels) { return as_distances(labels); }, traversal_.labels());
}

}  // namespace brushfire
