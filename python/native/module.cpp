// brushfire._native: the library's calls, with the GIL released. The Python package gives them their shape.
// Its parts are headers because each file that includes nanobind takes long to compile.
#include "analyses.hpp"
#include "calls.hpp"
#include "csgraph.hpp"
#include "edges.hpp"
#include "files.hpp"
#include "gpu.hpp"
#include "graphs.hpp"
#include "rasters.hpp"
#include "route_index.hpp"
#include "sampling.hpp"
#include "saving.hpp"

#include <brushfire/frontier/threads.hpp>

#include <omp.h>

namespace brushfire::python {
namespace {

template <class... Details>
void set_error(const char* type, const char* message, const Details&... details) {
  const nb::object error = nb::module_::import_("brushfire._errors").attr(type);
  PyErr_SetObject(error.ptr(), error(decode(message), details...).ptr());
}

void translate(const std::exception_ptr& thrown, void*) {
  try {
    std::rethrow_exception(thrown);
  } catch (const NegativeCycleError& error) {
    set_error("NegativeCycleError", error.what(), error.cycle());
  } catch (const CycleError& error) {
    set_error("CycleError", error.what(), error.cycle());
  } catch (const InputError& error) {
    set_error("InputError", error.what());
  } catch (const ResourceError& error) {
    set_error("ResourceError", error.what());
  }
}

}  // namespace
}  // namespace brushfire::python

NB_MODULE(_native, module) {
  using namespace brushfire;
  using namespace brushfire::python;
  nb::set_leak_warnings(false);  // a daemon thread may hold a graph at exit
  nb::register_exception_translator(translate);

  module.attr("__version__") = BRUSHFIRE_VERSION;
  module.attr("UNPACKS") = BRUSHFIRE_ARCHIVES != 0;
  module.attr("MAX_VERTICES") = kMaxVertices;
  module.def("gpu_available", gpu_available, WithoutGil(),
             "Whether this build has the GPU backend, and the machine a card that it runs on.");
  module.def("await_stream", await_stream, WithoutGil());
  module.def("threads", threads);
  module.def("set_threads", set_threads);
  module.def("release_threads", [] { omp_pause_resource_all(omp_pause_hard); });
  bind_graphs(module);
  bind_rasters(module);
  bind_edges(module);
  bind_calls(module);
  bind_analyses(module);
  bind_csgraph(module);
  bind_files(module);
  bind_sampling(module);
  bind_saving(module);
  bind_route_index(module);
}
