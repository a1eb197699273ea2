#pragma once

#include <brushfire/engine/detail/csr_checks.hpp>
#include <brushfire/engine/detail/prepared.hpp>
#include <brushfire/engine/detail/workspace.hpp>

#include <memory>
#include <optional>
#include <string>

// What each backend gives the parts of the engine that know no operator.
namespace brushfire::detail {

namespace cpu {
void prepare(Prepared& prepared);
std::unique_ptr<Workspace> make_workspace(const Prepared& prepared);
/// Applies a sweep to arrays in host memory.
bool sweep_all(const Sweep& sweep, Vertex vertices);
}  // namespace cpu

namespace gpu {
/// Why no GPU can be used; empty if one can.
std::string unavailable_reason();
/// Throws ResourceError if there is no GPU, or if the graph and one context do not fit it.
void prepare(Prepared& prepared);
std::unique_ptr<Workspace> make_workspace(const Prepared& prepared, std::optional<GpuStream> stream = {});
/// Checks and measures a `DeviceGraph`. It downloads only the offsets and a sample of the weights.
void survey(Prepared& prepared);
Graph download_graph(const Prepared& prepared);
}  // namespace gpu

}  // namespace brushfire::detail
