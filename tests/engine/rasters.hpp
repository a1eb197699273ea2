#pragma once

#include <brushfire/engine/raster.hpp>

#include "engine/graphs.hpp"

// Seeded rasters, and the stored graphs that they must equal.
namespace brushfire::test {

enum class Terrain {
  kNoisy,
  kFloats,
  kEqual,
  kPlateaus,  ///< Mostly zeros, of both signs.
  kWide,      ///< Over 24 orders of magnitude.
  kWalled,    ///< A third are walls, of every kind.
  kMaze,      ///< One corridor that runs to and fro.
};

inline constexpr Terrain kTerrains[] = {Terrain::kNoisy,    Terrain::kFloats, Terrain::kEqual,
                                        Terrain::kPlateaus, Terrain::kWide,   Terrain::kWalled,
                                        Terrain::kMaze};

/// Cell 0 is no wall. Half have no diagonals, and half an uneven spacing.
Raster make_raster(const std::vector<std::size_t>& shape, Terrain terrain, Random& random);

std::vector<Vertex> open_cells(const Raster& raster);

/// The same arcs, found from the cells' indices.
Graph stored(const Raster& raster);

}  // namespace brushfire::test
