#pragma once

#include <brushfire/engine/detail/prepared.hpp>
#include <brushfire/engine/detail/workspace.hpp>

#include <memory>
#include <string>

// What each backend gives the parts of the engine that know no operator.
namespace brushfire::detail {

namespace cpu {
void prepare(Prepared& prepared);
std::unique_ptr<Workspace> make_workspace(const Prepared& prepared);
}  // namespace cpu

namespace gpu {
/// Why no GPU can be used; empty if one can.
std::string unavailable_reason();
/// Throws ResourceError if there is no GPU, or if the graph and one context do not fit it.
void prepare(Prepared& prepared);
std::unique_ptr<Workspace> make_workspace(const Prepared& prepared);
}  // namespace gpu

}  // namespace brushfire::detail
