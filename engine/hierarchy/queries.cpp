#include <brushfire/engine/detail/settings.hpp>
#include <brushfire/engine/executor/passes.hpp>
#include <brushfire/engine/hierarchy/sweeper.hpp>

#include <algorithm>

namespace brushfire::detail::hierarchy {
namespace {

/// The pairs between two polls, for each CPU thread and for a GPU.
constexpr std::size_t kPairsOfThread = 1 << 12;
constexpr std::size_t kPairsOfGpu = 1 << 20;
/// Of the keys that a sink gets at once, with what it holds for them.
constexpr std::uint64_t kSinkBytes = 64 << 20;

/// Memory for one call, which waits for queued work before it goes.
class CallMemory {
 public:
  explicit CallMemory(Executor& executor) : executor_(executor) {}
  CallMemory(const CallMemory&) = delete;
  CallMemory& operator=(const CallMemory&) = delete;
  ~CallMemory() { executor_.wait_quietly(); }

  template <class T>
  T* allocate(std::size_t count) {
    const Array<T> array = executor_.scratch<T>(count);
    holdings_.push_back(array.owner());
    return array.data();
  }

  /// Null for no items.
  template <class T>
  const T* upload(std::span<const T> items) {
    if (items.empty()) return nullptr;
    if (executor_.on_host()) return items.data();
    T* const copy = allocate<T>(items.size());
    executor_.send(copy, items.data(), items.size_bytes());
    return copy;
  }

 private:
  Executor& executor_;
  Holdings holdings_;
};

template <class Length>
Length longest_within(const Searches& searches) {
  constexpr KeyFormat kFormat = kKeysOf<Length>;
  const std::uint64_t limit = limit_of({.max_distance = searches.max_distance}, kFormat);
  if (kFormat.label<double>(limit) < 0) throw InputError("max_distance is negative, and no distance is");
  return kFormat.label<Length>(std::min(limit, kFormat.key(kNoPath<Length>) - 1));
}

template <class Length>
struct PlaceStop {
  HierarchyView hierarchy;
  Steps<Length> steps;
  const Vertex* ranks;
  const std::uint32_t* results;
  Stop* stops;
  std::uint32_t* first_hop;
  std::uint32_t* stop_of_rank;

  BRUSHFIRE_HD void operator()(std::uint64_t index) const {
    const auto stop = static_cast<std::uint32_t>(index);
    const Vertex rank = ranks != nullptr ? ranks[stop] : stop;
    stops[stop] = {rank, hierarchy.lowest[rank], hierarchy.depth[rank],
                   ranks != nullptr ? results[stop] : stop};
    first_hop[stop + 1] = steps.first[rank + 1] - steps.first[rank];
    if (stop_of_rank != nullptr) stop_of_rank[rank] = stop;
  }
};

template <class Length>
struct PlaceHops {
  HierarchyView hierarchy;
  Steps<Length> steps;
  const Stop* stops;
  const std::uint32_t* first_hop;
  const std::uint32_t* stop_of_rank;  ///< Null where hops go by depth.
  Hop<Length>* hops;

  BRUSHFIRE_HD void operator()(std::uint64_t stop) const {
    const Vertex rank = stops[stop].rank;
    const Vertex* head = hierarchy.heads + hierarchy.first_arc[rank];
    Hop<Length>* hop = hops + first_hop[stop];
    for (std::uint32_t step = steps.first[rank]; step < steps.first[rank + 1]; ++step) {
      std::uint32_t from = steps.depths[step];
      if (stop_of_rank != nullptr) {
        while (hierarchy.depth[*head] != from) ++head;
        from = stop_of_rank[*head];
      }
      *hop++ = {from, steps.lengths[step]};
    }
  }
};

struct RankColumn {
  const Vertex* rank_of;
  const Vertex* targets;
  std::uint32_t* ranks;

  BRUSHFIRE_HD void operator()(std::uint64_t column) const { ranks[column] = rank_of[targets[column]]; }
};

struct NoteTooFar {
  const std::uint64_t* lengths;

