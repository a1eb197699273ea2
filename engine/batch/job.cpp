#include <brushfire/engine/batch/job.hpp>
#include <brushfire/engine/detail/settings.hpp>
#include <brushfire/engine/executor/passes.hpp>
#include <brushfire/engine/prepare/raster.hpp>
#include <brushfire/frontier/cpu/team.hpp>
#include <brushfire/frontier/detail/machine.hpp>
#include <brushfire/frontier/order.hpp>

#include <algorithm>
#include <bit>
#include <string>
#include <vector>

namespace brushfire::detail::batch {
namespace {

std::uint64_t spare_bytes(cpu::HostExecutor& /*backend*/, const Profile& graph) {
  const std::uint64_t like_graph = 8 * graph.arcs + 64 * graph.vertices;
  return std::min(std::max(like_graph, std::uint64_t{1} << 30), machine_bytes() / 4);
}

unsigned multiprocessors_of(cpu::HostExecutor& /*backend*/) { return 0; }

#ifdef __CUDACC__
std::uint64_t spare_bytes(gpu::DeviceExecutor& backend, const Profile& /*graph*/) {
  const gpu::DeviceScope scope(backend.device());
  return gpu::free_bytes() / 2;
}

unsigned multiprocessors_of(gpu::DeviceExecutor& backend) { return backend.multiprocessors(); }
#endif

void check(const Searches& asked, const Workspace& workspace, const RuleTraits& rule) {
  check_vertices(asked.sources, "source", workspace.graph().vertices);
  const std::span<const Vertex> targets = asked.targets.value_or(std::span<const Vertex>());
  check_vertices(targets, "target", workspace.graph().vertices);
  const std::span<const std::uint64_t> starts = asked.starts;
  if (!starts.empty() && (!asked.targets || starts.size() != asked.sources.size() + 1 ||
                          !std::ranges::is_sorted(starts) || starts.back() > targets.size())) {
    throw InputError("starts must ascend within the targets, with an entry for each source and one more");
  }
  if (asked.nearest > 0 && (!starts.empty() || targets.size() >= kNoColumn || asked.loads))
    throw InputError("nearest needs fewer than 2^32 targets that all searches share, and no loads");
  if (asked.loads) workspace.prepared().require_stored_arcs("carrying loads");
  if (asked.loads && !rule.promises.never_better)
    throw InputError("loads need an operator that promises never_better");
  // The rest is wrong for many searches if it is for one.
  make_settings(workspace.prepared(), workspace.tuning, {.max_distance = asked.max_distance}, rule,
                Pace::kFree, 1);
}

struct NoteCeiling {
  Finished found;
  std::uint64_t ceiling;

