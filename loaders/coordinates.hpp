#pragma once

#include <brushfire/loaders/load.hpp>

#include <string>
#include <vector>

namespace brushfire::detail {

struct Point {
  double x = 0;
  double y = 0;
};

struct Coordinates {
  std::vector<Point> points;  ///< One for each vertex, and all finite.
  bool geographic = false;    ///< The header says that x is a longitude and y a latitude.
};

/// Reads where a graph's vertices lie; docs/report.md lists the forms. Throws InputError with the file, line
/// and cause.
Coordinates read_coordinates(const std::string& path, const LoadedGraph& graph);

}  // namespace brushfire::detail
