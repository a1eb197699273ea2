// A vertex's eccentricity is the highest label of its own search. Towards a few targets, it is the highest
// label that their searches along reversed arcs give it.
#include <brushfire/algorithms/analyses/analysis.hpp>

#include <algorithm>

namespace brushfire {
namespace {

/// Distances are kept as their ordinals.
struct Ordinals {
  bool real;
  const Vertex* sources;
  std::uint64_t* highest;
};

struct HighestForSource : Ordinals {
  using Total = std::uint64_t;

  BRUSHFIRE_HD void operator()(const Reach& reach, Total& total) const {
    merge(total, detail::ordinal(real, reach));
  }
  BRUSHFIRE_HD static void merge(Total& total, Total part) { total = part > total ? part : total; }
  BRUSHFIRE_HD void finish(std::uint64_t search, Total total) const { highest[sources[search]] = total; }
};

struct RaiseAtTarget : Ordinals {
  BRUSHFIRE_HD void operator()(const Reach& reach) const {
    detail::raise_to(highest + reach.vertex, detail::ordinal(real, reach));
  }
};

template <class Length>
Array<Length> as_lengths(const Array<std::uint64_t>& ordinals) {
  const Array<Length> lengths(ordinals.size());
  std::ranges::transform(ordinals, lengths.begin(),
                         [](std::uint64_t bits) { return std::bit_cast<Length>(bits); });
  return lengths;
}

}  // namespace

Distances eccentricity(Context& context, const Pivots& targets, const AnalysisOptions& options) {
  detail::check_graph_for(context, options, "eccentricity");
  const Vertex vertices = context.graph().vertices();
  const std::vector<Vertex> pivots = detail::list_pivots(targets, vertices);
  const std::vector<Vertex> own = detail::deal(pivots, options);
  const Array<Vertex> sources = context.upload(own);
  const Array<std::uint64_t> ordinals = filled(context, vertices, std::uint64_t{0});
  const Ordinals highest{detail::is_real(context.graph(), options.hops), sources.data(), ordinals.data()};
  if (pivots.size() == vertices) {
    detail::analyse(context, {own}, options, HighestForSource{highest});
  } else {
    detail::analyse(context.reversed(), {own}, options, RaiseAtTarget{highest});
  }
  const Array<std::uint64_t> found = context.download(ordinals);
  if (options.detail != nullptr) options.detail->keep_highest(found.span());
  return highest.real ? Distances(as_lengths<double>(found)) : as_lengths<std::int64_t>(found);
}

}  // namespace brushfire
