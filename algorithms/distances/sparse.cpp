// Sparse rows are a sink that lists each reach, so a local search costs what it touches. With few targets
// they are picked from a table, which searches from those.
#include <brushfire/algorithms/detail/shortest_each.hpp>
#include <brushfire/algorithms/distances.hpp>
#include <brushfire/algorithms/distances/nearest_rounds.hpp>
#include <brushfire/algorithms/distances/picked_rows.hpp>
#include <brushfire/algorithms/distances/reweighted.hpp>
#include <brushfire/engine/executor/passes.hpp>
#include <brushfire/frontier/cpu/team.hpp>

#include <algorithm>
#include <limits>
#include <memory>
#include <tuple>
#include <vector>

namespace brushfire {
namespace {

using detail::batch::Finished;

/// A row of so few entries costs less than a local search.
constexpr std::size_t kFewTargets = 64;

template <class Length>
struct Hit {
  Length distance;
  std::uint64_t column;
  Vertex vertex;
  std::uint32_t search;
};

template <class Length>
struct ListHits {
  Finished found;

  template <class List>
  BRUSHFIRE_HD void operator()(detail::batch::Share share, List& list) const {
    found.for_each_reach(share, [&](const Reach& reach) {
      list.append({reach.label<Length>(), reach.target, reach.vertex, share.search});
    });
  }
};

/// Keeps the `most` nearest of each row, or if that is 0 all, in the order of the columns.
template <class Length>
class SparseRows final : public detail::batch::AnySink {
 public:
  using Hits = std::vector<Hit<Length>>;

  SparseRows(std::size_t most, const SparseRowCallback& take_row) : most_(most), take_row_(take_row) {
    bytes_per_reach = sizeof(Hit<Length>);
  }

  void open(std::size_t first, std::size_t searches) override {
    first_ = first;
    rows_.resize(std::max(searches, rows_.size()));
  }

  void take(detail::Executor& executor, const Finished& found) override {
    const detail::batch::Sharing sharing(found, executor.on_host());
    Array<Hit<Length>> hits;
    detail::List<Hit<Length>> list{nullptr, found.searches * found.longest + 1};
    while (list.size > list.capacity) {  // again only where targets repeat
      hits = executor.scratch<Hit<Length>>(list.size);
      list = {hits.data(), 0, hits.size()};
      fold(executor, sharing.workers, sharing.of(ListHits<Length>{found}),
           detail::Folding<detail::Nothing, detail::Nothing, Hit<Length>>{{}, {}, &list});
    }
    Hits* const rows = rows_.data() + (found.first - first_);
    if (found.searches == 1) rows->reserve(list.size);
    for (const Hit<Length>& hit : executor.to_host(hits.first(list.size))) rows[hit.search].push_back(hit);
    if (found.searches == 1) return put_in_order(*rows);
#pragma omp parallel for num_threads(detail::cpu::threads_for(list.size)) schedule(dynamic)
    for (std::uint32_t search = 0; search < found.searches; ++search) put_in_order(rows[search]);
  }

  void close(std::size_t first, std::size_t searches) override {
    for (std::size_t row = 0; row < searches; ++row) deliver(first + row, std::exchange(rows_[row], {}));
  }

  /// From a row of a table.
  void pick(std::size_t row, std::span<const Length> distances, const TableTargets& targets) {
    picked_.clear();
    Length farthest = std::numeric_limits<Length>::max();  // that could be kept
    for (std::size_t column = 0; column < distances.size(); ++column) {
      if (distances[column] == kUnreached<Length> || distances[column] > farthest) continue;
      picked_.push_back(
          {distances[column], column, targets ? (*targets)[column] : static_cast<Vertex>(column), 0});
      if (most_ == 0 || picked_.size() / 2 < most_) continue;
      put_in_order(picked_);
      farthest = picked_.back().distance;
    }
    if (most_ > 0) put_in_order(picked_);
    deliver(row, picked_);
  }

