// Core numbers by peeling (Matula and Beck): take the vertices of least degree, and lower their neighbours'
// degrees. A vertex's core number is the least degree in the graph when it goes, or an earlier one if that
// was higher. Buckets do the ordering, as in Dhulipala, Blelloch and Shun's Julienne.
#include <brushfire/algorithms/cores.hpp>
#include <brushfire/algorithms/detail/peeling.hpp>
#include <brushfire/algorithms/detail/result.hpp>
#include <brushfire/engine/execute.hpp>

namespace brushfire {
namespace {

struct WriteDegree {
  Adjacency graph;
  Priority* degrees;
  BRUSHFIRE_HD void operator()(Vertex vertex) const { degrees[vertex] = graph.degree(vertex); }
};

}  // namespace

std::uint32_t cores(Context& context, std::span<std::uint32_t> numbers, const CoreOptions& options) {
  context.graph().detail().require_stored_arcs("finding cores");
  const detail::Result result(context, numbers, context.graph().vertices(), "core numbers");
  const PollScope polling(context, options.poll);
  Context& simple = context.simple();
  const Frontier all = Frontier::all(simple);
  for_each(simple, all, WriteDegree{simple.graph().adjacency(), result.data()});
  Buckets buckets(simple, result.items());
  detail::peel(buckets);
  result.deliver();
  return buckets.priority();
}

Cores cores(Context& context, const CoreOptions& options) {
  const Array<std::uint32_t> numbers(context.graph().vertices());
  return {numbers, cores(context, numbers.span(), options)};
}

}  // namespace brushfire
