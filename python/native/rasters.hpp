#pragma once

#include "arrays.hpp"
#include "gil.hpp"

#include <brushfire/engine/raster.hpp>

#include <nanobind/stl/vector.h>

#include <utility>
#include <vector>

namespace brushfire::python {

/// A raster stands in for the rows of a graph.
inline void bind_rasters(nb::module_& module) {
  const auto view = [](Raster* self, const Input& costs, bool diagonals, std::vector<double> spacing,
                       bool on_gpu) {
    Raster raster{.diagonals = diagonals, .spacing = std::move(spacing), .on_gpu = on_gpu};
    if (costs.itemsize() == sizeof(float)) {
      raster.costs = borrow<float>(costs);
    } else {
      raster.costs = borrow<double>(costs);
    }
    for (std::size_t axis = 0; axis < costs.ndim(); ++axis) raster.shape.push_back(costs.shape(axis));
    new (self) Raster(std::move(raster));
  };
  const auto prepare = [](const Raster& self, int backend, bool /*indexes*/) {
    return from_raster(self, {.backend = static_cast<Backend>(backend)});
  };
  nb::class_<Raster>(module, "Raster")
      .def("__init__", view)
      .def("prepare", prepare, WithoutGil())
      .def_prop_ro("real", [](const Raster& /*self*/) { return true; });
}

}  // namespace brushfire::python
