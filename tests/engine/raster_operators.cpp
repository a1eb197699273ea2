#include "engine/raster_operators.hpp"

#include <brushfire/engine/execute.hpp>

#include "traversals/climbing.hpp"

namespace brushfire::test {
namespace {

struct ListArc {
  Arc* arcs;
  std::uint32_t* size;

  [[nodiscard]] BRUSHFIRE_HD bool visit(const Arc& arc) const {
    arcs[atomic_add(size, 1)] = arc;
    return false;
  }
};

struct OnePerArc {
  BRUSHFIRE_HD std::uint64_t operator()(Vertex /*from*/, Vertex /*to*/) const { return 1; }
};

}  // namespace

Traversal climb(Context& context, Vertex source, const Array<float>& heights, Promises promises) {
  return relax(context, example::Climb{heights.data(), promises}, {&source, 1}, {.deterministic = true});
}

std::vector<Arc> list_arcs(Context& context, std::span<const Vertex> sources) {
  const Array<Arc> arcs = context.allocate<Arc>(context.graph().arcs());
  const Array<std::uint32_t> size = filled(context, 1, std::uint32_t{0});
  advance(context, ListArc{arcs.data(), size.data()}, sources);
  std::vector<Arc> listed(context.download(size)[0]);
  context.copy(listed, arcs.first(listed.size()));
  return listed;
}

std::uint64_t count_arcs(Context& context) {
  return reduce(context, arcs_of(context), std::uint64_t{0}, OnePerArc{});
}

}  // namespace brushfire::test
