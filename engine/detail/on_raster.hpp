#pragma once

#include <brushfire/engine/detail/raster_rows.hpp>
#include <brushfire/engine/detail/rule.hpp>

#include <cstdint>
#include <type_traits>

// Steps are compiled for a rule, and ask it where their arcs come from. So a rule that brings a raster gets
// steps of its own, and those of stored graphs hold no trace of rasters.
namespace brushfire::detail {

/// A rule that runs over a raster's arcs, and refuses the loops that stand for missing ones.
template <class Rule>
struct OnRaster : Rule {
  using typename Rule::Key;
  using typename Rule::Label;
  using typename Rule::Weight;

  RasterRows raster;

  [[nodiscard]] BRUSHFIRE_HD static Weight weight(const RasterRows& rows, std::uint64_t arc) {
    // Idle lanes ask about loops too, and no operator should see a wall's cost.
    return weight(rows, arc, rows.target(arc) != RasterRows::source(arc) ? rows.weight(arc) : 0);
  }

  /// The same, where the arc's weight is at hand.
  [[nodiscard]] BRUSHFIRE_HD static Weight weight([[maybe_unused]] const RasterRows& rows,
                                                  [[maybe_unused]] std::uint64_t arc,
                                                  [[maybe_unused]] double real) {
    Label label = 1;
    if constexpr (Rule::kKind != RuleKind::kDiscover) label = real;
    if constexpr (Rule::kReadsEdges) {
      return {label, rows.edge(arc), real};
    } else {
      return label;
    }
  }

  [[nodiscard]] BRUSHFIRE_HD bool admits(Vertex from, Vertex to, const Weight& weight) const {
    return from != to && Rule::admits(from, to, weight);
  }
  [[nodiscard]] BRUSHFIRE_HD Key offer(Vertex from, Key key, Vertex to, const Weight& weight) const {
    return from != to ? Rule::offer(from, key, to, weight) : Rule::kUnreached;
  }
  [[nodiscard]] BRUSHFIRE_HD bool visit(Vertex from, Vertex to, const Weight& weight) const {
    return from != to && Rule::visit(from, to, weight);
  }
};

template <class Rule>
inline constexpr bool kOnRaster = false;
template <class Rule>
inline constexpr bool kOnRaster<OnRaster<Rule>> = true;

/// A raster's weights are real, so no steps are compiled for labels that cannot hold them.
template <class Rule>
inline constexpr bool kSuitsRasters = !Rule::kWeighted || std::is_floating_point_v<typename Rule::Label>;

/// The rows that a rule runs over, in either direction: its raster's, or else the stored ones.
template <class Rule>
BRUSHFIRE_HD const auto& rows_for([[maybe_unused]] const Rule& rule, [[maybe_unused]] const Rows& stored) {
  if constexpr (kOnRaster<Rule>) {
    return rule.raster;
  } else {
    return stored;
  }
}

template <class Rule>
using RowsOf = std::conditional_t<kOnRaster<Rule>, RasterRows, Rows>;

}  // namespace brushfire::detail