 private:
  void put_in_order(Hits& hits) const {
    if (most_ == 0) return static_cast<void>(std::ranges::sort(hits, {}, &Hit<Length>::column));
    const std::size_t kept = std::min(most_, hits.size());
    std::ranges::partial_sort(
        hits, hits.begin() + static_cast<std::ptrdiff_t>(kept), {},
        [](const Hit<Length>& hit) { return std::tuple(hit.distance, hit.vertex, hit.column); });
    hits.resize(kept);
  }

  void deliver(std::size_t row, const Hits& hits) {
    columns_.resize(hits.size());
    distances_.resize(hits.size());
    std::ranges::transform(hits, columns_.begin(), &Hit<Length>::column);
    std::ranges::transform(hits, distances_.begin(), &Hit<Length>::distance);
    take_row_(row, {columns_, std::span<const Length>(distances_)});
  }

  std::size_t most_;
  const SparseRowCallback& take_row_;
  std::size_t first_ = 0;
  std::vector<Hits> rows_;
  Hits picked_;
  std::vector<std::uint64_t> columns_;
  std::vector<Length> distances_;
};

/// To meet k of t targets, a search sweeps about k / t of the graph.
bool table_pays(Context& context, std::size_t sources, const TableTargets& targets, std::size_t most,
                const DistanceOptions& options) {
  if (!options.hops && detail::pays_to_reweight(context.graph(), sources)) return true;
  if (!targets || 4 * targets->size() > sources) return false;
  const bool local = !std::holds_alternative<std::monostate>(options.max_distance);
  const auto count = static_cast<double>(targets->size());
  const bool few =
      targets->size() <= kFewTargets ||
      (!local && (most == 0 || count * count < static_cast<double>(sources) * static_cast<double>(most)));
  return few && detail::reverses_exactly(context, options.hops);
}

template <class Length>
RowCallback picker(TableTargets targets, std::size_t most, const SparseRowCallback& take) {
  return [rows = std::make_shared<SparseRows<Length>>(most, take), targets](std::size_t row, TableRow all) {
    rows->pick(row, std::get<std::span<const Length>>(all), targets);
  };
}

template <class Length>
void stream_sparse_rows(Context& context, std::span<const Vertex> sources, const TableTargets& targets,
                        std::size_t most, const SparseRowCallback& take, const DistanceOptions& options) {
  if (table_pays(context, sources.size(), targets, most, options))
    return distance_table(context, sources, targets, picker<Length>(targets, most, take), options);
  SparseRows<Length> rows(most, take);
  const Searches searches{.sources = sources,
                          .targets = targets,
                          .nearest = most,
                          .max_distance = options.max_distance,
                          .progress = options.progress,
                          .poll = options.poll};
  detail::shortest_each(context, options.hops, searches, &rows);
}

auto streamer(const Context& context, const DistanceOptions& options) {
  return detail::is_real(context.graph(), options.hops) ? stream_sparse_rows<double>
                                                        : stream_sparse_rows<std::int64_t>;
}

}  // namespace

RowCallback detail::pick_sparse_rows(bool real, TableTargets targets, std::size_t most,
                                     const SparseRowCallback& take) {
  return (real ? picker<double> : picker<std::int64_t>)(targets, most, take);
}

void detail::check_nearest_count(std::size_t count) {
  if (count == 0) throw InputError("the number of nearest targets must be 1 or more");
}

void within(Context& context, std::span<const Vertex> sources, TableTargets targets,
            const SparseRowCallback& take, const DistanceOptions& options) {
  streamer(context, options)(context, sources, targets, 0, take, options);
}

void nearest(Context& context, std::span<const Vertex> sources, TableTargets targets, std::size_t count,
             const SparseRowCallback& take, const DistanceOptions& options) {
  detail::check_nearest_count(count);
  if (targets && detail::find_nearest_in_rounds(context, sources, *targets, count, take, options)) return;
  streamer(context, options)(context, sources, targets, count, take, options);
}

}  // namespace brushfire
