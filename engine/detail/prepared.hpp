#pragma once

#include <brushfire/engine/detail/graph_view.hpp>
#include <brushfire/engine/detail/profile.hpp>
#include <brushfire/engine/detail/tuning.hpp>
#include <brushfire/engine/prepared_graph.hpp>

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace brushfire::detail {

/// The indexes that a graph is to get.
struct IndexPlan {
  bool transpose = false;
  bool sort = false;
  bool likeliest = false;
  std::uint32_t fixed_shift = 0;
};

struct Prepared {
  Graph graph;
  PrepareOptions options;
  Profile profile{};
  IndexPlan plan{};

  Backend backend = Backend::kCpu;
  GraphView view{};
  std::vector<std::shared_ptr<const void>> storage{};  ///< Owns what `view` points to.
  std::uint64_t device_bytes = 0;
  int device_number = 0;
  std::string device{};
  std::string backend_reason{};
  double upload_ms = 0;
  double prepare_ms = 0;
};

/// A graph's rows in host memory, with or without their weights.
Rows rows_of(const Graph& graph, bool with_weights);

class Stopwatch {
 public:
  [[nodiscard]] double milliseconds() const {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Writes one slot of the fixed-width rows. `Bits` is an integer as wide as a weight.
template <class Bits>
BRUSHFIRE_HD void fill_fixed_slot(const Rows& rows, std::uint32_t shift, std::uint64_t slot, Vertex* targets,
                                  Bits* weights) {
  const std::uint32_t width = 1U << shift;
  const auto index = static_cast<std::uint32_t>(slot & (width - 1));
  const Row row = rows.row(static_cast<Vertex>(slot >> shift));
  const bool more = index == width - 1 && row.count > width;
  const bool used = index < row.count && !more;
  targets[slot] = more ? kMoreArcs : kNoVertex;
  if (used) targets[slot] = rows.target(row.begin + index);
  if (weights != nullptr) weights[slot] = used ? read_only<Bits>(rows.weights.data, row.begin + index) : 0;
}

/// The vertex of highest out-degree among every `stride`th arc of `row`, as degree above id; 0 if none.
BRUSHFIRE_HD inline std::uint64_t busiest_neighbour(const GraphView& graph, Row row, std::uint32_t stride) {
  // A vertex with this many neighbours finds a visited one soon in any order.
  constexpr std::uint32_t kMostTried = 1024;
  std::uint64_t best = 0;
  for (std::uint32_t i = 0; i < row.count && i < kMostTried; i += stride) {
    const Vertex neighbour = graph.in.target(row.begin + i);
    const std::uint64_t rank = std::uint64_t{graph.out.row(neighbour).count} << 32 | neighbour;
    best = rank > best ? rank : best;
  }
  return best;
}

}  // namespace brushfire::detail
