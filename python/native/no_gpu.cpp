// Stands in for gpu.cu in a build without CUDA.
#include "gpu.hpp"

#include <brushfire/frontier/error.hpp>

namespace brushfire::python {

std::uintptr_t handover_stream(int) {
  throw ResourceError("the data is on a GPU, but this build has no GPU backend; pass backend=\"cpu\"");
}

void await_handover(int gpu) { handover_stream(gpu); }

}  // namespace brushfire::python
