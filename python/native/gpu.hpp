#pragma once

#include <cstdint>

// DLPack's rule for streams: the producer of an array makes the consumer's stream wait for its pending work.
namespace brushfire::python {

/// The stream to name to a producer on this GPU. Nothing else is ever queued on it.
std::uintptr_t handover_stream(int gpu);

/// Returns once every array handed over on this GPU so far is ready.
void await_handover(int gpu);

}  // namespace brushfire::python
