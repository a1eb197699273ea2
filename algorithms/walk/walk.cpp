// Random walks. Each of a walker's draws is Philox of (seed, walker, step), so a walk is a pure function of
// those: any thread may take it, in any number of legs, and may take it again to write it down.
#include <brushfire/algorithms/walk.hpp>
#include <brushfire/algorithms/walk/tables.hpp>
#include <brushfire/engine/executor/passes.hpp>
#include <brushfire/frontier/error.hpp>

#include <algorithm>
#include <cmath>
#include <sstream>
#include <string>
#include <vector>

namespace brushfire {
namespace detail::walks {
namespace {

using std::to_string;

/// A lone walker, which waits for each load, takes some milliseconds over this many steps on a GPU.
constexpr std::uint64_t kLongestLeg = 1 << 14;
/// The vertices of recorded walks that are held at once: 16 MiB.
constexpr std::uint64_t kTrailCells = 1 << 22;

void check_vertex(const char* role, Vertex vertex, Vertex vertices) {
  if (vertex < vertices) return;
  throw InputError(std::string("the ") + role + " " + to_string(vertex) + " is not among the graph's " +
                   to_string(vertices) + " vertices");
}

void check_arguments(Vertex vertices, std::span<const Vertex> sources, const WalkOptions& options,
                     const WalkBuffers& buffers) {
  if (sources.empty()) throw InputError("a walk needs at least one source");
  for (const Vertex source : sources) check_vertex("source", source, vertices);
  if (options.target) check_vertex("target", *options.target, vertices);
  if (!(options.restart >= 0 && options.restart <= 1)) {
    std::ostringstream message;
    message.precision(15);
    message << "the restart probability must be from 0 to 1, not " << options.restart;
    throw InputError(message.str());
  }
  if (!buffers.visits.empty() && buffers.visits.size() != vertices) {
    throw InputError("room for " + to_string(buffers.visits.size()) + " counts of visits does not match " +
                     to_string(vertices) + " vertices");
  }
  if (!buffers.walks.empty() && buffers.walks.size() != options.walkers * (__uint128_t{options.steps} + 1)) {
    throw InputError("room for " + to_string(buffers.walks.size()) + " vertices does not match " +
                     to_string(options.walkers) + " walks of a start and " + to_string(options.steps) +
                     " steps");
  }
}

/// One call: its course, its memory, and the loops over batches and legs.
class Walk {
 public:
  Walk(Context& context, std::span<const Vertex> sources, const WalkOptions& options)
      : options_(options),
        executor_(context.detail().executor()),
        mover_(on_backend(executor_,
                          [&](auto& backend) { return make_mover(backend, context.graph(), options); })),
        batch_walkers_(std::min<std::uint64_t>(options.walkers, mover_->pace().batch_walkers)),
        sources_(executor_.scratch<Vertex>(sources.size())),
        lists_(executor_.scratch<Walker>(2 * batch_walkers_)) {
    executor_.copy(sources_.data(), sources.data(), sources.size_bytes());
    Tables& tables = Tables::of(context.graph());
    course_ = {
        .rows = tables.rows(context),
        .running_shares = options.weighted ? tables.running_shares(context, *mover_, options.poll) : nullptr,
        .sources = sources_.data(),
        .source_count = sources.size(),
        .target = options.target.value_or(kNoVertex),
        .seed = options.seed,
        .restart_below = static_cast<std::uint64_t>(std::llround(std::ldexp(options.restart, 32))),
    };
  }

  WalkTotals run(const WalkBuffers& buffers) {
    Array<std::uint64_t> own_visits;
    Leg batch;
    if (!buffers.visits.empty()) {
      // Atomics on managed memory may be slow, so a GPU counts in its own.
      const bool in_place = executor_.on_host();
      if (!in_place) own_visits = executor_.scratch<std::uint64_t>(buffers.visits.size());
      batch.visits = in_place ? buffers.visits.data() : own_visits.data();
      executor_.fill(batch.visits, 0, buffers.visits.size_bytes());
    }
    const auto lengths = executor_.scratch<std::uint64_t>(options_.record ? batch_walkers_ : 0);
    if (options_.record) batch.lengths = lengths.data();

    const std::uint64_t stride = buffers.walks.empty() ? 0 : options_.steps + 1;
    const std::uint64_t most =
        stride == 0 ? batch_walkers_ : std::clamp<std::uint64_t>(4 * kTrailCells / stride, 1, batch_walkers_);
    const auto rows = executor_.scratch<Vertex>(most * stride);
    if (stride != 0) batch.trails = {.cells = rows.data(), .stride = stride};

    WalkTotals totals;
    for (; batch.first_walker < options_.walkers; batch.first_walker += batch.walkers) {
      batch.walkers = static_cast<std::uint32_t>(std::min(most, options_.walkers - batch.first_walker));
      const std::uint64_t row_bytes = batch.walkers * stride * sizeof(Vertex);
      if (stride != 0) executor_.fill(rows.data(), 0xFF, row_bytes);  // kNoVertex
      march(batch, [&](const Leg& /*leg*/, const LegTally& tally) {
        totals.steps += tally.steps;
        totals.arrived += tally.arrived;
      });
      if (stride != 0) executor_.copy(&buffers.walks[batch.first_walker * stride], rows.data(), row_bytes);
      if (options_.record) record(batch);
    }
    if (batch.visits != nullptr) mover_->settle(batch.visits);
    if (!own_visits.empty())
      executor_.copy(buffers.visits.data(), own_visits.data(), buffers.visits.size_bytes());
    return totals;
  }

