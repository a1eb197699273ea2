// What walks need beside a prepared graph.
#include <brushfire/algorithms/walk/tables.hpp>
#include <brushfire/engine/execute.hpp>
#include <brushfire/engine/prepare/passes.hpp>

#include <algorithm>

namespace brushfire::detail::walks {
namespace {

struct AscendingRows {
  Array<Vertex> targets;  ///< Empty if the rows ascend as they were given.
  bool parallel_arcs = false;
};

struct WalkTables {
  Lazy<Array<std::uint64_t>> given_shares;
  Lazy<AscendingRows> ascending;
  Lazy<Array<std::uint64_t>> ascending_shares;
};

/// The engine sorts signed keys.
struct FlipSign {
  const Vertex* from;
  Vertex* to;

  BRUSHFIRE_HD void operator()(std::uint64_t arc) const { to[arc] = from[arc] ^ 0x8000'0000U; }
};

/// For each arc of the rows sorted by target, its place in the row as given. Parallel arcs come in any order,
/// which changes no walk, since they lead to the same vertex.
Array<Vertex> sort_by_target(Context& context, const Rows& given, Vertex* targets) {
  Executor& executor = context.detail().executor();
  const Vertex vertices = context.graph().vertices();
  const std::uint64_t arcs = context.graph().arcs();
  const Array<Vertex> places = executor.scratch<Vertex>(arcs);
  number_within_rows(executor, given, vertices, arcs, places.data());
  for_each(context, arcs, FlipSign{given.targets, targets});
  const SortColumns columns{targets, places.data()};
  executor.sort_rows(given, vertices, arcs, sizeof(Vertex), columns, columns);
  for_each(context, arcs, FlipSign{targets, targets});
  return places;
}

AscendingRows make_ascending(Context& context, Rows rows) {
  const auto strictly_ascend = [&] {
    return survey_rows(context.detail().executor(), rows, context.graph().vertices(), context.graph().arcs())
        .ascending;
  };
  if (strictly_ascend()) return {};
  const Array<Vertex> targets = context.allocate<Vertex>(context.graph().arcs());
  sort_by_target(context, rows, targets.data());
  rows.targets = targets.data();
  return {targets, !strictly_ascend()};
}

/// Fills `running` from the weights of `rows`. Returns the first arc that no walk can use, or `kNoArc`.
std::uint64_t sum_all_shares(Context& context, Mover& mover, const Rows& rows, const Poll& poll,
                             std::uint64_t* running) {
  constexpr std::uint64_t kRowsBetweenPolls = 1 << 20;
  const std::uint64_t vertices = context.graph().vertices();
  for (std::uint64_t first = 0; first < vertices; first += kRowsBetweenPolls) {
    if (poll) poll();
    const auto last = static_cast<Vertex>(std::min(first + kRowsBetweenPolls, vertices));
    const std::uint64_t bad = mover.sum_shares(rows, static_cast<Vertex>(first), last, running);
    if (bad != kNoArc) return bad;
  }
  return kNoArc;
}

/// The weights, in the order of the rows sorted by target.
Array<std::byte> sort_weights(Context& context, Rows given) {
  Executor& executor = context.detail().executor();
  const std::uint64_t arcs = context.graph().arcs();
  const std::size_t weight_bytes = bytes_of(given.weights.type);
  const Array<Vertex> places = sort_by_target(context, given, executor.scratch<Vertex>(arcs).data());
  const Array<std::byte> weights = executor.scratch<std::byte>(arcs * weight_bytes);
  // The weights ride along as edges.
  given.edges = {given.weights.data, weight_bytes == 8};
  permute_within_rows(executor, given, context.graph().vertices(), arcs,
                      {nullptr, places.data(), {}, false, {weights.data(), given.edges.wide}});
  executor.wait();
  return weights;
}

Array<std::uint64_t> make_shares(Context& context, Mover& mover, Rows given, bool sorted, const Poll& poll) {
  const Held<WeightColumn> weights = weights_as_given(context);
  given.weights = weights.view;
  const auto running = context.allocate<std::uint64_t>(context.graph().arcs());
  // This comes first in any case, since a refusal counts the arcs as they were given.
  if (const std::uint64_t bad = sum_all_shares(context, mover, given, poll, running.data()); bad != kNoArc) {
    refuse_weight(context, given.weights, bad,
                  "a weighted walk needs weights that are finite and not negative");
  }
  if (sorted) {
    const Array<std::byte> sorted_weights = sort_weights(context, given);
    given.weights.data = sorted_weights.data();
    sum_all_shares(context, mover, given, poll, running.data());
  }
  return running;
}

}  // namespace

void lay_rows(Context& context, Mover& mover, const WalkOptions& options, Course& course) {
  const PreparedGraph& graph = context.graph();
  const Rows given = course.rows = rows_as_given(context);
  if (graph.arcs() == 0) return;
  auto& tables = table_of<WalkTables>(graph);
  bool sorted = false;
  if (course.bias.any()) {
    const AscendingRows& ascending = tables.ascending.get([&] { return make_ascending(context, given); });
    sorted = !ascending.targets.empty();
    if (sorted) course.rows.targets = ascending.targets.data();
    course.bias.parallel_arcs = ascending.parallel_arcs;
  }
  if (!options.weighted || graph.weight_type() == WeightType::kUnit) return;
  auto& shares = sorted ? tables.ascending_shares : tables.given_shares;
  course.running_shares =
      shares.get([&] { return make_shares(context, mover, given, sorted, options.poll); }).data();
}

}  // namespace brushfire::detail::walks