  template <class Sink>
  BRUSHFIRE_HD void operator()(Share share, Sink& sink) const {
    found.for_each_key(share, [&](std::uint64_t /*column*/, Vertex /*vertex*/, std::uint64_t key) {
      if (key == ceiling) sink.total = 1;
    });
  }
};

/// The searches from `skipped` on. `columns` are in host memory.
Finished slice(Finished found, const Columns& columns, std::uint32_t skipped, std::uint32_t searches) {
  const std::uint64_t keys =
      found.by_column ? columns.entries(found.first, skipped) : std::uint64_t{skipped} * found.vertices;
  found.keys = static_cast<const std::byte*>(found.keys) + keys * found.format.bytes();
  if (found.extents != nullptr) found.extents += skipped;
  if (found.lists != nullptr) found.lists += skipped * found.list_capacity;
  found.first += skipped;
  found.searches = searches;
  return found;
}

}  // namespace

Sharing::Sharing(const Finished& found, bool on_host) : parts(1), workers{} {
  const std::uint64_t work = found.searches * found.longest;
  const std::uint64_t wanted = on_host ? (cpu::threads_for(work / 4) - 1) * kSharesPerThread : kGpuShares;
  const std::uint64_t each = std::min(wanted / std::max(found.searches, 1U), found.longest / kLeastShare);
  parts = static_cast<std::uint32_t>(std::bit_floor(std::max<std::uint64_t>(each, 1)));
  workers = {found.workers(parts), work / 4};
}

template <class T>
const T* Job::upload(std::span<const T> items) {
  if (executor.on_host()) return items.data();
  const Array<T> copy = executor.scratch<T>(std::max<std::size_t>(items.size(), 1));
  holdings_.push_back(copy.owner());
  if (!items.empty()) executor.send(copy.data(), items.data(), items.size_bytes());
  return copy.data();
}

Job::Job(Context& owner, const AnySearcher& searcher, const Searches& searches, AnySink* taker,
         const Tuning& thresholds)
    : context(owner),
      executor(owner.detail().executor()),
      profile(owner.graph().detail().profile),
      asked(searches),
      sink(taker),
      tuning(thresholds),
      graph(owner.detail().graph()),
      nodes(executor),
      order(executor),
      waves(executor),
      searcher_(&searcher) {
  check(asked, context.detail(), searcher.traits);
  const Prepared& prepared = context.graph().detail();
  if (!prepared.raster &&
      (searcher.traits.reads_edges || (asked.loads && asked.loads->along_edges != nullptr)))
    graph = prepared.view_with_edges();
  multiprocessors = on_backend(executor, [](auto& backend) { return multiprocessors_of(backend); });
  sources = upload(asked.sources);
  if (prepared.raster) prepared.raster->refuse_walls(executor, {sources, asked.sources.size()});
  columns.width = host_columns.width = !asked.targets         ? graph.vertices
                                       : asked.starts.empty() ? asked.targets->size()
                                                              : 0;
  if (!asked.targets) return;
  // No targets at all must not look like every vertex.
  const std::span<const Vertex> targets = asked.targets->empty() ? asked.sources : *asked.targets;
  host_columns.targets = targets.data();
  columns.targets = upload(targets);
  if (asked.starts.empty()) {
    chain_columns();
  } else {
    host_columns.starts = asked.starts.data();
    columns.starts = upload(asked.starts);
  }
}

/// The chains cost a pass over the vertices, and save each local search one over the targets.
void Job::chain_columns() {
  const bool pay =
      bounded() && !reads_all() && columns.width < kNoColumn && columns.width * left() > graph.vertices;
  if (!pay && asked.nearest == 0) return;
  const auto chains = std::make_shared<std::vector<std::uint32_t>>(graph.vertices + columns.width, kNoColumn);
  holdings_.push_back(chains);
  for (std::uint32_t column = 0; column < columns.width; ++column)
    (*chains)[graph.vertices + column] = std::exchange((*chains)[host_columns.targets[column]], column);
  columns.first_of_vertex = upload<std::uint32_t>(*chains);
  columns.next_of_vertex = columns.first_of_vertex + graph.vertices;
}

std::uint64_t Job::limit(const AnySearcher& searcher) const {
  const KeyFormat format = searcher.traits.format;
  return std::min(limit_of({.max_distance = asked.max_distance}, format), format.unreached() - 1);
}

std::uint64_t Job::bytes_per_row() const {
  if (sink == nullptr || (executor.on_host() && sink->writes_through())) return 0;
  return sink->bytes_per_column * columns.width;
}

std::uint64_t Job::budget() const {
  return std::min(on_backend(executor, [&](auto& backend) { return spare_bytes(backend, profile); }),
                  tuning.most_bytes);
}

Finished Job::found(const AnySearcher& searcher, std::size_t row, std::uint32_t searches) const {
  return {.first = row,
          .searches = searches,
          .vertices = graph.vertices,
          .columns = columns,
          .format = searcher.traits.format,
          .extent = {limit(searcher), kNoKey},
          .longest = host_columns.entries(row, searches) / searches};
}

bool Job::fits(Executor& executor, const AnySearcher& searcher, Finished& found) {
  if (!found.saturated) return true;
  const Sharing sharing(found, executor.on_host());
  if (fold(executor, sharing.workers, sharing.of(NoteCeiling{found, searcher.ceiling}),
           Folding<unsigned, Maximum>{0, {}}) != 0) {
    if (searcher.wider == nullptr) searcher.refuse();
    return false;
  }
  found.extent.bound = std::min(found.extent.bound, searcher.ceiling - 1);
  return true;
}

bool Job::hand_over(Finished found) {
  if (!fits(executor, *searcher_, found)) {
    searcher_ = searcher_->wider;
    return false;
  }
  if (asked.loads) searcher_->carry(*this, found);
  if (sink == nullptr) {
    advance(found.searches);
    return true;
  }
  const std::uint64_t bytes = bytes_per_row() + sink->bytes_per_reach * found.longest;
  const std::uint64_t room = tuning.group_bytes * (sink->writes_through() ? kGroupsWrittenThrough : 1);
  const std::uint64_t group = std::max<std::uint64_t>(room / std::max<std::uint64_t>(bytes, 1), 1);
  for (std::uint64_t skipped = 0; skipped < found.searches; skipped += group) {
    const auto searches = static_cast<std::uint32_t>(std::min(group, found.searches - skipped));
    sink->open(done_, searches);
    sink->take(executor, slice(found, host_columns, static_cast<std::uint32_t>(skipped), searches));
    executor.wait();
    sink->close(done_, searches);
    advance(searches);
  }
  return true;
}

void Job::advance(std::size_t searches) {
  executor.wait();
  done_ += searches;
  if (asked.progress) asked.progress(done_, asked.sources.size());
  check_in();
}

}  // namespace brushfire::detail::batch
