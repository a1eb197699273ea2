// A table is a search from each source, whose sink writes a row. With far fewer targets than sources it is a
// search from each target along reversed arcs, whose sink writes a column. The searches run on a context, or
// are the sweeps of a route index.
#include <brushfire/algorithms/detail/shortest_each.hpp>
#include <brushfire/algorithms/distances.hpp>
#include <brushfire/algorithms/distances/grouped_pairs.hpp>
#include <brushfire/algorithms/distances/reweighted.hpp>
#include <brushfire/algorithms/distances/table.hpp>
#include <brushfire/algorithms/route_index/state.hpp>
#include <brushfire/engine/detail/settings.hpp>
#include <brushfire/frontier/error.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace brushfire {
namespace {

using detail::is_real;
using detail::Table;
using detail::batch::Columns;

/// Columns are complete before any row is, so a streamed table is turned round this many entries at a time.
constexpr std::size_t kTurnedEntries = std::size_t{1} << 25;

/// Where the rows go: to a buffer, or else to `take`.
template <class Entry>
struct Destination {
  Entry* buffer = nullptr;
  std::function<void(std::size_t row, const void* entries)> take{};
};

Columns columns_of(const Searches& searches, Vertex vertices) {
  if (!searches.targets) return {nullptr, nullptr, vertices};
  if (!searches.starts.empty()) return {searches.targets->data(), searches.starts.data()};
  return {searches.targets->data(), nullptr, searches.targets->size()};
}

// What differs between a context and an index.

Vertex vertices_of(const Context& context) { return context.graph().vertices(); }
Vertex vertices_of(const RouteIndex& index) { return index.vertices(); }
bool gives_reals(const Context& context, bool hops) { return is_real(context.graph(), hops); }
bool gives_reals(const RouteIndex& index, bool /*hops*/) { return index.detail().metric.real; }
bool may_reverse(Context& context, bool hops) { return detail::reverses_exactly(context, hops); }
bool may_reverse(const RouteIndex& /*index*/, bool /*hops*/) { return true; }

void search_into(Context& context, bool hops, bool reversed, const Searches& searches, Table& table) {
  detail::shortest_each(reversed ? context.reversed() : context, hops, searches, &table);
}

void search_into(const RouteIndex& index, bool hops, bool reversed, const Searches& searches, Table& table) {
  using Kind = detail::hierarchy::Entries::Kind;
  const detail::RouteCall call(index, hops);
  if (reversed || table.take_row || !call.customized().executor.reaches(table.buffer))
    return sweep(call.customized(), reversed, searches, table);
  sweep(call.customized(), searches, {table.buffer, table.doubles() ? Kind::kDoubles : Kind::kIntegers});
}

template <class Entry, class Engine>
void fill_forwards(Engine& engine, bool hops, const Searches& searches, const Destination<Entry>& to) {
  Table table(columns_of(searches, vertices_of(engine)), std::is_same_v<Entry, double>);
  table.buffer = to.buffer;
  table.take_row = to.take;
  search_into(engine, hops, false, searches, table);
}

/// Takes `slice` sources at a time.
template <class Entry, class Engine>
void fill_backwards(Engine& engine, bool hops, const Searches& asked, const Destination<Entry>& to,
                    std::size_t slice) {
  const std::size_t width = asked.targets->size();
  const std::size_t rows = asked.sources.size();
  const Array<Entry> staging(to.take ? slice * width : 0);
  for (std::size_t first = 0; first < rows; first += slice) {
    const std::size_t count = std::min(slice, rows - first);
    Searches turned = asked;
    turned.sources = *asked.targets;
    turned.targets = asked.sources.subspan(first, count);
    if (asked.progress)
      turned.progress = [&](std::size_t done, std::size_t) {
        asked.progress(first + count * done / width, rows);
      };
    Table table(columns_of(turned, 0), std::is_same_v<Entry, double>);
    table.buffer = to.take ? staging.data() : to.buffer + first * width;
    table.turned_width = width;
    search_into(engine, hops, true, turned, table);
    for (std::size_t row = 0; to.take && row < count; ++row)
      to.take(first + row, staging.data() + row * width);
  }
}

/// Fills the table of a graph without negative weights, and corrects its rows as they come.
template <class Entry>
void fill_reweighted(Context& context, Searches searches, const Destination<Entry>& to) {
  const detail::KeyFormat format = detail::KeyFormat::of<std::int64_t>(false);
  const auto limit =
      format.label<std::int64_t>(detail::limit_of({.max_distance = searches.max_distance}, format));
  const detail::Reweighted reweighted = detail::reweight(context, searches.sources, searches.poll);
  const Columns columns = columns_of(searches, context.graph().vertices());
  std::vector<Entry> entries;
  const auto correct = [&](std::size_t row, const void* reduced) {
    const Vertex* targets = columns.targets_of(row);
    const std::int64_t of_source = reweighted.potentials[searches.sources[row]];
    entries.assign(columns.entries(row), kUnreached<Entry>);
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const std::int64_t found = static_cast<const std::int64_t*>(reduced)[i];
      if (found == kUnreached<std::int64_t>) continue;
      const std::int64_t distance =
          found - of_source + reweighted.potentials[targets != nullptr ? targets[i] : i];
      if (distance <= limit) entries[i] = static_cast<Entry>(distance);
    }
    if (to.take) return to.take(row, entries.data());
    context.copy(std::span(to.buffer + columns.start(row), entries.size()), entries);
  };
  searches.max_distance = {};
  Context reweighted_context(reweighted.graph);
  fill_forwards<std::int64_t>(reweighted_context, false, searches, {.take = correct});
}

