#pragma once

#include <brushfire/engine/context.hpp>
#include <brushfire/engine/cpu/steps.hpp>
#include <brushfire/engine/detail/host_loop.hpp>
#include <brushfire/engine/detail/rule.hpp>
#include <brushfire/engine/options.hpp>
#include <brushfire/engine/traversal.hpp>
#include <brushfire/frontier/error.hpp>

#include <span>

// The operator interface. A file compiled by nvcc gets both backends, and any other the CPU alone. The two
// forms have different inline namespaces, so that one program may hold both.
#ifdef __CUDACC__
#include <brushfire/engine/gpu/steps.cuh>
#define BRUSHFIRE_BACKENDS cpu_and_gpu
#else
#define BRUSHFIRE_BACKENDS cpu_only
#endif

namespace brushfire {
namespace detail {
inline namespace BRUSHFIRE_BACKENDS {

template <class Rule>
Traversal traverse_on_backend(Context& context, const Rule& rule, std::span<const Vertex> sources,
                              const Options& options) {
  if (context.graph().backend() == Backend::kCpu) {
    return traverse<cpu::Steps<Rule>>(context.detail(), rule, sources, options);
  }
#ifdef __CUDACC__
  return traverse<gpu::Steps<Rule>>(context.detail(), rule, sources, options);
#else
  throw InputError("the graph is on the GPU, so this operator must be compiled with nvcc");
#endif
}

}  // namespace BRUSHFIRE_BACKENDS
}  // namespace detail

inline namespace BRUSHFIRE_BACKENDS {

/// Labels each vertex with its level: the fewest arcs from a source. The operator may narrow the arcs:
///
///     BRUSHFIRE_HD bool admits(Vertex from, Vertex to) const;
///
/// Its functions must be pure. They may be asked about any arc, in any order, many times.
template <class Operator>
Traversal discover(Context& context, const Operator& op, std::span<const Vertex> sources,
                   const Options& options = {}) {
  return detail::traverse_on_backend(context, detail::DiscoverRule<Operator>{op}, sources, options);
}

/// Lowers labels along arcs until none can fall, the lowest first. Sources start at 0. The operator has:
///
///     using Label = ...;  // std::uint32_t, std::uint64_t or double, able to hold the graph's weights
///     BRUSHFIRE_HD Label extend(Label label, Label weight) const;
///
/// `extend` must be pure, never give less than `label`, and never fall as either argument grows. That promise
/// lets the engine put heavy arcs off. Weights must not be negative.
template <class Operator>
Traversal relax(Context& context, const Operator& op, std::span<const Vertex> sources,
                const Options& options = {}) {
  return detail::traverse_on_backend(context, detail::RelaxRule<Operator>{op}, sources, options);
}

}  // namespace BRUSHFIRE_BACKENDS
}  // namespace brushfire

#undef BRUSHFIRE_BACKENDS
