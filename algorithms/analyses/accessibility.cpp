// Accessibility is a search of bounded radius from each vertex, whose sink sums the amounts. Where few
// vertices have an amount, it is one from each of those along reversed arcs, whose sink hands the amount out.
#include <brushfire/algorithms/accessibility.hpp>
#include <brushfire/algorithms/analyses/analysis.hpp>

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

}  // namespace

Array<double> accessibility(Context& context, std::span<const double> amounts, Distance max_distance,
                            double decay, const AnalysisOptions& options) {
  const Vertex vertices = context.graph().vertices();
  detail::check_graph_for(context, options, "accessibility");
  detail::check_amounts(amounts, vertices, "vertex");
  if (!std::isfinite(decay) || decay < 0)
    throw InputError("the decay must be finite and 0 or more, not " + std::to_string(decay));

  std::vector<Vertex> pivots = detail::list_pivots({}, vertices);
  const auto is_empty = [&](Vertex vertex) { return amounts[vertex] == 0; };
  const std::size_t places = vertices - static_cast<std::size_t>(std::ranges::count_if(pivots, is_empty));
  const bool backwards =
      kFewerToHandOut * places < vertices && detail::reverses_exactly(context, options.hops);
  if (backwards) std::erase_if(pivots, is_empty);
  const std::vector<Vertex> own = detail::deal(std::move(pivots), options);

  const Array<Vertex> sources = context.upload(own);
  const Array<double> uploaded = context.upload(amounts);
  const Array<double> values = filled(context, vertices, 0.0);
  const Amounts sink{uploaded.data(), decay, sources.data(), values.data()};
  Searches searches{own};
  std::visit([&](auto radius) { searches.max_distance = radius; }, max_distance);
  if (backwards) {
    detail::analyse(context.reversed(), searches, options, HandOutAmount{sink});
  } else {
    detail::analyse(context, searches, options, SumAmounts{sink});
  }
  return detail::collect(context, values, options);
}

}  // namespace brushfire
