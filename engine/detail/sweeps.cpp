// What is done to single vertices before and after a traversal's rounds, on either backend.
#include <brushfire/engine/detail/workspace.hpp>
#include <brushfire/engine/executor/passes.hpp>
#include <brushfire/engine/schedule/schedule.hpp>
#include <brushfire/engine/unreached.hpp>
#include <brushfire/frontier/detail/cells.hpp>
#include <brushfire/frontier/order.hpp>

#include <algorithm>
#include <functional>

namespace brushfire::detail {
namespace {

/// The first seed comes in the functor, which saves a lone source a trip over the bus.
struct HostSeeds {
  Seed first;
  const Seed* all;

  BRUSHFIRE_HD Seed operator[](std::uint64_t index) const { return index == 0 ? first : all[index]; }
};

struct HeldSeeds {
  VertexList vertices;
  const void* labels;  ///< Null if all have the key `start`.
  KeyFormat format;
  std::uint64_t start;

  BRUSHFIRE_HD Seed operator[](std::uint64_t index) const {
    if (labels == nullptr) return {vertices[index], start};
    if (format.real()) return {vertices[index], format.key(read_only<double>(labels, index))};
    return {vertices[index], format.key(format.bytes() == 8 ? read_only<std::uint64_t>(labels, index)
                                                            : read_only<std::uint32_t>(labels, index))};
  }
};

HeldSeeds view_of(const Seeds& seeds, const Settings& settings) {
  return {seeds.frontier().view(), seeds.labels() ? data_of(*seeds.labels()) : nullptr, settings.format,
          settings.start};
}

/// Gives a seed its key, and makes it a root.
struct Plant {
  KeyArray labels;
  Touched touched;
  Vertex* parents;
  Word* visited;  ///< Null if there is no such set.

  BRUSHFIRE_HD void operator()(const Seed& seed) const {
    labels.set(seed.vertex, seed.key);
    touched.set(seed.vertex);
    if (parents != nullptr) parents[seed.vertex] = seed.vertex;
    if (visited != nullptr) cell::insert(visited, seed.vertex);
  }
};

struct PlantFromHost {
  Plant plant;
  HostSeeds seeds;
  Vertex* queue;         ///< Its first free place.
  std::uint64_t queued;  ///< How many seeds join the queue. The others come last.

  BRUSHFIRE_HD void operator()(std::uint64_t index) const {
    const Seed seed = seeds[index];
    plant(seed);
    if (index < queued) queue[index] = seed.vertex;
  }
};

/// The length of each row. A raster's are all alike.
struct RowLengths {
  explicit RowLengths(const Prepared& graph) : rows(graph.view.out), longest(graph.profile.max_degree) {}

  BRUSHFIRE_HD std::uint64_t operator[](Vertex vertex) const {
    return rows.present() ? rows.row(vertex).count : longest;
  }

  Rows rows;
  std::uint64_t longest;
};

struct Planted {
  std::uint64_t arcs = 0;
  std::uint64_t least = ~std::uint64_t{0};
  bool nan = false;

  BRUSHFIRE_HD Planted operator()(const Planted& a, const Planted& b) const {
    return {a.arcs + b.arcs, std::min(a.least, b.least), a.nan || b.nan};
  }
};

struct PlantHeld {
  Plant plant;
  HeldSeeds seeds;
  RowLengths arcs;
  std::uint64_t limit;  ///< The highest key that counts.

  template <class Sink>
  BRUSHFIRE_HD void operator()(std::uint64_t index, Sink& sink) const {
    const Seed seed = seeds[index];
    if (seeds.format.real() && __builtin_isnan(unordered(seed.key))) sink.total.nan = true;
    if (seed.key > limit) return;
    plant(seed);
    sink.append(seed.vertex);
    sink.total = sink.total(sink.total, {arcs[seed.vertex], seed.key, false});
  }
};

template <class SeedList>
struct RestoreRoot {
  SeedList seeds;
  KeyArray labels;
  std::uint64_t unreached;
  double slack;  ///< Only for real labels.
  Vertex* parents;

  BRUSHFIRE_HD void operator()(std::uint64_t index) const {
    const Seed seed = seeds[index];
    const std::uint64_t now = labels[seed.vertex];
    if (now != unreached && (now == seed.key || (slack > 0 && unordered(seed.key) - unordered(now) <= slack)))
      parents[seed.vertex] = seed.vertex;
  }
};

struct ClearParent {
  Vertex* parents;

  BRUSHFIRE_HD void operator()(Vertex vertex) const { parents[vertex] = kNoVertex; }
};

struct Trim {
  KeyArray labels;
  std::uint64_t limit;
  std::uint64_t unreached;
  Vertex* parents;  ///< Null to keep them.

