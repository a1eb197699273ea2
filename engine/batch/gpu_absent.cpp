// A build without CUDA has no graph on a GPU, so nothing calls these.
#include <brushfire/engine/batch/methods.hpp>

namespace brushfire::detail::batch {

void fill_by_gpu_masks(const Workspace& /*workspace*/, Table& /*table*/) {}
void fill_by_gpu_blocks(const Workspace& /*workspace*/, Table& /*table*/) {}

}  // namespace brushfire::detail::batch
