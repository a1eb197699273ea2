#pragma once

#include <brushfire/engine/detail/csr_checks.hpp>
#include <brushfire/engine/detail/workspace.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

// What each backend gives the parts of the engine that know no functor.
namespace brushfire::detail {

namespace cpu {
std::unique_ptr<Workspace> make_workspace(const Prepared& prepared,
                                          const std::shared_ptr<Executor>& executor);
}  // namespace cpu

/// All but the first throw ResourceError where there is no GPU.
namespace gpu {
/// Why no GPU can be used; empty if one can.
std::string unavailable_reason();
/// Makes the current card's context, and the memory that uploads pass through.
void start();
int current_card();
/// The card that holds all of the rows' arrays. Throws InputError if none does.
int locate(const Rows& rows, std::uint64_t arcs);
/// The same for a raster's costs.
int locate_costs(const void* costs);
std::string name_of_card(int card);
/// Throws ResourceError, with the ways out, unless the card has so much memory free.
void require_room(int card, std::uint64_t bytes);
/// An upper bound on the memory of a traversal with default options.
std::uint64_t workspace_bytes(const Profile& graph);
std::unique_ptr<Executor> make_executor(int card, std::optional<GpuStream> stream);
std::unique_ptr<Workspace> make_workspace(const Prepared& prepared,
                                          const std::shared_ptr<Executor>& executor);
}  // namespace gpu

}  // namespace brushfire::detail
