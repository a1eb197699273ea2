// A build without CUDA has no graph on a GPU, so nothing calls these.
#include <brushfire/engine/batch/methods.hpp>

namespace brushfire::detail::batch {

void fill_by_gpu_masks(const Workspace& /*workspace*/, Table& /*table*/) {}
void fill_by_gpu_blocks(const Workspace& /*workspace*/, Table& /*table*/) {}
void gather_on_gpu(const Workspace& /*workspace*/, const void* /*entries*/,
                   std::span<const Vertex> /*targets*/, void* /*to*/) {}

}  // namespace brushfire::detail::batch
