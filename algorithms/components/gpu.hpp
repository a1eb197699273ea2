#pragma once

#include <brushfire/algorithms/components.hpp>

namespace brushfire::detail::forests {

/// Defined only in a build with CUDA. The graph has at least one vertex.
ComponentTotals label_on_gpu(Context& context, std::span<Vertex> labels);

}  // namespace brushfire::detail::forests