 private:
  /// Runs a batch until all its walkers have stopped. Legs lengthen as the walkers dwindle.
  template <class AfterLeg>
  void march(Leg leg, AfterLeg after_leg) {
    Walker* spare = lists_.data() + batch_walkers_;
    leg.out = lists_.data();
    do {
      if (options_.poll) options_.poll();
      const std::uint64_t blocks =
          std::min(mover_->pace().leg_steps / leg.walkers, kLongestLeg) / kBlockSteps;
      leg.steps = static_cast<std::uint32_t>(std::min(blocks * kBlockSteps, options_.steps - leg.first_step));
      const LegTally tally = mover_->run(course_, leg);
      after_leg(leg, tally);
      leg.first_step += leg.steps;
      leg.walkers = tally.walking;
      leg.in = leg.out;
      std::swap(leg.out, spare);
    } while (leg.walkers > 0 && leg.first_step < options_.steps);
  }

  /// The lengths of a finished batch tell how many of its walks fit the buffer, so those are taken again.
  void record(const Leg& batch) {
    std::vector<std::uint64_t> lengths(batch.walkers);
    executor_.copy(lengths.data(), batch.lengths, lengths.size() * sizeof(std::uint64_t));
    if (trail_.empty()) {
      trail_ = executor_.scratch<Vertex>(kTrailCells);
      trail_starts_ = executor_.scratch<std::uint64_t>(batch_walkers_);
      host_trail_ = Array<Vertex>(kTrailCells);
    }
    std::vector<std::uint64_t> starts;
    for (std::size_t next = 0; next < lengths.size();) {
      const std::uint64_t first_walker = batch.first_walker + next;
      starts.assign(1, 0);
      for (; next < lengths.size() && lengths[next] < kTrailCells - starts.back(); ++next)
        starts.push_back(starts.back() + lengths[next] + 1);
      if (starts.size() > 1) {
        record_whole(first_walker, starts);
      } else {
        record_in_stretches(first_walker);
        ++next;
      }
    }
  }

  /// `starts` ends with the end of the last walk.
  void record_whole(std::uint64_t first_walker, const std::vector<std::uint64_t>& starts) {
    const auto walkers = static_cast<std::uint32_t>(starts.size() - 1);
    executor_.copy(trail_starts_.data(), starts.data(), walkers * sizeof(std::uint64_t));
    march({.first_walker = first_walker, .walkers = walkers, .trails = {trail_.data(), trail_starts_.data()}},
          [](const Leg& /*leg*/, const LegTally& /*tally*/) {});
    const std::span<const Vertex> cells = fetch_trail(starts.back());
    for (std::uint32_t i = 0; i < walkers; ++i)
      options_.record(first_walker + i, 0, cells.subspan(starts[i], starts[i + 1] - starts[i]));
  }

  void record_in_stretches(std::uint64_t walker) {
    march({.first_walker = walker, .walkers = 1, .trails = {.cells = trail_.data(), .rolling = true}},
          [&](const Leg& leg, const LegTally& tally) {
            const std::uint64_t known = leg.first_step == 0 ? 0 : 1;  // where the last stretch ended
            const std::span<const Vertex> stretch = fetch_trail(tally.steps + 1).subspan(known);
            if (!stretch.empty()) options_.record(walker, leg.first_step + known, stretch);
          });
  }

  std::span<const Vertex> fetch_trail(std::uint64_t cells) {
    executor_.copy(host_trail_.data(), trail_.data(), cells * sizeof(Vertex));
    return host_trail_.span().first(cells);
  }

  const WalkOptions& options_;
  Executor& executor_;
  std::unique_ptr<Mover> mover_;
  std::uint64_t batch_walkers_;
  Array<Vertex> sources_;
  Array<Walker> lists_;  ///< Two, end to end.
  Course course_;
  Array<Vertex> trail_;
  Array<std::uint64_t> trail_starts_;
  Array<Vertex> host_trail_;
};

}  // namespace
}  // namespace detail::walks

WalkTotals walk(Context& context, std::span<const Vertex> sources, const WalkOptions& options,
                const WalkBuffers& buffers) {
  context.graph().detail().require_stored_arcs("a walk");
  detail::walks::check_arguments(context.graph().vertices(), sources, options, buffers);
  return detail::walks::Walk(context, sources, options).run(buffers);
}

Walks walk(Context& context, std::span<const Vertex> sources, const WalkOptions& options) {
  const Array<std::uint64_t> visits(context.graph().vertices());
  return {walk(context, sources, options, {.visits = visits.span()}), visits};
}

}  // namespace brushfire
