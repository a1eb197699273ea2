// What weak and strong components share: the caller's memory, and the count of the components and of the
// largest.
#include <brushfire/algorithms/components/methods.hpp>
#include <brushfire/algorithms/detail/result.hpp>
#include <brushfire/engine/execute.hpp>

#include <algorithm>
#include <array>

namespace brushfire {
namespace {

/// One call counts this many consecutive vertices, so that it can add a run of one label at once.
constexpr Vertex kStretch = 16;

struct Census {
  Vertex components = 0;
  Vertex in_giant = 0;
  Vertex most_followers = 0;  ///< Of any other smallest vertex.

  BRUSHFIRE_HD Census operator()(const Census& a, const Census& b) const {
    return {a.components + b.components, a.in_giant + b.in_giant,
            std::max(a.most_followers, b.most_followers)};
  }
};

/// The giant's members are counted in private, since all would meet at one counter.
struct CountStretch {
  const Vertex* labels;
  Vertex vertices;
  detail::Giant likely_largest;
  Vertex* followers;

  BRUSHFIRE_HD Census operator()(std::uint64_t stretch) const {
    const Vertex giant = labels[likely_largest.member()];
    const auto first = static_cast<Vertex>(stretch * kStretch);
    Census own;
    Vertex run_label = 0;
    Vertex run = 0;
    const auto end_run = [&] {
      if (run > 0)
        own.most_followers = std::max(own.most_followers, atomic_add(followers + run_label, run) + run);
    };
    // All loads come before the first atomic, so that they overlap.
    std::array<Vertex, kStretch> stretch_labels;
    for (Vertex i = 0; i < kStretch; ++i)
      stretch_labels[i] = first + i < vertices ? labels[first + i] : kNoVertex;
    for (Vertex i = 0; i < kStretch; ++i) {
      const Vertex vertex = first + i;
      const Vertex label = stretch_labels[i];
      own.components += label == vertex ? 1 : 0;
      own.in_giant += label == giant ? 1 : 0;
      if (label == vertex || label == giant || label == kNoVertex) continue;
      if (label != run_label) end_run();
      run = label == run_label ? run + 1 : 1;
      run_label = label;
    }
    end_run();
    return own;
  }
};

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

  const Array<Vertex> followers =
      executor.scratch<Vertex>(vertices);  // unlike `filled`, it waits for nothing
  executor.fill(followers.data(), 0, followers.span().size_bytes());
  const Census census = reduce(context, detail::ceil_div(vertices, kStretch), Census{},
                               CountStretch{result.data(), vertices, giant, followers.data()}, Census{});
  result.deliver();
  return {census.components, std::max(census.in_giant, census.most_followers + 1)};
}

Components components(Context& context, const ComponentOptions& options) {
  const Array<Vertex> labels(context.graph().vertices());
  return {components(context, labels.span(), options), labels, options.strong};
}

}  // namespace brushfire
