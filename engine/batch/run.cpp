// The choice of method. Searches by hops share their work through masks of bits where they can. The others
// run side by side, a search to each block of the GPU or to each thread of the CPU, unless one search fills
// the machine. Whatever is left runs as whole traversals, one after another.
#include <brushfire/engine/batch/methods.hpp>
#include <brushfire/engine/executor/passes.hpp>

#include <algorithm>
#include <utility>

namespace brushfire::detail::batch {
namespace {

/// What a search takes when it has the machine to itself.
struct Cost {
  double milliseconds;
  double arcs;
};

/// Runs searches one after another, until `enough(mean cost)`.
template <class Enough>
void run_in_turn(Job& job, Enough enough) {
  LoneSearch lone(job, job.context, job.asked.poll);
  const Workspace& workspace = job.context.detail();
  Cost total{};
  for (double count = 0; job.left() > 0; ++count) {
    const Stopwatch stopwatch;
    const Finished found = lone.search(job.searcher(), job.done());
    const double milliseconds = stopwatch.milliseconds();
    job.hand_over(found);
    if (count == 0) continue;  // the first also allocates, and loads kernels
    total.milliseconds += milliseconds;
    total.arcs += static_cast<double>(workspace.local() ? workspace.examined()
                                                        : job.profile.arcs + job.profile.vertices);
    if (enough(Cost{total.milliseconds / count, total.arcs / count})) return;
  }
}

/// Whether blocks would end the job sooner than lone searches.
[[maybe_unused]] bool blocks_pay(const Job& job, Cost lone, unsigned multiprocessors) {
  const auto count = static_cast<double>(job.left());
  const double one_block = kSetUpMs + 2 * lone.milliseconds + lone.arcs / kBlockArcsPerMs +
                           std::min(static_cast<double>(job.profile.max_degree), lone.arcs) / kRowArcsPerMs;
  const double all_blocks = count * lone.arcs / (kMultiprocessorArcsPerMs * multiprocessors);
  return std::max(one_block, all_blocks) < count * lone.milliseconds;
}

/// Masks keep no labels for a backward pass, and cost the whole graph even if the searches are local. They
/// read stored rows.
bool suits_masks(const Job& job) {
  const bool local = job.asked.nearest > 0 || (job.has_radius() && job.profile.flat);
  return job.plain() && job.by_hops() && !local && !job.asked.loads && job.graph.out.present();
}

// Each backend's ways to run searches side by side. They may leave some.

void run_together(cpu::HostExecutor& /*backend*/, Job& job) {
  if (suits_masks(job)) run_by_cpu_masks(job);
  run_by_threads(job);
  run_by_levels(job);
}

template <class Gpu>
void run_together(Gpu& backend, Job& job) {
  if (!job.plain()) return;
  if (suits_masks(job)) run_by_gpu_masks(job);
  run_by_levels(job);
  const auto pay = [&](Cost lone) { return blocks_pay(job, lone, backend.multiprocessors()); };
  // A lone search cannot stop at its nearest targets, and its backward pass has as many waves as a batch's.
  const bool sure = (job.asked.nearest > 0 || (job.asked.loads && job.profile.flat)) && job.left() > 1;
  if (!sure && !pay({kLeastSearchMs, static_cast<double>(job.profile.arcs + job.profile.vertices)}))
    run_in_turn(job, pay);
  run_by_blocks(job);
}

}  // namespace

LoneSearch::LoneSearch(const Job& job, Context& context, Poll poll)
    : job_(job),
      context_(context),
      options_{.max_distance = job.asked.max_distance, .poll = std::move(poll)} {}

Finished LoneSearch::search(const AnySearcher& searcher, std::size_t row) {
  const Columns& columns = job_.host_columns;
  const bool watching = columns.targets != nullptr && row >= next_watched_row_;
  options_.targets = {columns.targets_of(row), watching ? columns.entries(row) : 0};
  const Traversal traversal =
      searcher.lone(context_, Seeds::on_host(job_.asked.sources.subspan(row, 1)), options_);
  if (watching && watched_in_vain(traversal)) next_watched_row_ = row + kRowsPerWatch;

  const Workspace& workspace = context_.detail();
  Finished found = job_.found(searcher, row, 1);
  found.keys = workspace.scratch().labels;
  found.saturated = searcher.ceiling <= found.extent.bound &&
                    job_.profile.distance_bound >= static_cast<double>(searcher.ceiling);
  if (workspace.local() && !job_.reads_all() &&
      (columns.targets == nullptr || job_.columns.first_of_vertex != nullptr)) {
    reached_ = traversal.frontier();
    found.lists = reached_.view().items;
    found.extent.listed = found.list_capacity = reached_.size();
    found.note_longest_list(reached_.size());
  }
  return found;
}

/// On a GPU, watching targets costs trips to the host. A search that pulls has swept the graph all the same,
/// and so will the next to the same targets.
bool LoneSearch::watched_in_vain(const Traversal& traversal) const {
  return !job_.executor.on_host() && traversal.statistics().calls.pull > 0 && job_.plain() &&
         job_.columns.width >= kManyTargets && !job_.asked.loads;
}

Admitted Admitted::of(const Job& job, Holdings& holdings) {
  const auto mark = [&](const Rows& rows, bool turned) -> const Word* {
    const Array<Word> bits = rows.present() ? job.searcher().admitted(job, rows, turned) : Array<Word>();
    holdings.push_back(bits.owner());
    return bits.data();
  };
  return {mark(job.graph.out, false), mark(job.graph.in, true)};
}

void run(Context& context, const AnySearcher& searcher, const Searches& searches, AnySink* sink) {
  Job job(context, searcher, searches, sink);
  try {
    if (job.left() > 0) on_backend(job.executor, [&](auto& backend) { run_together(backend, job); });
    run_in_turn(job, [](Cost /*lone*/) { return false; });
  } catch (...) {
    job.executor.wait_quietly();  // queued passes may use memory that the caller is about to free
    throw;
  }
}

}  // namespace brushfire::detail::batch
