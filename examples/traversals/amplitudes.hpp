// Complex amplitudes spread over a directed acyclic graph. A weight is a phase, and a vertex's amplitude is
// the sum of exp(i × total phase) over all paths from the source. A vertex passes its amplitude on once every
// arc into it has delivered, so each arc is used once however many paths there are.
#pragma once

#include <brushfire/engine/traverse.hpp>
#include <brushfire/frontier/atomics.hpp>

#include <cmath>
#include <vector>

namespace example {

using Amplitude = brushfire::Complex<double>;

struct CountArcsIn {
  int* awaited;

  [[nodiscard]] BRUSHFIRE_HD bool visit(brushfire::Vertex /*from*/, brushfire::Vertex to) const {
    return brushfire::atomic_add(&awaited[to], 1) == 0;  // the first arc to arrive goes on
  }
};

struct Deliver {
  int* awaited;
  Amplitude* amplitudes;

  [[nodiscard]] BRUSHFIRE_HD bool visit(brushfire::Vertex from, brushfire::Vertex to, double phase) const {
    brushfire::atomic_add(&amplitudes[to], amplitudes[from] * Amplitude{std::cos(phase), std::sin(phase)});
    return brushfire::atomic_add(&awaited[to], -1) == 1;  // the last arc to arrive goes on
  }
};

inline brushfire::Array<Amplitude> spread_amplitudes(brushfire::Context& context, brushfire::Vertex source) {
  std::vector<Amplitude> start(context.graph().vertices(), Amplitude{0, 0});
  start.at(source) = {1, 0};
  const auto amplitudes = context.upload(start);
  const auto awaited = context.upload(std::vector<int>(start.size()));
  brushfire::advance(context, CountArcsIn{awaited.data()}, {&source, 1});
  brushfire::advance(context, Deliver{awaited.data(), amplitudes.data()}, {&source, 1});
  return context.download(amplitudes);
}

}  // namespace example
