#pragma once

#include <brushfire/engine/prepared_graph.hpp>

#include <cstdint>
#include <memory>

namespace brushfire {

namespace detail {
class Workspace;
}

/// The stream and scratch memory for one traversal at a time. Use a context for each thread.
class Context {
 public:
  explicit Context(PreparedGraph graph);
  Context(Context&&) noexcept;
  Context& operator=(Context&&) noexcept;
  ~Context();

  [[nodiscard]] const PreparedGraph& graph() const { return graph_; }
  /// GPU memory that this context and its graph hold; 0 on the CPU.
  [[nodiscard]] std::uint64_t device_bytes() const;

  [[nodiscard]] detail::Workspace& detail() const { return *workspace_; }

 private:
  PreparedGraph graph_;
  std::unique_ptr<detail::Workspace> workspace_;
};

}  // namespace brushfire
