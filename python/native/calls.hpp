#pragma once

#include "gil.hpp"
#include "graphs.hpp"

#include <brushfire/algorithms/bfs.hpp>
#include <brushfire/algorithms/components.hpp>
#include <brushfire/algorithms/cores.hpp>
#include <brushfire/algorithms/distances.hpp>
#include <brushfire/algorithms/route_index.hpp>
#include <brushfire/algorithms/sssp.hpp>
#include <brushfire/algorithms/topological_levels.hpp>
#include <brushfire/algorithms/walk.hpp>

#include <nanobind/stl/pair.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <utility>
#include <vector>

namespace brushfire::python {

/// A context and its last search. Each call's output is complete when it returns, so any stream may read it.
class Searcher {
 public:
  using Limit = decltype(Options::max_distance);

  explicit Searcher(const PreparedGraph& graph) : context_(graph) {}

  void search(const Input& sources, bool hops, const std::optional<Input>& targets, const Limit& limit,
              bool parents, bool deterministic, const std::optional<Input>& starts) {
    const Options options{.parents = parents,
                          .deterministic = parents && deterministic,
                          .targets = vertices_of(targets).value_or(std::span<const Vertex>()),
                          .max_distance = limit,
                          .poll = SignalPoll()};
    const auto from = items_of<const Vertex>(sources);
    paths_.reset();
    if (starts) {
      const Starts distances =
          is_real(*starts) ? Starts(items_of<const double>(*starts)) : items_of<const std::int64_t>(*starts);
      paths_.emplace(sssp_from(context_, from, distances, options));
      return;
    }
    paths_.emplace(hops ? bfs(context_, from, options) : sssp(context_, from, options));
  }

  [[nodiscard]] std::optional<Distance> distance(Vertex vertex) const {
    return paths_.value().distance(vertex);
  }
  [[nodiscard]] std::vector<Vertex> route(Vertex vertex) {
    const Poll poll = SignalPoll();
    const PollScope polling(context_, poll);
    return paths_.value().route(vertex);
  }

  [[nodiscard]] nb::object reached() const {
    Array<const Vertex> vertices;
    {
      const GilRelease unlocked;
      vertices = Array<const Vertex>::copy_of(paths_.value().traversal().reached());
    }
    return to_numpy(vertices);
  }

  void copy_distances(const Output& to) const {
    with_distances(to, [&](auto items) { paths_.value().copy_distances(items); });
  }

  void copy_parents(const Output& to) const { paths_.value().copy_parents(items_of<Vertex>(to)); }

  std::pair<Vertex, Vertex> components(const Output& labels, bool strong) {
    const ComponentTotals totals =
        brushfire::components(context_, items_of<Vertex>(labels), {.poll = SignalPoll(), .strong = strong});
    return {totals.count, totals.largest};
  }

  void cores(const Output& numbers) {
    brushfire::cores(context_, items_of<std::uint32_t>(numbers), {SignalPoll()});
  }

  void topological_levels(const Output& levels) {
    brushfire::topological_levels(context_, items_of<std::uint32_t>(levels), {SignalPoll()});
  }

  std::pair<std::uint64_t, std::uint64_t> walk(const std::optional<Input>& sources, std::uint64_t walkers,
                                               std::uint64_t steps, std::uint64_t seed,
                                               std::optional<Vertex> target, double restart, bool weighted,
                                               double p, double q, const Output& visits,
                                               const std::optional<Output>& walks) {
    const WalkOptions options{.walkers = walkers,
                              .steps = steps,
                              .seed = seed,
                              .target = target,
                              .restart = restart,
                              .weighted = weighted,
                              .poll = SignalPoll(),
                              .p = p,
                              .q = q};
    const WalkBuffers buffers{items_of<std::uint64_t>(visits),
                              walks ? items_of<Vertex>(*walks) : std::span<Vertex>()};
    const WalkTotals totals =
        sources ? brushfire::walk(context_, items_of<const Vertex>(*sources), options, buffers)
                : brushfire::walk(context_, std::nullopt, options, buffers);
    return {totals.steps, totals.arrived};
  }

  [[nodiscard]] Context& context() { return context_; }

  static TableTargets vertices_of(const std::optional<Input>& tensor) {
    return tensor ? TableTargets(items_of<const Vertex>(*tensor)) : std::nullopt;
  }

  static std::vector<VertexPair> pairs_of(const Input& sources, const Input& targets) {
    const auto from = items_of<const Vertex>(sources);
    const auto onto = items_of<const Vertex>(targets);
    std::vector<VertexPair> pairs(std::min(from.size(), onto.size()));
    for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i] = {from[i], onto[i]};
    return pairs;
  }

 private:
  Context context_;
  std::optional<Paths> paths_;
};

// The calls that a context and a route index both answer.

inline Context& engine_of(Searcher& searcher) { return searcher.context(); }
inline const RouteIndex& engine_of(const RouteIndex& index) { return index; }

template <class Owner>
void find_table(Owner& owner, const Input& sources, const std::optional<Input>& targets, const Output& to,
                bool hops, const Searcher::Limit& limit) {
  with_distances(to, [&](auto items) {
    distance_table(engine_of(owner), items_of<const Vertex>(sources), Searcher::vertices_of(targets), items,
                   {.hops = hops, .max_distance = limit, .poll = SignalPoll()});
  });
}

/// To host memory.
template <class Owner>
void find_pairs(Owner& owner, const Input& sources, const Input& targets, const Output& to, bool hops,
                const Searcher::Limit& limit) {
  std::vector<VertexPair> asked = Searcher::pairs_of(sources, targets);
  asked.resize(std::min(asked.size(), to.size()));
  const Distances found =
      pair_distances(engine_of(owner), asked, {.hops = hops, .max_distance = limit, .poll = SignalPoll()});
  with_distances(to, [&]<class Wanted>(std::span<Wanted> items) {
    const auto convert = []<class Found>(Found value) {
      return value == kUnreached<Found> ? kUnreached<Wanted> : static_cast<Wanted>(value);
    };
    std::visit([&](const auto& all) { std::transform(all.begin(), all.end(), items.begin(), convert); },
               found);
  });
}

inline void bind_calls(nb::module_& module) {
  const auto any = nb::arg().noconvert();  // a converted copy of an output would lose the result
  const auto maybe = nb::arg().noconvert().none();
  nb::class_<Searcher>(module, "Context")
      .def(nb::init<const PreparedGraph&>(), WithoutGil())
      .def("search", &Searcher::search, any, any, maybe, maybe, any, any, maybe, WithoutGil())
      .def("reached", &Searcher::reached)
      .def("distance", &Searcher::distance, WithoutGil())
      .def("route", &Searcher::route, WithoutGil())
      .def("copy_distances", &Searcher::copy_distances, any, WithoutGil())
      .def("copy_parents", &Searcher::copy_parents, any, WithoutGil())
      .def("table", find_table<Searcher>, any, maybe, any, any, maybe, WithoutGil())
      .def("pairs", find_pairs<Searcher>, any, any, any, any, maybe, WithoutGil())
      .def("components", &Searcher::components, any, any, WithoutGil())
      .def("cores", &Searcher::cores, any, WithoutGil())
      .def("topological_levels", &Searcher::topological_levels, any, WithoutGil())
      .def("walk", &Searcher::walk, maybe, any, any, any, maybe, any, any, any, any, any, maybe,
           WithoutGil());
}

}  // namespace brushfire::python
