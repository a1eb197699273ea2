#include <brushfire/algorithms/analyses/analysis.hpp>

#include <algorithm>
#include <cmath>
#include <string>

namespace brushfire::detail {

void check_graph_for(const Context& context, const AnalysisOptions& options, const char* what) {
  context.graph().detail().require_stored_arcs(what);
  if (options.hops || !(context.graph().min_weight() < 0)) return;
  throw InputError(std::string("the graph has a negative weight, which has no meaning for ") + what +
                   ": count hops, or give other weights");
}

void check_amounts(std::span<const double> amounts, std::size_t count, const char* each) {
  if (amounts.size() != count) {
    throw InputError("there are " + std::to_string(amounts.size()) + " amounts, but one is needed for each " +
                     each + ", which makes " + std::to_string(count));
  }
  const auto bad =
      std::ranges::find_if(amounts, [](double amount) { return !std::isfinite(amount) || amount < 0; });
  if (bad == amounts.end()) return;
  throw InputError("amount " + std::to_string(bad - amounts.begin()) + " is " +
                   (std::isnan(*bad) ? "NaN"
                    : *bad < 0       ? "negative"
                                     : "infinite") +
                   ", but amounts must be finite and 0 or more");
}

/// In turn, since neighbouring sources tend to cost alike.
std::vector<Vertex> deal(std::vector<Vertex> sources, const AnalysisOptions& options) {
  if (options.detail == nullptr) return sources;
  std::vector<Vertex> own;
  for (std::size_t i = options.detail->rank; i < sources.size(); i += options.detail->count)
    own.push_back(sources[i]);
  return own;
}

Array<double> collect(const Context& context, const Array<double>& sums, const AnalysisOptions& options) {
  const Array<double> on_host = context.detail().executor().to_host(sums);
  if (options.detail != nullptr) options.detail->add(on_host.span());
  return on_host;
}

}  // namespace brushfire::detail
