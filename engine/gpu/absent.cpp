// Stands in for the GPU backend in a build without CUDA.
#include <brushfire/engine/detail/backends.hpp>
#include <brushfire/frontier/error.hpp>

namespace brushfire::detail::gpu {
namespace {

[[noreturn]] void refuse() { throw ResourceError(unavailable_reason()); }

}  // namespace

std::string unavailable_reason() {
  return "this build has no GPU backend: it needs the CUDA toolkit, and -DBRUSHFIRE_CUDA=ON";
}

void start() { static_cast<void>(current_card()); }
int current_card() { refuse(); }
int locate(const Rows& /*rows*/, std::uint64_t /*arcs*/) { refuse(); }
int locate_costs(const void* /*costs*/) { refuse(); }
std::string name_of_card(int /*card*/) { refuse(); }
void require_room(int /*card*/, std::uint64_t /*bytes*/) { refuse(); }
std::uint64_t workspace_bytes(const Profile& /*graph*/) { refuse(); }
std::unique_ptr<Executor> make_executor(int /*card*/, std::optional<GpuStream> /*stream*/) { refuse(); }
std::unique_ptr<Workspace> make_workspace(const Prepared& /*prepared*/,
                                          const std::shared_ptr<Executor>& /*executor*/) {
  refuse();
}

}  // namespace brushfire::detail::gpu
