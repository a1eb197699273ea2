#include "engine/operators.hpp"

#include "traversals/amplitudes.hpp"
#include "traversals/hops.hpp"
#include "traversals/neighbourhood.hpp"
#include "traversals/widest_path.hpp"

namespace brushfire::test {

Traversal hops(Context& context, Vertex source) { return example::hops(context, source); }

std::vector<Vertex> neighbourhood(Context& context, Vertex centre, std::int64_t hops,
                                  const Array<std::uint8_t>& masked) {
  return example::neighbourhood(context, centre, hops, masked);
}

Traversal widest_paths(Context& context, Vertex source) { return example::widest_paths(context, source); }

Array<Complex<double>> spread_amplitudes(Context& context, Vertex source) {
  return example::spread_amplitudes(context, source);
}

Traversal widest_paths(Context& context, Vertex source, const Options& options) {
  return relax(context, example::Narrowest{}, {&source, 1}, options);
}

Stepper begin_hops(Context& context, std::span<const Vertex> sources, const Options& options) {
  return begin_discover(context, example::FollowEveryArc{}, sources, options);
}

Stepper begin_widest(Context& context, std::span<const Vertex> sources, const Options& options) {
  return begin_relax(context, example::Narrowest{}, sources, options);
}

Stepper begin_counting(Context& context, std::span<const Vertex> sources, int* visits,
                       const Options& options) {
  return begin_advance(context, example::CountArcsIn{visits}, sources, options);
}

}  // namespace brushfire::test
