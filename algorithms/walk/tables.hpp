#pragma once

#include <brushfire/algorithms/walk.hpp>
#include <brushfire/algorithms/walk/mover.hpp>
#include <brushfire/engine/detail/prepared.hpp>
#include <brushfire/frontier/error.hpp>

#include <algorithm>
#include <memory>
#include <mutex>
#include <sstream>

namespace brushfire::detail::walks {

/// What walks need beside a prepared graph. The first walk to need a table builds it, and it lives as long as
/// the graph, for all contexts.
///
/// Walkers draw from rows in the order that the user gave. Preparation may have sorted them by weight, with
/// ties in any order, and drawing from those would make the counts depend on the backend.
class Tables {
 public:
  static Tables& of(const PreparedGraph& graph) {
    struct Owner {
      void operator()(const Tables* tables) const { delete tables; }
    };
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    // Only its destructor reads a prepared graph's list of what it owns.
    auto& owned = const_cast<Prepared&>(graph.detail()).storage;
    if (owned.empty() || std::get_deleter<Owner>(owned.back()) == nullptr)
      owned.emplace_back(new Tables, Owner());
    return *static_cast<Tables*>(const_cast<void*>(owned.back().get()));
  }

  /// The rows as given, without weights.
  Rows rows(const PreparedGraph& graph, const Mover& mover) {
    Rows rows = graph.detail().view.out;
    rows.weights = {};
    if (!graph.detail().view.sorted) return rows;
    const std::lock_guard lock(mutex_);
    const Array<const Vertex>& given = graph.graph().targets();
    if (!targets_) targets_ = in_backend(graph, mover, given.data(), given.size() * sizeof(Vertex));
    rows.targets = static_cast<const Vertex*>(targets_.get());
    return rows;
  }

  /// `Course::running_shares`, or null if the graph has no weights.
  const std::uint64_t* running_shares(const PreparedGraph& graph, Mover& mover, const Poll& poll) {
    const std::lock_guard lock(mutex_);
    if (running_shares_) return running_shares_.get();
    const GraphView& view = graph.detail().view;
    const std::uint64_t arcs = graph.detail().profile.arcs;
    Rows rows = view.out;
    std::shared_ptr<const void> given_weights;
    if (view.sorted || !graph.detail().options.weights) {
      rows.weights = rows_of(graph.graph(), true).weights;
      given_weights = in_backend(graph, mover, rows.weights.data, arcs * bytes_of(rows.weights.type));
      rows.weights.data = given_weights.get();
    }
    if (rows.weights.type == WeightType::kUnit) return nullptr;

    constexpr std::uint64_t kRowsBetweenPolls = 1 << 20;
    auto running =
        std::static_pointer_cast<std::uint64_t>(mover.allocate_lasting(arcs * sizeof(std::uint64_t)));
    for (std::uint64_t first = 0; first < view.vertices; first += kRowsBetweenPolls) {
      if (poll) poll();
      const auto last =
          static_cast<Vertex>(std::min<std::uint64_t>(first + kRowsBetweenPolls, view.vertices));
      const std::uint64_t bad = mover.sum_shares(rows, static_cast<Vertex>(first), last, running.get());
      if (bad != kNoArc) refuse(mover, rows.weights, bad);
    }
    running_shares_ = std::move(running);
    return running_shares_.get();
  }

 private:
  /// An array of the user's graph, where the backend can read it.
  static std::shared_ptr<const void> in_backend(const PreparedGraph& graph, const Mover& mover,
                                                const void* array, std::size_t bytes) {
    if (graph.backend() == Backend::kCpu) return {array, [](const void* /*borrowed*/) {}};
    auto copy = mover.allocate_lasting(bytes);
    mover.copy(copy.get(), array, bytes);
    return copy;
  }

  [[noreturn]] static void refuse(const Mover& mover, WeightColumn weights, std::uint64_t arc) {
    const Array<std::uint64_t> weight(1);
    mover.copy(weight.data(), weights.address(arc), bytes_of(weights.type));
    std::ostringstream message;
    message << "an arc weighs " << WeightColumn{weight.data(), weights.type}.at<double>(0) << " (arc " << arc
            << ", counting from 0), but a weighted walk needs weights that are finite and not negative";
    throw InputError(message.str());
  }

  std::mutex mutex_;
  std::shared_ptr<const void> targets_;
  std::shared_ptr<std::uint64_t> running_shares_;
};

}  // namespace brushfire::detail::walks
