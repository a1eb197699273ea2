// Stands in for the GPU backend in a build without CUDA.
#include <brushfire/engine/detail/backends.hpp>
#include <brushfire/frontier/error.hpp>

namespace brushfire::detail::gpu {

std::string unavailable_reason() {
  return "this build has no GPU backend: it needs the CUDA toolkit, and -DBRUSHFIRE_CUDA=ON";
}

void prepare(Prepared& /*prepared*/) { throw ResourceError(unavailable_reason()); }

std::unique_ptr<Workspace> make_workspace(const Prepared& /*prepared*/, std::optional<GpuStream> /*stream*/) {
  throw ResourceError(unavailable_reason());
}

void survey(Prepared& /*prepared*/) { throw ResourceError(unavailable_reason()); }

Graph download_graph(const Prepared& /*prepared*/) { throw ResourceError(unavailable_reason()); }

}  // namespace brushfire::detail::gpu
