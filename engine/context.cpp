#include <brushfire/engine/context.hpp>
#include <brushfire/engine/detail/backends.hpp>
#include <brushfire/frontier/error.hpp>

#include <limits>
#include <string>
#include <utility>

namespace brushfire {
namespace {

std::unique_ptr<detail::Workspace> make_workspace(const PreparedGraph& graph,
                                                  std::optional<GpuStream> stream) {
  return graph.backend() == Backend::kGpu ? detail::gpu::make_workspace(graph.detail(), stream)
                                          : detail::cpu::make_workspace(graph.detail());
}

}  // namespace

Context::Context(PreparedGraph graph)
    : graph_(std::move(graph)), workspace_(make_workspace(graph_, std::nullopt)) {}

Context::Context(PreparedGraph graph, GpuStream stream)
    : graph_(std::move(graph)), workspace_(make_workspace(graph_, stream)) {}

Context::Context(Context&&) noexcept = default;
Context::~Context() = default;

/// The old workspace refers to the old graph, so it goes first.
Context& Context::operator=(Context&& other) noexcept {
  workspace_ = std::move(other.workspace_);
  graph_ = std::move(other.graph_);
  return *this;
}

std::uint64_t Context::device_bytes() const {
  return graph_.backend() == Backend::kGpu ? graph_.detail().device_bytes + workspace_->bytes() : 0;
}

std::shared_ptr<void> Context::allocate_items(std::size_t count, std::size_t item_bytes) const {
  if (count > std::numeric_limits<std::ptrdiff_t>::max() / item_bytes)
    throw ResourceError("no memory holds " + std::to_string(count) + " items");
  return workspace_->allocate(count * item_bytes);
}

void Context::copy_items(void* to, std::size_t room, const void* from, std::size_t count,
                         std::size_t item_bytes) const {
  if (room != count)
    throw InputError("cannot copy " + std::to_string(count) + " items to an array of " +
                     std::to_string(room));
  workspace_->copy(to, from, count * item_bytes);
}

}  // namespace brushfire
