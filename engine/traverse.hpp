#pragma once

#include <brushfire/engine/context.hpp>
#include <brushfire/engine/cpu/runner.hpp>
#include <brushfire/engine/detail/host_loop.hpp>
#include <brushfire/engine/detail/rule.hpp>
#include <brushfire/engine/executor/passes.hpp>
#include <brushfire/engine/options.hpp>
#include <brushfire/engine/prepare/raster.hpp>
#include <brushfire/engine/promises.hpp>
#include <brushfire/engine/stepper.hpp>
#include <brushfire/engine/traversal.hpp>
#include <brushfire/frontier/error.hpp>

#include <memory>
#include <span>
#include <type_traits>

#ifdef __CUDACC__
#include <brushfire/engine/gpu/runner.cuh>
#endif

// The operator interface; docs/writing-a-traversal.md is the guide. An operator is a trivially copyable
// struct, and its pointers lead to the backend's memory. A file compiled by nvcc gets both backends, and any
// other the CPU alone. Each call starts from `Seeds`, such as a `Frontier`, or from sources in host memory.
namespace brushfire {
namespace detail {
inline namespace BRUSHFIRE_BACKENDS {

template <class Rule>
Traversal traverse(Context& context, const Rule& rule, const Seeds& seeds, const Options& options) {
  static_assert(std::is_trivially_copyable_v<Rule>, "an operator is copied to the GPU byte by byte");
  Workspace& workspace = context.detail();
  return on_backend(workspace.executor(), [&](auto& backend) {
    const Progress progress = workspace.begin(seeds, options, rule.traits());
    return with_arcs_of(workspace.prepared(), rule, [&](const auto& placed) {
      auto runner = make_runner(backend, workspace, placed);
      HostLoop loop(workspace, runner, options, progress);
      while (loop.step()) {
      }
      return loop.finish();
    });
  });
}

template <class Rule>
Stepper make_stepper(Context& context, const Rule& rule, const Seeds& seeds, const Options& options) {
  static_assert(std::is_trivially_copyable_v<Rule>, "an operator is copied to the GPU byte by byte");
  Workspace& workspace = context.detail();
  return on_backend(workspace.executor(), [&](auto& backend) {
    const Progress progress = workspace.begin(seeds, options, rule.traits(), Pace::kStepped);
    backend.wait();
    return with_arcs_of(workspace.prepared(), rule, [&](const auto& placed) {
      using Runner = decltype(make_runner(backend, workspace, placed));
      return Stepper(workspace, std::make_unique<Runner>(workspace, placed), options, progress);
    });
  });
}

}  // namespace BRUSHFIRE_BACKENDS
}  // namespace detail

inline namespace BRUSHFIRE_BACKENDS {

/// Labels each vertex with its level: the fewest arcs from a source. The operator may have any of these
/// filters:
///
///     BRUSHFIRE_HD bool admits(Vertex from, Vertex to) const;  // whether to follow an arc
///     BRUSHFIRE_HD bool admits(const Arc& arc) const;          // the same, knowing its edge
///     BRUSHFIRE_HD bool enters(Vertex vertex) const;           // whether to enter a vertex; sources aside
///
/// They must be pure. They may be asked about any vertices, in any order, many times. `kRunsOnHost` is as for
/// `relax`.
template <class Operator>
Traversal discover(Context& context, const Operator& op, const Seeds& seeds, const Options& options = {}) {
  return detail::traverse(context, detail::DiscoverRule<Operator>{op}, seeds, options);
}

/// Improves labels along arcs until none can improve, the best first. The operator has:
///
///     using Label = ...;  // std::uint32_t, std::uint64_t, std::int64_t or double; it must hold the weights
///     BRUSHFIRE_HD Label extend(Label label, Label weight) const;
///     // or, to know the arc too: Label extend(Label label, Label weight, const Arc& arc) const;
///
/// `extend` must be pure, and never make a worse label of a better one. The operator may also have:
///
///     static constexpr bool kHighestWins = true;  // by default the lowest label is the best
///     BRUSHFIRE_HD bool admits(const Arc& arc) const;  // whether to follow an arc; pure, as `extend` is
///     Label start;        // of a source; by default 0, or the highest label if that wins
///     Promises promises;  // by default none
///     void watch(const Traversal& so_far, bool converged) const;
///     static constexpr bool kRunsOnHost = true;  // it reads no GPU memory, so the host may take a turn
///
/// Without `Promises::never_better` labels may improve for ever round a cycle. `watch` is then called on the
/// host when they seem to, and once more at the end; it can throw to end the traversal.
template <class Operator>
Traversal relax(Context& context, const Operator& op, const Seeds& seeds, const Options& options = {}) {
  return detail::traverse(context, detail::RelaxRule<Operator>{op}, seeds, options);
}

/// Visits every arc that leaves the frontier, exactly once in each round, until a frontier is empty. The
/// operator keeps its own state, and has one of:
///
///     BRUSHFIRE_HD bool visit(Vertex from, Vertex to) const;
///     BRUSHFIRE_HD bool visit(Vertex from, Vertex to, double weight) const;
///     BRUSHFIRE_HD bool visit(const Arc& arc) const;
///
/// If any visit returns true, `to` is in the next frontier, once. Visits run at the same time, so they need
/// atomics; a round sees all that earlier rounds wrote. A vertex's label is the last round whose frontier
/// held it, and `Options::max_distance` bounds the rounds.
template <class Operator>
Traversal advance(Context& context, const Operator& op, const Seeds& seeds, const Options& options = {}) {
  return detail::traverse(context, detail::AdvanceRule<Operator>{op}, seeds, options);
}

// The same three, for a caller who takes the rounds one at a time.

template <class Operator>
Stepper begin_discover(Context& context, const Operator& op, const Seeds& seeds,
                       const Options& options = {}) {
  return detail::make_stepper(context, detail::DiscoverRule<Operator>{op}, seeds, options);
}

template <class Operator>
Stepper begin_relax(Context& context, const Operator& op, const Seeds& seeds, const Options& options = {}) {
  return detail::make_stepper(context, detail::RelaxRule<Operator>{op}, seeds, options);
}

template <class Operator>
Stepper begin_advance(Context& context, const Operator& op, const Seeds& seeds, const Options& options = {}) {
  return detail::make_stepper(context, detail::AdvanceRule<Operator>{op}, seeds, options);
}

// All six, from sources in host memory.

template <class Operator>
Traversal discover(Context& context, const Operator& op, std::span<const Vertex> sources,
                   const Options& options = {}) {
  return discover(context, op, Seeds::on_host(sources), options);
}

template <class Operator>
Traversal relax(Context& context, const Operator& op, std::span<const Vertex> sources,
                const Options& options = {}) {
  return relax(context, op, Seeds::on_host(sources), options);
}

template <class Operator>
Traversal advance(Context& context, const Operator& op, std::span<const Vertex> sources,
                  const Options& options = {}) {
  return advance(context, op, Seeds::on_host(sources), options);
}

template <class Operator>
Stepper begin_discover(Context& context, const Operator& op, std::span<const Vertex> sources,
                       const Options& options = {}) {
  return begin_discover(context, op, Seeds::on_host(sources), options);
}

template <class Operator>
Stepper begin_relax(Context& context, const Operator& op, std::span<const Vertex> sources,
                    const Options& options = {}) {
  return begin_relax(context, op, Seeds::on_host(sources), options);
}

template <class Operator>
Stepper begin_advance(Context& context, const Operator& op, std::span<const Vertex> sources,
                      const Options& options = {}) {
  return begin_advance(context, op, Seeds::on_host(sources), options);
}

}  // namespace BRUSHFIRE_BACKENDS
}  // namespace brushfire
