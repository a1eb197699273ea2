#pragma once

#include <nvtx3/nvToolsExt.h>

namespace brushfire::detail::gpu {

/// Names a stretch of host time for profilers. Without one attached it costs a call.
class Phase {
 public:
  explicit Phase(const char* name) { nvtxRangePushA(name); }
  Phase(const Phase&) = delete;
  Phase& operator=(const Phase&) = delete;
  ~Phase() { nvtxRangePop(); }
};

}  // namespace brushfire::detail::gpu
