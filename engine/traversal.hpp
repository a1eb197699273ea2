#pragma once

#include <brushfire/engine/context.hpp>
#include <brushfire/engine/statistics.hpp>

#include <cstdint>
#include <utility>
#include <variant>

namespace brushfire {

/// A label for each vertex. An unreached vertex has its type's largest value, or infinity.
using Labels = std::variant<Array<std::uint32_t>, Array<std::uint64_t>, Array<double>>;

/// A finished traversal. Its labels lie in its context, until that context's next traversal; reading them
/// later throws InputError. The context must outlive it.
class Traversal {
 public:
  Traversal(const detail::Workspace& workspace, Statistics statistics);

  /// Copies the labels to the host.
  [[nodiscard]] Labels labels() const;
  /// Copies the parents to the host. Needs `Options::parents`.
  [[nodiscard]] Array<Vertex> parents() const;
  /// Whether any vertex has this integer label. It copies nothing.
  [[nodiscard]] bool holds(std::uint64_t label) const;
  [[nodiscard]] const Statistics& statistics() const { return statistics_; }

 private:
  void require_current() const;

  const detail::Workspace* workspace_;
  std::uint64_t serial_;
  Statistics statistics_;
};

}  // namespace brushfire
