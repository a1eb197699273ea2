#pragma once

#include <brushfire/algorithms/analyses/partners.hpp>
#include <brushfire/algorithms/analyses/pivots.hpp>
#include <brushfire/algorithms/detail/shortest_each.hpp>
#include <brushfire/engine/batch/functor_sink.hpp>
#include <brushfire/engine/execute.hpp>

#include <bit>
#include <span>
#include <vector>

// What the clients of many searches have in common.
namespace brushfire::detail {

/// Refuses a raster, or a negative weight. `what` is the message's word for the analysis.
void check_graph_for(const Context& context, const AnalysisOptions& options, const char* what);
/// Throws InputError unless there are `count`, all finite and none negative.
void check_amounts(std::span<const double> amounts, std::size_t count, const char* each);

/// This process's share of the sources.
std::vector<Vertex> deal(std::vector<Vertex> sources, const AnalysisOptions& options);
/// Brings sums to the host, with those of any partners.
Array<double> collect(const Context& context, const Array<double>& sums, const AnalysisOptions& options);

/// A distance that is not negative, as an integer that orders alike.
template <class Labelled, class... Where>
BRUSHFIRE_HD std::uint64_t ordinal(bool real, const Labelled& labelled, Where... where) {
  return real ? std::bit_cast<std::uint64_t>(labelled.template label<double>(where...))
              : labelled.template label<std::uint64_t>(where...);
}

/// An atomic maximum.
BRUSHFIRE_HD inline void raise_to(std::uint64_t* cell, std::uint64_t offer) {
  if (offer > atomic_read(cell))
    atomic_update(cell, [offer](std::uint64_t before) { return Maximum{}(before, offer); });
}

inline namespace BRUSHFIRE_BACKENDS {

/// Runs the searches for shortest paths that `options` ask for; see search_each.hpp for the sink.
template <class Sink = Nothing>
void analyse(Context& context, Searches searches, const AnalysisOptions& options, const Sink& sink = {}) {
  searches.progress = options.progress;
  searches.poll = options.poll;
  batch::FunctorSink erased(sink);
  shortest_each(context, options.hops, searches, erased.or_null());
}

}  // namespace BRUSHFIRE_BACKENDS
}  // namespace brushfire::detail