  BRUSHFIRE_HD void operator()(Vertex vertex) const {
    if (labels[vertex] <= limit || labels[vertex] == unreached) return;
    labels.set(vertex, unreached);
    if (parents != nullptr) parents[vertex] = kNoVertex;
  }
};

struct FindKey {
  KeyArray labels;
  std::uint64_t key;

  template <class Sink>
  BRUSHFIRE_HD void operator()(Vertex vertex, Sink& sink) const {
    sink.total |= labels[vertex] == key ? 1U : 0U;
  }
};

struct AddRowSize {
  KeyArray labels;
  std::uint64_t limit;
  RowLengths arcs;

  template <class Sink>
  BRUSHFIRE_HD void operator()(Vertex vertex, Sink& sink) const {
    if (labels[vertex] <= limit) sink.total += 1 + arcs[vertex];
  }
};

struct NoteHighestKey {
  KeyArray labels;
  const Vertex* vertices;

  template <class Sink>
  BRUSHFIRE_HD void operator()(std::uint64_t i, Sink& sink) const {
    sink.total = std::max(sink.total, labels[vertices[i]]);
  }
};

/// Replaces each vertex in `cells` by its key.
struct LookKeyUp {
  KeyArray labels;
  std::uint64_t* cells;

  BRUSHFIRE_HD void operator()(std::uint64_t i) const { cells[i] = labels[static_cast<Vertex>(cells[i])]; }
};

/// How far the way back from a target has come.
struct WayBack {
  Vertex at;  ///< `kNoVertex` at the end.
  Vertex length;
};

/// A way that ends at no root has the length 0.
struct FollowParents {
  const Vertex* parents;
  Vertex vertices;
  Vertex* way;
  WayBack* state;

  BRUSHFIRE_HD void operator()(std::uint64_t /*only*/) const {
    auto [at, length] = *state;
    for (std::uint32_t hop = 0; hop < kHopsPerLaunch && at != kNoVertex; ++hop) {
      way[length++] = at;
      const Vertex parent = parents[at];
      if (parent != at && (parent == kNoVertex || length == vertices)) length = 0;
      at = parent != at && length > 0 ? parent : kNoVertex;
    }
    *state = {at, length};
  }
};

template <class T>
struct WriteDistance {
  KeyArray labels;
  KeyFormat format;
  T* distances;
  T unreached = kUnreached<T>;

  BRUSHFIRE_HD void operator()(std::uint64_t vertex) const {
    const std::uint64_t key = labels[static_cast<Vertex>(vertex)];
    distances[vertex] = key == format.unreached() ? unreached : format.label<T>(key);
  }
};

/// Its total is the highest key.
struct ListReached {
  KeyArray labels;
  std::uint64_t unreached;

  template <class Sink>
  BRUSHFIRE_HD void operator()(Vertex vertex, Sink& sink) const {
    if (labels[vertex] == unreached) return;
    sink.append(vertex);
    sink.total = std::max(sink.total, labels[vertex]);
  }
};

struct LevelOf {
  const std::uint32_t* labels;

