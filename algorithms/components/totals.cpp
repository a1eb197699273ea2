// What weak and strong components share: the caller's memory, and the count of the components and of the
// largest.
#include <brushfire/algorithms/components/methods.hpp>
#include <brushfire/algorithms/detail/result.hpp>
#include <brushfire/engine/execute.hpp>

#include <algorithm>
#include <array>

namespace brushfire {
namespace {

struct Census {
  Vertex components = 0;
  Vertex in_giant = 0;

  BRUSHFIRE_HD Census operator+(const Census& other) const {
    return {components + other.components, in_giant + other.in_giant};
  }
};

struct CountVertex {
  const Vertex* labels;
  detail::Giant giant;

  BRUSHFIRE_HD Census operator()(std::uint64_t vertex) const {
    return {labels[vertex] == vertex ? 1U : 0U, labels[vertex] == labels[giant.member()] ? 1U : 0U};
  }
};

/// One call counts this many consecutive vertices, so that it can add a run of one label at once.
constexpr Vertex kStretch = 16;

/// Counts the vertices that follow each smallest one, and returns the highest count that it saw. It leaves
/// out the giant's members, since all would meet at one counter.
struct CountFollowers {
  const Vertex* labels;
  Vertex vertices;
  detail::Giant likely_largest;
  Vertex* followers;

  BRUSHFIRE_HD Vertex operator()(std::uint64_t stretch) const {
    const Vertex giant = labels[likely_largest.member()];
    const auto first = static_cast<Vertex>(stretch * kStretch);
    Vertex most = 0;
    Vertex run_label = 0;
    Vertex run = 0;
    const auto end_run = [&] {
      if (run > 0) most = std::max(most, atomic_add(followers + run_label, run) + run);
    };
    // All loads come before the first atomic, so that they overlap.
    std::array<Vertex, kStretch> stretch_labels;
    for (Vertex i = 0; i < kStretch; ++i)
      stretch_labels[i] = first + i < vertices ? labels[first + i] : kNoVertex;
    for (Vertex i = 0; i < kStretch; ++i) {
      const Vertex label = stretch_labels[i];
      if (label == first + i || label == giant || label == kNoVertex) continue;
      if (label != run_label) end_run();
      run = label == run_label ? run + 1 : 1;
      run_label = label;
    }
    end_run();
    return most;
  }
};

ComponentTotals count_components(Context& context, const Vertex* labels, detail::Giant giant) {
  const Vertex vertices = context.graph().vertices();
  const auto [components, in_giant] = reduce(context, vertices, Census{}, CountVertex{labels, giant});
  // The giant is the largest if it would be so even though one other component held all the followers left.
  const Vertex other_followers = vertices - in_giant - (components - 1);
  if (other_followers < in_giant) return {components, in_giant};

  detail::Executor& executor = context.detail().executor();
  const Array<Vertex> followers = executor.scratch<Vertex>(vertices);
  executor.fill(followers.data(), 0, followers.span().size_bytes());  // unlike `filled`, it waits for nothing
  const Vertex most = reduce(context, detail::ceil_div(vertices, kStretch), Vertex{0},
                             CountFollowers{labels, vertices, giant, followers.data()}, Maximum{});
  return {components, std::max(in_giant, most + 1)};
}

}  // namespace

ComponentTotals components(Context& context, std::span<Vertex> labels, const ComponentOptions& options) {
  context.graph().detail().require_stored_arcs("finding components");
  const Vertex vertices = context.graph().vertices();
  const detail::Result result(context, labels, vertices, "labels");
  if (vertices == 0) return {};
  const PollScope polling(context, options.poll);
  const bool strong = options.strong && context.graph().directed();
  detail::Executor& executor = context.detail().executor();
  const Array<std::uint64_t> ballot = executor.scratch<std::uint64_t>(1);
  executor.fill(ballot.data(), 0xFF, sizeof(std::uint64_t));
  const detail::Giant giant{ballot.data()};
  (strong ? detail::label_strong_components : detail::label_weak_components)(context, result.data(), giant);
  const ComponentTotals totals = count_components(context, result.data(), giant);
  result.deliver();
  return totals;
}

Components components(Context& context, const ComponentOptions& options) {
  const Array<Vertex> labels(context.graph().vertices());
  return {components(context, labels.span(), options), labels, options.strong};
}

}  // namespace brushfire
