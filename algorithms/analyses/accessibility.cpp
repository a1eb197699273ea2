// Accessibility is a search of bounded radius from each vertex, whose sink sums the amounts. Where few
// vertices have an amount, it is one from each of those along reversed arcs, whose sink hands the amount out.
#include <brushfire/algorithms/accessibility.hpp>
#include <brushfire/algorithms/analyses/analysis.hpp>
#include <brushfire/algorithms/route_index/state.hpp>

#include <cmath>
#include <string>

namespace brushfire {
namespace {

/// Handing out needs atomics, so it must save a share of the searches.
constexpr std::size_t kFewerToHandOut = 2;

struct Amounts {
  const double* amounts;
  double decay;
  const Vertex* sources;
  double* values;

  [[nodiscard]] BRUSHFIRE_HD double worth(Vertex place, const Reach& reach) const {
    const double amount = amounts[place];
    return decay == 0 || amount == 0 ? amount : amount * std::exp(-decay * reach.label<double>());
  }
};

struct SumAmounts : Amounts {
  using Total = double;

  BRUSHFIRE_HD void operator()(const Reach& reach, double& total) const {
    total += worth(reach.vertex, reach);
  }
  BRUSHFIRE_HD static void merge(double& total, double part) { total += part; }
  BRUSHFIRE_HD void finish(std::uint64_t search, double total) const { values[sources[search]] = total; }
};

struct HandOutAmount : Amounts {
  BRUSHFIRE_HD void operator()(const Reach& reach) const {
    atomic_add(values + reach.vertex, worth(sources[reach.search], reach));
  }
};

/// The vertices that have an amount.
std::vector<Vertex> places_of(std::span<const double> amounts, Vertex vertices, double decay) {
  detail::check_amounts(amounts, vertices, "vertex");
  if (!std::isfinite(decay) || decay < 0)
    throw InputError("the decay must be finite and 0 or more, not " + std::to_string(decay));
  std::vector<Vertex> places = detail::list_pivots({}, vertices);
  std::erase_if(places, [&](Vertex vertex) { return amounts[vertex] == 0; });
  return places;
}

/// `search(searches, sink)` runs them, along reversed arcs if `backwards`.
template <class Search>
Array<double> sum_amounts(Context& context, std::span<const double> amounts,
                          const std::vector<Vertex>& places, Distance max_distance, double decay,
                          bool backwards, const AnalysisOptions& options, const Search& search) {
  const Vertex vertices = context.graph().vertices();
  const std::vector<Vertex> own =
      detail::deal(backwards ? places : detail::list_pivots({}, vertices), options);
  const Array<Vertex> sources = context.upload(own);
  const Array<double> uploaded = context.upload(amounts);
  const Array<double> values = filled(context, vertices, 0.0);
  const Amounts sink{uploaded.data(), decay, sources.data(), values.data()};
  Searches searches{.sources = own, .progress = options.progress, .poll = options.poll};
  std::visit([&](auto radius) { searches.max_distance = radius; }, max_distance);
  const auto search_for = [&](const auto& functor) {
    detail::batch::FunctorSink erased(functor);
    search(searches, erased);
  };
  backwards ? search_for(HandOutAmount{sink}) : search_for(SumAmounts{sink});
  return detail::collect(context, values, options);
}

}  // namespace

Array<double> accessibility(Context& context, std::span<const double> amounts, Distance max_distance,
                            double decay, const AnalysisOptions& options) {
  detail::check_graph_for(context, options, "accessibility");
  const std::vector<Vertex> places = places_of(amounts, context.graph().vertices(), decay);
  const bool backwards =
      kFewerToHandOut * places.size() < amounts.size() && detail::reverses_exactly(context, options.hops);
  const auto search = [&](const Searches& searches, detail::batch::AnySink& sink) {
    detail::shortest_each(backwards ? context.reversed() : context, options.hops, searches, &sink);
  };
  return sum_amounts(context, amounts, places, max_distance, decay, backwards, options, search);
}

Array<double> accessibility(const RouteIndex& index, std::span<const double> amounts, Distance max_distance,
                            double decay, const AnalysisOptions& options) {
  const std::vector<Vertex> places = places_of(amounts, index.vertices(), decay);
  const bool backwards = kFewerToHandOut * places.size() < amounts.size();
  DistanceOptions limit{.hops = options.hops};
  std::visit([&](auto radius) { limit.max_distance = radius; }, max_distance);
  if (detail::plain_searches_pay(index, places.size(), amounts.size(), 0, limit)) {
    Context context(index.graph());
    return accessibility(context, amounts, max_distance, decay, options);
  }
  const auto search = [&](const Searches& searches, detail::batch::AnySink& sink) {
    if (!searches.sources.empty())
      sweep(detail::RouteCall(index, options.hops).customized(), backwards, searches, sink);
  };
  Context memory(index.detail().topology->graph);
  return sum_amounts(memory, amounts, places, max_distance, decay, backwards, options, search);
}

}  // namespace brushfire
