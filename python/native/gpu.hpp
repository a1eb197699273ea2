#pragma once

#include <cstdint>

namespace brushfire::python {

/// Returns once the work queued so far on another library's stream is done. `stream` is a `cudaStream_t`.
void await_stream(int gpu, std::uintptr_t stream);

}  // namespace brushfire::python
