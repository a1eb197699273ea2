#pragma once

#include "calls.hpp"

#include <brushfire/algorithms/sample.hpp>

#include <vector>

// A sample takes two calls, so that the caller's library can allocate it once its size is known.
namespace brushfire::python {

inline void bind_sampling(nb::module_& module) {
  using detail::DrawnSample;
  const auto any = nb::arg().noconvert();
  const auto draw = [](DrawnSample* self, Searcher& searcher, const Input& seeds,
                       const std::vector<std::int64_t>& fanouts, std::uint64_t seed, bool weighted) {
    new (self) DrawnSample(searcher.context(), items_of<const Vertex>(seeds), fanouts,
                           {seed, weighted, SignalPoll()});
  };
  const auto write = [](DrawnSample& self, const Output& to) { self.write(items_of<std::int64_t>(to)); };
  nb::class_<DrawnSample>(module, "DrawnSample")
      .def("__init__", draw, any, any, any, any, any, nb::keep_alive<1, 2>(), WithoutGil())
      .def_prop_ro("vertices", &DrawnSample::vertices)
      .def_prop_ro("arcs", &DrawnSample::arcs)
      .def("write", write, any, WithoutGil());
}

}  // namespace brushfire::python