  template <class Sink>
  BRUSHFIRE_HD void operator()(std::uint64_t index, Sink& sink) const {
    if (lengths[index] == kTooFar) sink.total = 1;
  }
};

/// `lengths` are wide ones, or their keys.
void check_overflow(Executor& executor, const void* lengths, std::uint64_t count) {
  if (fold(executor, Indices{count, count / 8}, NoteTooFar{static_cast<const std::uint64_t*>(lengths)},
           Folding<unsigned, Maximum>{0, {}}) != 0)
    refuse_too_far();
}

template <class Length>
bool may_overflow([[maybe_unused]] const Customized& index, [[maybe_unused]] Length longest) {
  if constexpr (std::is_same_v<Length, std::uint64_t>) return index.metric.may_overflow && longest >= kTooFar;
  return false;
}

/// One call's sweeps.
template <class Length>
class Sweeps {
 public:
  Sweeps(const Customized& index, const MetricOf<Length>& metric, bool reversed, const Searches& searches)
      : index_(index),
        executor_(index.executor),
        searches_(searches),
        longest_(longest_within<Length>(searches)),
        selection_(index.on_host, searches.targets, !executor_.on_host()),
        memory_(executor_),
        columns_{searches.targets ? memory_.upload(*searches.targets) : nullptr, nullptr,
                 searches.targets ? searches.targets->size() : index.on_host.vertices()},
        course_(plan(metric.steps(reversed), metric.steps(!reversed))) {}

  /// The rows go to `sink`, or if that is null to `table`.
  void run(batch::AnySink* sink, const Entries& table) {
    const std::span sources(memory_.upload(searches_.sources), searches_.sources.size());
    const auto sweeper = on_backend(executor_, [&](auto& backend) {
      return make_sweeper(backend, index_, selection_, course_, sources.size());
    });
    const bool checks = may_overflow(index_, longest_);
    const bool needs_keys = sink != nullptr || checks;
    const std::uint64_t row_bytes =
        (sizeof(Length) + (sink != nullptr ? sink->bytes_per_column : 0)) * columns_.width;
    const auto slice = static_cast<std::uint32_t>(
        needs_keys ? std::clamp<std::uint64_t>(kSinkBytes / row_bytes, 1, sweeper->capacity)
                   : sweeper->capacity);
    const Entries keys{needs_keys ? memory_.allocate<Length>(slice * columns_.width) : nullptr,
                       Entries::Kind::kKeys};

    for (std::size_t first = 0; first < sources.size(); first += sweeper->capacity) {
      const auto count =
          static_cast<std::uint32_t>(std::min<std::size_t>(sweeper->capacity, sources.size() - first));
      sweeper->sweep(sources.subspan(first, count));
      for (std::uint32_t done = 0; done < count; done += slice) {
        const std::uint32_t rows = std::min(slice, count - done);
        if (needs_keys) sweeper->lay_out(done, rows, keys, longest_);
        if (checks) check_overflow(executor_, keys.data, rows * columns_.width);
        if (sink != nullptr) {
          hand_over(*sink, first + done, rows, keys.data);
        } else {
          void* const room = static_cast<std::uint64_t*>(table.data) + (first + done) * columns_.width;
          sweeper->lay_out(done, rows, {room, table.kind}, longest_);
        }
      }
      executor_.wait();
      if (searches_.progress) searches_.progress(first + count, sources.size());
      if (searches_.poll) searches_.poll();
    }
  }

 private:
  Course<Length> plan(const Steps<Length>& climbs, const Steps<Length>& descents) {
    const HierarchyView hierarchy = index_.placed.view();
    const std::uint32_t count = selection_.stops;
    auto* const stops = memory_.allocate<Stop>(count);
    auto* const first_hop = memory_.allocate<std::uint32_t>(count + 1);
    auto* const stop_of_rank =
        executor_.on_host() ? nullptr : memory_.allocate<std::uint32_t>(index_.on_host.vertices());
    executor_.fill(first_hop, 0, sizeof(std::uint32_t));
    launch_each(executor_, Indices{count},
                PlaceStop<Length>{hierarchy, descents, memory_.upload<Vertex>(selection_.ranks),
                                  memory_.upload<std::uint32_t>(selection_.result_of_stop), stops, first_hop,
                                  stop_of_rank});
    executor_.sum_in_place(first_hop, count + 1);
    auto* const hops = memory_.allocate<Hop<Length>>(executor_.read(first_hop + count));
    launch_each(executor_, Indices{count},
                PlaceHops<Length>{hierarchy, descents, stops, first_hop, stop_of_rank, hops});
    return {hierarchy,      index_.on_host.height,
            climbs,         count,
            stops,          first_hop,
            hops,           selection_.results,
            columns_.width, place_columns(hierarchy.rank_of)};
  }

