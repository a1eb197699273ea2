// Batches of searches for gpu_blocks.cuh. Worklists start small, and a batch that outgrows them runs again.
#include <brushfire/engine/batch/blocks.hpp>
#include <brushfire/engine/batch/methods.hpp>
#include <brushfire/engine/batch/waves.hpp>

#include <algorithm>
#include <bit>

namespace brushfire::detail::batch {
namespace {

/// Takes a search's labels off the vertices that it listed, or off all if it had too many.
struct Unlabel {
  Finished found;

  BRUSHFIRE_HD void operator()(Share share) const {
    const std::uint64_t listed = found.extents[share.search].listed;
    const Vertex* list = found.lists + share.search * found.list_capacity;
    const bool all = listed > found.list_capacity;
    const KeyArray keys{static_cast<std::byte*>(const_cast<void*>(found.keys)) +
                            found.base(share.search) * found.format.bytes(),
                        found.format.bytes() == 8};
    share.for_each(all ? found.vertices : listed,
                   [&](std::uint64_t i) { keys.set(all ? static_cast<Vertex>(i) : list[i], kNoKey); });
  }
};

/// Runs the searches until they end, or one of them fails.
Verdict run_batch(const Job& job, BlockBatch batch) {
  const unsigned threads =
      std::clamp(std::bit_floor(kMostBlockThreads / ceil_div(batch.searches, job.multiprocessors)),
                 kLeastBlockThreads, kMostBlockThreads);
  Verdict verdict{kNoKey, false, false, false};
  for (batch.begin = true;; batch.begin = false) {
    verdict.unfinished = false;
    job.executor.send(batch.verdict, &verdict, sizeof(Verdict));
    job.searcher().launch_blocks(job, batch, threads);
    verdict = job.executor.read(batch.verdict);
    if (!verdict.unfinished || verdict.crowded) return verdict;
    job.check_in();
  }
}

}  // namespace

void run_by_blocks(Job& job) {
  if (job.left() == 0) return;
  const Profile& graph = job.profile;
  const Tuning& tuning = job.tuning;
  Executor& executor = job.executor;
  const std::uint64_t budget = job.budget();
  Reusable labels(executor), worklists(executor), lists(executor), extents(executor), pauses(executor);
  const Array<Verdict> verdict = executor.scratch<Verdict>(1);
  const std::uint64_t list_capacity = job.bounded() ? graph.vertices / kListedShare + 1 : 0;
  BlockBatch batch{
      .rows = job.graph.out,
      .vertices = job.graph.vertices,
      .sources = job.sources,
      .columns = job.columns,
      .nearest = static_cast<std::uint32_t>(std::min<std::uint64_t>(job.asked.nearest, kNoVertex)),
      .due_in_32 = job.by_hops() ? 32 : tuning.due_in_32,
      .rounds = tuning.rounds_per_launch,
      .look_first = !graph.flat,
      .list_capacity = static_cast<std::uint32_t>(list_capacity),
      .verdict = verdict.data()};
  const auto for_vertices =
      static_cast<std::uint64_t>((graph.flat ? kFlatWorklistShare : kWorklistShare) * batch.vertices);
  std::uint64_t worklist =
      std::min({tuning.first_worklist + for_vertices, graph.arcs + 1, tuning.largest_worklist});
  std::uint64_t clear_bytes = 0;  // of the labels

  while (job.left() > 0 && worklist <= tuning.largest_worklist) {
    const AnySearcher& searcher = job.searcher();
    const std::uint64_t key_bytes = searcher.traits.format.bytes();
    const std::uint64_t cell_bytes =
        key_bytes + (job.asked.loads ? sizeof(WaveNode) + sizeof(std::uint32_t) : 0);
    const std::uint64_t search_bytes =
        graph.vertices * cell_bytes + 4 * worklist * key_bytes + list_capacity * sizeof(Vertex);
    const std::uint64_t most = std::min<std::uint64_t>(
        budget / search_bytes, job.multiprocessors * (kMostBlockThreads / kLeastBlockThreads));
    if (most < std::min<std::uint64_t>(job.left(), tuning.least_side_by_side)) return;
    batch.first = job.done();
    batch.searches = static_cast<unsigned>(ceil_div(job.left(), ceil_div(job.left(), most)));
    batch.start = searcher.traits.start;
    batch.limit = job.limit(searcher);
    batch.ceiling = searcher.ceiling;
    batch.worklist_entries = static_cast<std::uint32_t>(worklist);
    const std::uint64_t label_bytes = batch.searches * graph.vertices * key_bytes;
    if (label_bytes > clear_bytes) batch.labels = labels.filled<std::byte>(label_bytes, 0xFF);
    clear_bytes = 0;
    batch.worklists = worklists.reserve<std::byte>(batch.searches * (4 * worklist * key_bytes));
    batch.lists = lists.reserve<Vertex>(batch.searches * list_capacity + 1);
    batch.extents = extents.reserve<Extent>(batch.searches);
    batch.pauses = pauses.reserve<Pause>(batch.searches);

    const Verdict outcome = run_batch(job, batch);
    if (outcome.crowded) {
      worklist *= 4;
      continue;
    }
    Finished found = job.found(searcher, batch.first, batch.searches);
    found.keys = batch.labels;
    found.extents = batch.extents;
    found.lists = batch.lists;
    found.list_capacity = list_capacity;
    found.saturated = outcome.saturated;
    const std::uint64_t longest = ~outcome.longest_inverted;
    const bool local = longest <= list_capacity;
    if (local) found.note_longest_list(longest);
    job.hand_over(found);
    if (list_capacity == 0 || job.left() == 0) continue;
    found.longest = local ? longest : graph.vertices;
    const Sharing sharing(found, executor.on_host());
    launch_each(executor, sharing.workers, sharing.of(Unlabel{found}));
    clear_bytes = label_bytes;
  }
}

}  // namespace brushfire::detail::batch