  BRUSHFIRE_HD std::uint32_t operator()(Vertex vertex) const { return labels[vertex]; }
};

}  // namespace

void Workspace::plant(std::span<const Seed> seeds, std::size_t queued, const Scratch& arrays,
                      std::uint64_t size) {
  if (seeds.empty()) return;
  Seed* mailed = nullptr;
  if (seeds.size() > 1) {
    executor_->wait();  // for the last seeds, if no round has
    mailed = reserve_mailbox<Seed>(seed_mailbox_, seeds.size());
    std::ranges::copy(seeds, mailed);
  }
  // One thread, since threads of the CPU would race for the flags.
  launch_each(*executor_, Indices{seeds.size(), 0},
              PlantFromHost{{keys(), scratch_.touched, scratch_.parents, visited_in(arrays)},
                            {seeds.front(), mailed},
                            arrays.queues.in + size,
                            queued});
}

Progress Workspace::plant_frontier() {
  const HeldSeeds seeds = view_of(held_seeds_, settings_);
  const std::uint64_t limit =
      std::min(settings_.monotone ? settings_.limit : settings_.unreached, settings_.unreached - 1);
  List<Vertex> queue{scratch_.queues.in, 0, scratch_.queue_capacity};
  const Planted planted = fold(*executor_, Indices{seeds.vertices.size, 0},
                               PlantHeld{{keys(), scratch_.touched, scratch_.parents, visited_in(scratch_)},
                                         seeds,
                                         RowLengths(prepared_),
                                         limit},
                               Folding<Planted, Planted, Vertex>{{}, {}, &queue});
  if (planted.nan) throw InputError("a seed's label is NaN");
  if (queue.size > 0) settings_.start = planted.least;
  return starting_progress(settings_, queue.size, planted.arcs);
}

void Workspace::keep_only_roots(double slack) {
  launch_each(*executor_, touched(local_), ClearParent{scratch_.parents});
  const auto restore = [&]<class SeedList>(const SeedList& seeds, std::uint64_t count) {
    launch_each(*executor_, Indices{count, 0},
                RestoreRoot<SeedList>{seeds, keys(), settings_.unreached, slack, scratch_.parents});
  };
  restore(view_of(held_seeds_, settings_), held_seeds_.frontier().size());
  if (host_seeds_.empty()) return;
  executor_->wait();  // for the last seeds
  Seed* mailed = reserve_mailbox<Seed>(seed_mailbox_, host_seeds_.size());
  std::ranges::copy(host_seeds_, mailed);
  restore(HostSeeds{host_seeds_.front(), mailed}, host_seeds_.size());
}

void Workspace::trim(std::uint64_t limit, bool keep_parents) {
  launch_each(*executor_, touched(local_),
              Trim{keys(), limit, settings_.unreached, keep_parents ? nullptr : scratch_.parents});
  executor_->wait();
}

bool Workspace::holds(std::uint64_t key) {
  return holds_anywhere([&] {
    return fold(*executor_, touched(local_ && key != settings_.unreached), FindKey{keys(), key},
                Folding<unsigned, std::bit_or<>>{}) != 0;
  });
}

std::uint64_t Workspace::reached_size(std::uint64_t limit) {
  return fold(*executor_, touched(local_),
              AddRowSize{keys(), std::min(limit, settings_.unreached - 1), RowLengths(prepared_)},
              Folding<std::uint64_t, std::plus<>>{});
}

std::uint64_t Workspace::farthest_target() {
  return fold(*executor_, Indices{scratch_.target_count, scratch_.target_count / 16},
              NoteHighestKey{keys(), scratch_.targets}, Folding<std::uint64_t, Maximum>{});
}

std::span<const std::uint64_t> Workspace::keys_of(std::span<const Vertex> vertices) {
  auto* cells = reserve_mailbox<std::uint64_t>(key_mailbox_, vertices.size());
  std::ranges::copy(vertices, cells);
  launch_each(*executor_, Indices{vertices.size(), vertices.size() / 16}, LookKeyUp{keys(), cells});
  executor_->wait();
  return {cells, vertices.size()};
}

Vertex Workspace::trace_back(Vertex target) {
  auto* state = reserve_mailbox<WayBack>(key_mailbox_, 1);
  for (*state = {target, 0}; state->at != kNoVertex; executor_->wait())
    launch_each(*executor_, Indices{1},
                FollowParents{scratch_.parents, graph().vertices, scratch_.queues.out, state});
  return state->length;
}

template <class T>
void Workspace::write_distances(std::span<T> to, Vertex first) const {
  if (to.empty()) return;
  const KeyFormat format = settings_.format;
  Array<std::byte> own(
      {static_cast<std::byte*>(scratch_.labels) + first * format.bytes(), to.size() * format.bytes()});
  // Keys may be half as wide as distances, so it is they that cross the bus.
  const bool in_backend = executor_->reaches(to.data());
  if (!in_backend) own = executor_->to_host(own);
  cpu::HostExecutor host;
  Executor& writer = in_backend ? *executor_ : host;
  launch_each(writer, Indices{to.size(), to.size() / 16},
              WriteDistance<T>{{own.data(), keys().wide}, format, to.data()});
  writer.wait();
}

template void Workspace::write_distances(std::span<std::int64_t>, Vertex) const;
template void Workspace::write_distances(std::span<double>, Vertex) const;

Frontier Workspace::list_reached() {
  const Array<Vertex> room = executor_->scratch<Vertex>(graph().vertices);
  List<Vertex> list{room.data(), 0, room.size()};
  fold(*executor_, touched(local_), ListReached{keys(), settings_.unreached},
       Folding<std::uint64_t, Maximum, Vertex>{0, {}, &list});
  return {prepared_, executor_->lasting_copy(room.first(list.size))};
}

std::vector<Frontier> Workspace::list_levels() {
  const Array<Vertex> room = executor_->scratch<Vertex>(graph().vertices);
  List<Vertex> list{room.data(), 0, room.size()};
  const std::uint64_t highest = fold(*executor_, touched(local_), ListReached{keys(), settings_.unreached},
                                     Folding<std::uint64_t, Maximum, Vertex>{0, {}, &list});
  if (list.size == 0) return {};
  const Array<Vertex> grouped = executor_->allocate<Vertex>(list.size);
  const std::vector<std::uint64_t> starts =
      split(*executor_, room.first(list.size).span(), grouped.data(), highest + 1,
            LevelOf{static_cast<const std::uint32_t*>(scratch_.labels)});
  std::vector<Frontier> levels;
  for (std::uint64_t level = 0; level <= highest; ++level)
    levels.emplace_back(prepared_, array_at<Vertex>(grouped.data() + starts[level],
                                                    starts[level + 1] - starts[level], grouped.owner()));
  return levels;
}

}  // namespace brushfire::detail
