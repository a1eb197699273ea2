#pragma once

#include <brushfire/frontier/error.hpp>
#include <brushfire/frontier/vertex.hpp>

#include <memory>
#include <vector>

namespace brushfire {

/// A source reaches a cycle whose weights sum to less than zero, so some distances have no least value.
class NegativeCycleError : public InputError {
 public:
  explicit NegativeCycleError(std::vector<Vertex> cycle);

  /// Each has an arc to the next, and the last to the first, which is the lowest.
  [[nodiscard]] const std::vector<Vertex>& cycle() const { return *cycle_; }

 private:
  std::shared_ptr<const std::vector<Vertex>> cycle_;  // so that copying the error cannot throw
};

class Traversal;

namespace detail {
/// Throws NegativeCycleError if the distances of an unfinished search show a cycle.
void refuse_negative_cycle(const Traversal& so_far);
}  // namespace detail

}  // namespace brushfire
