#include <brushfire/engine/context.hpp>
#include <brushfire/engine/detail/backends.hpp>

#include <utility>

namespace brushfire {

Context::Context(PreparedGraph graph)
    : graph_(std::move(graph)),
      workspace_(graph_.backend() == Backend::kGpu ? detail::gpu::make_workspace(graph_.detail())
                                                   : detail::cpu::make_workspace(graph_.detail())) {}

Context::Context(Context&&) noexcept = default;
Context& Context::operator=(Context&&) noexcept = default;
Context::~Context() = default;

std::uint64_t Context::device_bytes() const {
  return graph_.backend() == Backend::kGpu ? graph_.detail().device_bytes + workspace_->bytes() : 0;
}

}  // namespace brushfire
