#include <brushfire/algorithms/detail/given_rows.hpp>
#include <brushfire/algorithms/sample/chances.hpp>
#include <brushfire/engine/execute.hpp>

#include <cfloat>
#include <cmath>

namespace brushfire::detail::samples {
namespace {

struct ChanceColumns {
  Array<double> running;
  Array<std::uint32_t> places;
};

BRUSHFIRE_HD bool can_be_drawn(double weight) { return weight > 0 && weight <= DBL_MAX; }

struct FindUnusable {
  WeightColumn weights;

  BRUSHFIRE_HD std::uint64_t operator()(std::uint64_t arc) const {
    return weights.at<double>(arc) >= 0 ? kNoArc : arc;
  }
};

/// Arcs go by the exponent of their weight, which is order enough, and then by their place. No two keys of a
/// row are equal, so every backend sorts alike.
struct WriteSortKey {
  std::int64_t* keys;
  std::uint32_t* places;

  BRUSHFIRE_HD void operator()(const Rows& rows, std::uint64_t arc, Vertex from, Vertex /*to*/) const {
    constexpr int kBelowAnyExponent = DBL_MIN_EXP - DBL_MANT_DIG - 1;
    const auto weight = rows.weights.at<double>(arc);
    const std::int64_t rank = can_be_drawn(weight) ? ilogb(weight) - kBelowAnyExponent : 0;
    places[arc] = static_cast<std::uint32_t>(arc - rows.offset(from));
    keys[arc] = rank << 32 | places[arc];
  }
};

/// One worker adds a whole row, since a sum of reals depends on its order.
struct SumRow {
  Rows rows;
  const std::uint32_t* places;
  double* running;

  BRUSHFIRE_HD void operator()(std::uint64_t vertex) const {
    // Scaled weights lie within 2^±kReach, where no sum overflows and no fraction of one underflows.
    constexpr int kReach = 950;
    const Row row = rows.row(static_cast<Vertex>(vertex));
    if (row.count == 0) return;
    const auto weight_at = [&](std::uint64_t arc) {
      return rows.weights.at<double>(row.begin + read_only<std::uint32_t>(places, arc));
    };
    const double heaviest = weight_at(row.end() - 1);
    const int shift = can_be_drawn(heaviest) ? kReach - ilogb(heaviest) : 0;
    const double lightest = ldexp(1.0, -kReach);
    double sum = 0;
    for (std::uint64_t arc = row.begin; arc < row.end(); ++arc) {
      const double weight = weight_at(arc);
      if (can_be_drawn(weight)) sum += fmax(ldexp(weight, shift), lightest);
      running[arc] = sum;
    }
  }
};

ChanceColumns make_chances(Context& context) {
  Executor& executor = context.detail().executor();
  const Vertex vertices = context.graph().vertices();
  const std::uint64_t arcs = context.graph().arcs();
  const Held<WeightColumn> weights = weights_as_given(context);
  const std::uint64_t unusable = reduce(context, arcs, kNoArc, FindUnusable{weights.view}, Minimum{});
  if (unusable != kNoArc)
    refuse_weight(context, weights.view, unusable, "a weighted sample needs weights of 0 or more");

  Rows rows = rows_as_given(context);
  rows.weights = weights.view;
  const Array<std::uint32_t> places = context.allocate<std::uint32_t>(arcs);
  const Array<double> running = context.allocate<double>(arcs);
  auto* const keys = reinterpret_cast<std::int64_t*>(running.data());  // the sums take their place
  launch_each(executor, RowArcs{rows, {nullptr, vertices}, arcs}, WriteSortKey{keys, places.data()});
  const SortColumns columns{keys, places.data()};
  executor.sort_rows(rows, vertices, arcs, sizeof(std::int64_t), columns, columns);
  launch_each(executor, Indices{vertices, vertices + arcs}, SumRow{rows, places.data(), running.data()});
  executor.wait();
  return {running, places};
}

}  // namespace

Chances chances_of(Context& context) {
  const PreparedGraph& graph = context.graph();
  if (graph.weight_type() == WeightType::kUnit || graph.arcs() == 0) return {};
  const ChanceColumns& columns =
      table_of<Lazy<ChanceColumns>>(graph).get([&] { return make_chances(context); });
  return {columns.running.data(), columns.places.data()};
}

}  // namespace brushfire::detail::samples
