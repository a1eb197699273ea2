#include <brushfire/engine/detail/workspace.hpp>
#include <brushfire/engine/traversal.hpp>
#include <brushfire/frontier/error.hpp>

namespace brushfire {
namespace {

template <class T>
Array<T> download(const detail::Workspace& workspace, const void* from) {
  Array<T> copy(workspace.graph().vertices);
  workspace.download(copy.data(), from, copy.size() * sizeof(T));
  return copy;
}

}  // namespace

Traversal::Traversal(const detail::Workspace& workspace, Statistics statistics)
    : workspace_(&workspace), serial_(workspace.serial()), statistics_(std::move(statistics)) {}

void Traversal::require_current() const {
  if (serial_ != workspace_->serial()) {
    throw InputError("this result was overwritten by its context's next traversal: read it before that");
  }
}

Labels Traversal::labels() const {
  require_current();
  const void* labels = workspace_->scratch().labels;
  if (workspace_->terms().real) return download<double>(*workspace_, labels);
  if (workspace_->key_bytes() == 8) return download<std::uint64_t>(*workspace_, labels);
  return download<std::uint32_t>(*workspace_, labels);
}

Array<Vertex> Traversal::parents() const {
  require_current();
  if (!workspace_->terms().options.parents) throw InputError("parents were not kept: set Options::parents");
  return download<Vertex>(*workspace_, workspace_->scratch().parents);
}

bool Traversal::holds(std::uint64_t label) const {
  require_current();
  return workspace_->holds(label);
}

}  // namespace brushfire
