#include "engine/rasters.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

namespace brushfire::test {
namespace {

double cost_at(const Raster& raster, std::size_t cell) {
  return std::visit([&](const auto& costs) -> double { return costs[cell]; }, raster.costs);
}

bool is_wall(double cost) { return !std::isfinite(cost) || cost < 0; }

double draw_cost(Terrain terrain, std::size_t line, std::size_t column, std::size_t columns, Random& random) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  constexpr std::array kWalls{-1e-300, -7.0, kInfinity, -kInfinity, std::numeric_limits<double>::quiet_NaN()};
  const double unit = std::uniform_real_distribution()(random);
  if (terrain == Terrain::kEqual) return 2;
  if (terrain == Terrain::kPlateaus) return unit < 0.4 ? 0.0 : unit < 0.8 ? -0.0 : unit;
  if (terrain == Terrain::kWide) return std::pow(10, 24 * unit - 12);
  if (terrain == Terrain::kWalled && random() % 3 == 0) return kWalls.at(random() % kWalls.size());
  if (terrain == Terrain::kMaze && line % 2 == 1 && column != (line % 4 == 1 ? columns - 1 : 0)) return -1;
  return 1 + 99 * unit;
}

}  // namespace

Raster make_raster(const std::vector<std::size_t>& shape, Terrain terrain, Random& random) {
  std::vector<double> costs(std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies<>{}));
  const std::size_t columns = shape.back();
  for (std::size_t cell = 0; cell < costs.size(); ++cell)
    costs[cell] = draw_cost(terrain, cell / columns, cell % columns, columns, random);
  if (is_wall(costs[0])) costs[0] = 1;
  Raster raster{Array<const double>::copy_of(costs), shape, random() % 2 == 0};
  if (terrain == Terrain::kFloats)
    raster.costs = Array<const float>::copy_of(std::vector<float>(costs.begin(), costs.end()));
  if (random() % 2 == 0) raster.spacing = {0.3, 30, 2.5};
  raster.spacing.resize(std::min(raster.spacing.size(), shape.size()));
  return raster;
}

std::vector<Vertex> open_cells(const Raster& raster) {
  std::vector<Vertex> cells(std::visit([](const auto& costs) { return costs.size(); }, raster.costs));
  std::iota(cells.begin(), cells.end(), 0);
  std::erase_if(cells, [&](Vertex cell) { return is_wall(cost_at(raster, cell)); });
  return cells;
}

Graph stored(const Raster& raster) {
  const std::size_t cells = std::visit([](const auto& costs) { return costs.size(); }, raster.costs);
  std::vector<std::uint64_t> offsets{0};
  std::vector<Vertex> targets;
  std::vector<double> weights;
  for (std::size_t cell = 0; cell < cells; ++cell) {
    for (int moves = 0; moves < (raster.shape.size() == 2 ? 9 : 27); ++moves) {
      std::size_t other = 0;
      std::size_t stride = cells;
      long double square = 0;
      int moved = 0;
      bool inside = true;
      for (std::size_t axis = 0, rest = moves; axis < raster.shape.size(); ++axis, rest /= 3) {
        stride /= raster.shape[axis];
        const std::size_t index = cell / stride % raster.shape[axis] + rest % 3 - 1;
        const long double length = raster.spacing.empty() ? 1 : raster.spacing[axis];
        inside = inside && index < raster.shape[axis];
        other += index * stride;
        square += rest % 3 != 1 ? length * length : 0;
        moved += rest % 3 != 1 ? 1 : 0;
      }
      if (!inside || moved == 0 || (moved > 1 && !raster.diagonals)) continue;
      if (is_wall(cost_at(raster, cell)) || is_wall(cost_at(raster, other))) continue;
      targets.push_back(static_cast<Vertex>(other));
      weights.push_back((cost_at(raster, cell) + cost_at(raster, other)) / 2 *
                        static_cast<double>(std::sqrt(square)));
    }
    offsets.push_back(targets.size());
  }
  return {Array<const std::uint64_t>::copy_of(offsets), Array<const Vertex>::copy_of(targets),
          Array<const double>::copy_of(weights), Symmetry::kUndirected};
}

}  // namespace brushfire::test
