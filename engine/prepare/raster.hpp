#pragma once

#include <brushfire/engine/detail/on_raster.hpp>
#include <brushfire/engine/prepare/prepared.hpp>
#include <brushfire/engine/raster.hpp>

#include <cstdint>
#include <span>

namespace brushfire::detail {

/// What a prepared raster has in place of stored arcs.
class PreparedRaster {
 public:
  /// `given` has been checked. Its costs are uploaded, unless the backend can read them.
  PreparedRaster(Raster given, Executor& executor);

  /// In the backend's memory.
  [[nodiscard]] const RasterRows& rows() const { return rows_; }
  /// The same in host memory, to which the first call may have to copy the costs.
  [[nodiscard]] RasterRows host_rows(const Executor& executor) const;
  /// The first call counts them.
  [[nodiscard]] std::uint64_t arcs(const Prepared& graph) const;
  /// Throws InputError if one of `sources`, which lie in the backend's memory, is a wall.
  void refuse_walls(Executor& executor, std::span<const Vertex> sources) const;

 private:
  using Costs = decltype(Raster::costs);

  Raster given_;
  Costs costs_;
  Array<const RasterStep> host_steps_, steps_;
  RasterRows rows_;
  mutable Lazy<Costs> host_costs_;
  mutable Lazy<std::uint64_t> arcs_;
};

/// Calls `use` with the rule as it runs on this graph. One that suits no raster has been refused before.
template <class Rule, class Use>
auto with_arcs_of(const Prepared& graph, const Rule& rule, Use use) {
  if constexpr (kSuitsRasters<Rule>) {
    if (graph.raster) return use(OnRaster<Rule>{rule, graph.raster->rows()});
  }
  return use(rule);
}

}  // namespace brushfire::detail
