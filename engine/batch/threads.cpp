// Each thread of the CPU runs searches of its own, so that none waits at another's barriers.
#include <brushfire/engine/batch/methods.hpp>
#include <brushfire/engine/cpu/executor.hpp>
#include <brushfire/frontier/cpu/team.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <optional>
#include <thread>
#include <vector>

namespace brushfire::detail::batch {
namespace {

/// A whole traversal skips most arcs of a graph with hubs, and its bursts beat a heap on a large part of a
/// road map. But it keeps no order for a backward pass, and its rounds are only overhead for a small search.
bool suits_serial(const Job& job) {
  const bool local = job.has_radius() && !job.reads_all();
  return job.plain() &&
         (job.asked.nearest > 0 || job.asked.loads || (job.profile.flat && (job.by_hops() || local)));
}

std::uint64_t bytes_per_thread(const Job& job) {
  const Profile& graph = job.profile;
  if (!suits_serial(job)) return kContextBytesPerVertex * graph.vertices;
  if (!job.asked.loads) return kSerialBytesPerVertex * graph.vertices;
  const bool edges = job.asked.loads->along_edges != nullptr;
  return (kSerialBytesPerVertex + kLoadBytesPerVertex) * graph.vertices +
         (kLoadBytesPerArc + (edges ? sizeof(double) : 0)) * graph.arcs;
}

/// One thread's memory, which it makes itself at first need.
class Worker {
 public:
  Worker(const Job& job, Poll poll) : job_(job), searcher_(&job.searcher()), poll_(std::move(poll)) {}

  void run(std::size_t row) {
    Finished found = search(row);
    while (!Job::fits(executor_, *searcher_, found)) {
      flush();
      searcher_ = searcher_->wider;
      found = search(row);
    }
    if (job_.asked.loads) serial_->carry(found);
    if (job_.sink != nullptr) job_.sink->take(executor_, found);
  }

  void flush() {
    if (serial_) serial_->flush();
    serial_.reset();
  }

 private:
  Finished search(std::size_t row) {
    if (suits_serial(job_)) {
      if (!serial_) serial_ = searcher_->serial(job_, poll_);
      return serial_->search(row);
    }
    if (!lone_) lone_.emplace(job_, context_.emplace(job_.context.graph()), poll_);
    return lone_->search(*searcher_, row);
  }

  const Job& job_;
  const AnySearcher* searcher_;
  Poll poll_;
  cpu::HostExecutor executor_;
  std::unique_ptr<SerialSearch> serial_;
  std::optional<Context> context_;
  std::optional<LoneSearch> lone_;
};

/// The calling thread polls, and the first error stops them all.
class Team {
 public:
  Team(Job& job, int threads) : job_(job) {
    for (int thread = 0; thread < threads; ++thread) {
      workers_.push_back(std::make_unique<Worker>(job, [this, thread] {
        if (failed_) throw Stopped();
        if (thread == 0) job_.check_in();
      }));
    }
  }

  /// Runs the job's next searches, and returns how many. What a sink holds for each reach is bounded by time,
  /// since nothing else tells how much a search will find.
  std::size_t run(std::size_t most) {
    const bool timed = job_.sink != nullptr && job_.sink->bytes_per_reach > 0;
    const Stopwatch stopwatch;
    std::atomic<std::size_t> taken = 0;
    std::atomic<std::size_t> done = 0;
    std::exception_ptr error;
#pragma omp parallel num_threads(workers_.size())
    try {
      const cpu::Alone alone;
      const int thread = omp_get_thread_num();
      while (!failed_ && !(timed && taken >= 2 * workers_.size() && stopwatch.milliseconds() > kGroupMs)) {
        const std::size_t next = taken++;
        if (next >= most) break;
        workers_[thread]->run(job_.done() + next);
        const std::size_t finished = ++done;
        if (thread != 0) continue;
        if (job_.asked.progress && finished < most)
          job_.asked.progress(job_.done() + finished, job_.asked.sources.size());
        job_.check_in();
      }
      while (thread == 0 && job_.asked.poll && done < std::min(taken.load(), most) && !failed_) {
        std::this_thread::sleep_for(std::chrono::microseconds(50));
        job_.check_in();
      }
    } catch (...) {
      if (!failed_.exchange(true)) error = std::current_exception();
    }
    if (error) std::rethrow_exception(error);
    return done;
  }

  void flush() {
#pragma omp parallel for num_threads(workers_.size()) if (job_.asked.loads.has_value())
    for (const std::unique_ptr<Worker>& worker : workers_) worker->flush();
  }

 private:
  struct Stopped {};

  Job& job_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::atomic<bool> failed_ = false;
};

}  // namespace

void run_by_threads(Job& job) {
  // Waking threads that sleep takes far longer than a barrier does.
  const std::uint64_t work =
      std::min<std::uint64_t>(job.left(), kLargestGroup) * (job.profile.vertices + job.profile.arcs) / 16;
  const auto all_threads = static_cast<std::size_t>(cpu::threads_for(work));
  // For a few local searches, the context's own memory is ready and a thread's is not.
  if (job.left() < 2 && !job.asked.loads && job.asked.nearest == 0) return;
  if (job.left() == 0 || (all_threads < 2 && !suits_serial(job))) return;
  const std::uint64_t row_bytes = job.bytes_per_row();
  const std::uint64_t budget = job.budget();
  const std::size_t threads =
      std::min({all_threads, job.left(), budget / (bytes_per_thread(job) + row_bytes + 1)});
  // A whole traversal has all the threads. Its backward pass makes poor use of them.
  const std::size_t least = job.asked.loads ? ceil_div(all_threads, kLoadThreadsWorth) : all_threads;
  if (threads == 0 || (threads < least && job.profile.arcs > kOneThreadArcs)) return;

  const std::uint64_t room = std::min(budget - threads * bytes_per_thread(job), kStagedBytes);
  const std::uint64_t group =
      std::max<std::uint64_t>(threads, std::min(room / (row_bytes + 1), kLargestGroup));
  Team team(job, static_cast<int>(threads));
  while (job.left() > 0) {
    const std::size_t most = std::min(group, job.left());
    if (job.sink != nullptr) job.sink->open(job.done(), most);
    const std::size_t searches = team.run(most);
    if (job.sink != nullptr) job.sink->close(job.done(), searches);
    job.advance(searches);
  }
  team.flush();
}

}  // namespace brushfire::detail::batch