  const std::uint32_t* place_columns(const Vertex* rank_of) {
    if (!selection_.whole) return memory_.upload<std::uint32_t>(selection_.result_of_column);
    if (!searches_.targets) return rank_of;
    auto* const ranks = memory_.allocate<std::uint32_t>(columns_.width);
    launch_each(executor_, Indices{columns_.width}, RankColumn{rank_of, columns_.targets, ranks});
    return ranks;
  }

  void hand_over(batch::AnySink& sink, std::size_t first, std::uint32_t rows, const void* keys) {
    sink.open(first, rows);
    sink.take(executor_, {.first = first,
                          .searches = rows,
                          .vertices = index_.on_host.vertices(),
                          .columns = columns_,
                          .format = kKeysOf<Length>,
                          .keys = keys,
                          .by_column = true,
                          .extent = {kKeysOf<Length>.key(longest_), batch::kNoKey},
                          .longest = columns_.width});
    executor_.wait();
    sink.close(first, rows);
  }

  const Customized& index_;
  Executor& executor_;
  const Searches& searches_;
  Length longest_;
  Selection selection_;
  CallMemory memory_;
  batch::Columns columns_;
  Course<Length> course_;
};

void run_sweeps(const Customized& index, bool reversed, const Searches& searches, batch::AnySink* sink,
                const Entries& table) {
  std::visit([&](const auto& metric) { Sweeps(index, metric, reversed, searches).run(sink, table); },
             index.metric.held);
}

template <class Length>
void answer_pairs_in(const Customized& index, const MetricOf<Length>& metric, std::span<const Vertex> ends,
                     const Searches& searches, const Entries& distances) {
  Executor& executor = index.executor;
  const Length longest = longest_within<Length>(searches);
  const std::size_t pairs = ends.size() / 2;
  const std::size_t part = executor.on_host() ? kPairsOfThread * threads() : kPairsOfGpu;
  for (std::size_t first = 0; first < pairs; first += part) {
    const std::size_t count = std::min(part, pairs - first);
    CallMemory memory(executor);
    const std::span placed(memory.upload(ends.subspan(2 * first, 2 * count)), 2 * count);
    const Array<Length> found(std::span(memory.allocate<Length>(count), count));
    on_backend(executor,
               [&](auto& backend) { meet_each(backend, index.placed, metric, placed, found.data()); });
    if (may_overflow(index, longest)) check_overflow(executor, found.data(), count);
    const Array<Length> lengths = executor.to_host(found);
    with_store(distances, longest, [&](const auto& store) {
      for (std::size_t i = 0; i < count; ++i) store(first + i, lengths[i]);
    });
    if (searches.progress) searches.progress(first + count, pairs);
    if (searches.poll) searches.poll();
  }
}

}  // namespace

void sweep(const Customized& index, bool reversed, const Searches& searches, batch::AnySink& sink) {
  run_sweeps(index, reversed, searches, &sink, {});
}

void sweep(const Customized& index, const Searches& searches, const Entries& table) {
  run_sweeps(index, false, searches, nullptr, table);
}

void answer_pairs(const Customized& index, std::span<const Vertex> ends, const Searches& searches,
                  const Entries& distances) {
  std::visit([&](const auto& metric) { answer_pairs_in(index, metric, ends, searches, distances); },
             index.metric.held);
}

void refuse_too_far() {
  throw InputError("a distance is past 63 bits: scale the weights down, or store them as reals");
}

}  // namespace brushfire::detail::hierarchy
