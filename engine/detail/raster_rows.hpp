#pragma once

#include <brushfire/engine/detail/graph_view.hpp>

#include <cmath>
#include <cstdint>
#include <limits>

// A raster's arcs, computed from its costs and read as `Rows` are. Each row has a slot for every neighbour. A
// slot that leads off the raster or into a wall is a loop, along which `OnRaster` offers nothing.
//
// An arc's number says all that is needed to follow it: its cell in the high half, then a bit for each side
// on which that cell has a neighbour, and then the slot. So a row takes two divisions, and its arcs none.
namespace brushfire::detail {

/// Divides 32-bit numbers by a multiplication. For the divisor 1 it gives 0.
struct Divisor {
  std::uint32_t value = 1;
  std::uint64_t inverse = ~std::uint64_t{0} / value + 1;

  [[nodiscard]] BRUSHFIRE_HD std::uint32_t into(std::uint32_t number) const {
    return static_cast<std::uint32_t>(((inverse >> 32) * number + ((inverse & 0xFFFF'FFFF) * number >> 32)) >>
                                      32);
  }
};

/// The move from a cell to one of its neighbours. The default leads nowhere.
struct alignas(16) RasterStep {
  Vertex offset = 0;                        ///< It wraps round, to move backwards.
  std::uint32_t sides = ~std::uint32_t{0};  ///< Those on which the cell must have a neighbour.
  double half_length = 0;

  /// Where the step leads from the cell of an arc: back to it, if that has no such neighbour.
  [[nodiscard]] BRUSHFIRE_HD Vertex neighbour(std::uint64_t arc) const {
    return static_cast<Vertex>(arc >> 32) + ((sides & ~static_cast<std::uint32_t>(arc)) == 0 ? offset : 0);
  }

  /// The product is rounded, even where a compiler would fuse it with a later sum. So every step and backend
  /// finds the same bits.
  [[nodiscard]] BRUSHFIRE_HD double weight(double from_cost, double to_cost) const {
#if defined(__CUDA_ARCH__) || defined(__FP_FAST_FMA)
    return std::fma(from_cost + to_cost, half_length, 0.0);
#else
    return (from_cost + to_cost) * half_length;
#endif
  }
};

struct RasterRows {
  static constexpr unsigned kSlotBits = 5;
  static constexpr unsigned kSlots = 1U << kSlotBits;

  const void* costs = nullptr;
  /// `kSlots` of them. Those that count are in C order, so the first and the last are opposites.
  const RasterStep* steps = nullptr;
  // Axes of one cell are moved to the front, where no number is divided by their extent.
  std::uint32_t planes = 1;
  Divisor lines{};
  Divisor columns{};
  std::uint32_t neighbours = 0;
  std::uint32_t shift = 0;        ///< The log2 of the neighbours, rounded up.
  std::uint32_t inner_sides = 0;  ///< Those of a cell that has all its neighbours.
  double least_half_length = 0;
  bool wide = false;  ///< The costs are doubles.

  /// The bit for the lower or the higher side of an axis, counted from the planes.
  BRUSHFIRE_HD static constexpr std::uint32_t side(unsigned axis, bool higher) {
    return kSlots << (2 * axis + (higher ? 1 : 0));
  }
  BRUSHFIRE_HD static bool is_open(double cost) {
    return (cost >= 0) & (cost < std::numeric_limits<double>::infinity());
  }
  BRUSHFIRE_HD static Vertex source(std::uint64_t arc) { return static_cast<Vertex>(arc >> 32); }

  /// Plain loads, unlike those of `read_only`, are made once however many of the calls below want them.
  [[nodiscard]] BRUSHFIRE_HD double cost(Vertex cell) const {
    return wide ? static_cast<const double*>(costs)[cell] : static_cast<const float*>(costs)[cell];
  }

  /// The cell must be no wall.
  [[nodiscard, gnu::always_inline]] BRUSHFIRE_HD Row row(Vertex cell) const {
    const std::uint32_t line = columns.into(cell);
    const std::uint32_t plane = lines.into(line);
    const std::uint32_t sides = sides_at(0, plane, planes) |
                                sides_at(1, line - plane * lines.value, lines.value) |
                                sides_at(2, cell - line * columns.value, columns.value);
    return {std::uint64_t{cell} << 32 | sides, neighbours};
  }

  [[nodiscard]] BRUSHFIRE_HD RasterStep step(std::uint64_t arc) const { return steps[arc % kSlots]; }

  /// The target, even if it is a wall.
  [[nodiscard]] BRUSHFIRE_HD Vertex neighbour(std::uint64_t arc) const { return step(arc).neighbour(arc); }

  [[nodiscard]] BRUSHFIRE_HD Vertex target(std::uint64_t arc) const {
    const Vertex cell = neighbour(arc);
    return is_open(cost(cell)) ? cell : source(arc);
  }

  [[nodiscard]] BRUSHFIRE_HD double weight(std::uint64_t arc) const {
    return step(arc).weight(cost(source(arc)), cost(neighbour(arc)));
  }

  /// Edges are numbered by their lower cell, and then by their direction.
  [[nodiscard]] BRUSHFIRE_HD Edge edge(std::uint64_t arc) const {
    const std::uint32_t half = neighbours / 2;
    const auto slot = static_cast<std::uint32_t>(arc % kSlots);
    if (target(arc) == source(arc)) return 0;
    return slot < half ? Edge{neighbour(arc)} * half + (half - 1 - slot)
                       : Edge{source(arc)} * half + (slot - half);
  }

 private:
  BRUSHFIRE_HD static std::uint32_t sides_at(unsigned axis, std::uint32_t place, std::uint32_t extent) {
    return (place > 0 ? side(axis, false) : 0) | (place + 1 < extent ? side(axis, true) : 0);
  }
};

}  // namespace brushfire::detail