template <class Entry, class Engine>
void fill(Engine& engine, Searches searches, const Destination<Entry>& to, const DistanceOptions& options) {
  searches.max_distance = options.max_distance;
  searches.progress = options.progress;
  searches.poll = options.poll;
  const Vertex vertices = vertices_of(engine);
  const std::size_t rows = searches.sources.size();
  detail::check_vertices(searches.sources, "source", vertices);
  if (searches.targets) detail::check_vertices(*searches.targets, "target", vertices);
  const Columns columns = columns_of(searches, vertices);
  if (columns.entries(0, rows) == 0) {
    for (std::size_t row = 0; to.take && row < rows; ++row) to.take(row, nullptr);
    if (options.progress && rows > 0) options.progress(rows, rows);
    return;
  }
  if constexpr (std::is_same_v<Engine, Context>) {
    if (!options.hops && detail::pays_to_reweight(engine.graph(), rows))
      return fill_reweighted(engine, searches, to);
  }
  if (searches.targets && searches.starts.empty()) {
    const std::size_t slice =
        detail::ceil_div(rows, to.take ? detail::ceil_div(rows * columns.width, kTurnedEntries) : 1);
    if (detail::kFewerToReverse * columns.width < slice && may_reverse(engine, options.hops))
      return fill_backwards(engine, options.hops, searches, to, slice);
  }
  fill_forwards(engine, options.hops, searches, to);
}

template <class Engine>
void stream_rows(Engine& engine, const Searches& searches, const RowCallback& take,
                 const DistanceOptions& options) {
  const std::size_t width = columns_of(searches, vertices_of(engine)).width;
  const auto stream = [&]<class Entry>(Destination<Entry> to) {
    to.take = [&](std::size_t row, const void* entries) {
      take(row, std::span(static_cast<const Entry*>(entries), width));
    };
    fill(engine, searches, to, options);
  };
  gives_reals(engine, options.hops) ? stream(Destination<double>{}) : stream(Destination<std::int64_t>{});
}

template <class Entry, class Engine>
void write_rows(Engine& engine, const Searches& searches, std::span<Entry> buffer,
                const DistanceOptions& options) {
  if (std::is_integral_v<Entry> && gives_reals(engine, options.hops))
    throw InputError("the weights are real, so the table must hold doubles");
  const Columns columns = columns_of(searches, vertices_of(engine));
  if (buffer.size() != columns.start(searches.sources.size())) {
    throw InputError("the table has " + std::to_string(buffer.size()) + " entries, but needs " +
                     std::to_string(searches.sources.size()) + " rows of " + std::to_string(columns.width));
  }
  fill<Entry>(engine, searches, {buffer.data()}, options);
}

template <class Entry>
Array<Entry> answer_pairs(Context& context, std::span<const VertexPair> pairs,
                          const DistanceOptions& options) {
  const detail::GroupedPairs grouped(pairs, context.graph().vertices(),
                                     [&] { return detail::reverses_exactly(context, options.hops); });
  const Array<Entry> sorted(pairs.size());
  write_rows(grouped.reversed ? context.reversed() : context, grouped.searches(), sorted.span(), options);
  Array<Entry> distances(pairs.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) distances[grouped.places[i]] = sorted[i];
  return distances;
}

}  // namespace

void distance_table(Context& context, std::span<const Vertex> sources, TableTargets targets,
                    const RowCallback& take, const DistanceOptions& options) {
  stream_rows(context, {sources, targets}, take, options);
}

void distance_table(Context& context, std::span<const Vertex> sources, TableTargets targets,
                    std::span<double> table, const DistanceOptions& options) {
  write_rows(context, {sources, targets}, table, options);
}

void distance_table(Context& context, std::span<const Vertex> sources, TableTargets targets,
                    std::span<std::int64_t> table, const DistanceOptions& options) {
  write_rows(context, {sources, targets}, table, options);
}

void distance_table(const RouteIndex& index, std::span<const Vertex> sources, TableTargets targets,
                    const RowCallback& take, const DistanceOptions& options) {
  stream_rows(index, {sources, targets}, take, options);
}

void distance_table(const RouteIndex& index, std::span<const Vertex> sources, TableTargets targets,
                    std::span<double> table, const DistanceOptions& options) {
  write_rows(index, {sources, targets}, table, options);
}

void distance_table(const RouteIndex& index, std::span<const Vertex> sources, TableTargets targets,
                    std::span<std::int64_t> table, const DistanceOptions& options) {
  write_rows(index, {sources, targets}, table, options);
}

Distances pair_distances(Context& context, std::span<const VertexPair> pairs,
                         const DistanceOptions& options) {
  if (is_real(context.graph(), options.hops)) return answer_pairs<double>(context, pairs, options);
  return answer_pairs<std::int64_t>(context, pairs, options);
}

}  // namespace brushfire
