#pragma once

#include <brushfire/engine/stepper.hpp>
#include <brushfire/frontier/complex.hpp>

#include <cstdint>
#include <span>
#include <vector>

// The examples' operators, compiled once for both backends.
namespace brushfire::test {

Traversal hops(Context& context, Vertex source);
std::vector<Vertex> neighbourhood(Context& context, Vertex centre, std::int64_t hops,
                                  const Array<std::uint8_t>& masked);
Traversal widest_paths(Context& context, Vertex source);
Array<Complex<double>> spread_amplitudes(Context& context, Vertex source);

Traversal widest_paths(Context& context, Vertex source, const Options& options);
Stepper begin_hops(Context& context, std::span<const Vertex> sources, const Options& options = {});
Stepper begin_widest(Context& context, std::span<const Vertex> sources, const Options& options = {});
/// Counts the visits to each vertex, and goes on from the first.
Stepper begin_counting(Context& context, std::span<const Vertex> sources, int* visits,
                       const Options& options = {});

}  // namespace brushfire::test
