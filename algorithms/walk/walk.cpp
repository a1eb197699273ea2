// Random walks. Each of a walker's draws is Philox of (seed, walker, step), so a walk is a pure function of
// those: any thread may take it, in any number of legs, and may take it again to write it down.
#include <brushfire/algorithms/walk.hpp>
#include <brushfire/algorithms/walk/exact_step.hpp>
#include <brushfire/algorithms/walk/tables.hpp>
#include <brushfire/engine/detail/workspace.hpp>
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
/// Without a list, every vertex.
using Sources = std::optional<std::span<const Vertex>>;

/// A lone walker, which waits for each load, takes some milliseconds over this many steps on a GPU.
constexpr std::uint64_t kLongestLeg = 1 << 14;
/// The vertices of recorded walks that are held at once: 16 MiB.
constexpr std::uint64_t kTrailCells = 1 << 22;
/// Up to so many steps, each recorded walk gets room for all of them.
constexpr std::uint64_t kShortWalk = 1024;

[[noreturn]] void refuse_number(const char* rule, double value) {
  std::ostringstream message;
  message.precision(15);
  message << rule << ", not " << value;
  throw InputError(message.str());
}

std::uint64_t count_walkers(std::uint64_t sources, const WalkOptions& options) {
  if (!options.walkers_each) return options.walkers;
  const __uint128_t walkers = __uint128_t{*options.walkers_each} * sources;
  if (walkers >> 64 == 0) return static_cast<std::uint64_t>(walkers);
  throw InputError(to_string(*options.walkers_each) + " walkers on each of " + to_string(sources) +
                   " sources are more than 64 bits count");
}

void check_arguments(Vertex vertices, const Sources& sources, std::uint64_t walkers,
                     const WalkOptions& options, const WalkBuffers& buffers) {
  if (sources ? sources->empty() : vertices == 0 && walkers > 0)
    throw InputError("a walk needs at least one source");
  for (const Vertex source : sources.value_or(std::span<const Vertex>()))
    check_vertex("source", source, vertices);
  if (options.target) check_vertex("target", *options.target, vertices);
  if (!(options.restart >= 0 && options.restart <= 1))
    refuse_number("the restart probability must be from 0 to 1", options.restart);
  if (!(options.p > 0 && std::isfinite(options.p))) refuse_number("p must be finite and positive", options.p);
  if (!(options.q > 0 && std::isfinite(options.q))) refuse_number("q must be finite and positive", options.q);
  if (!buffers.visits.empty() && buffers.visits.size() != vertices) {
    throw InputError("room for " + to_string(buffers.visits.size()) + " counts of visits does not match " +
                     to_string(vertices) + " vertices");
  }
  if (!buffers.walks.empty() && buffers.walks.size() != walkers * (__uint128_t{options.steps} + 1)) {
    throw InputError("room for " + to_string(buffers.walks.size()) + " vertices does not match " +
                     to_string(walkers) + " walks of a start and " + to_string(options.steps) + " steps");
  }
}

/// About how many unbiased steps take as long as one of these may.
std::uint64_t cost_of_step(const Bias& bias) {
  if (!bias.any()) return 1;
  return static_cast<std::uint64_t>(2 *
                                    std::min<double>(std::max({bias.p, bias.q, 1 / bias.q}), kMostTrials));
}

void operator+=(WalkTotals& totals, const WalkTotals& more) {
  totals.steps += more.steps;
  totals.arrived += more.arrived;
}

/// One call: its course, its memory, and the loops over batches and legs.
class Walk {
 public:
  Walk(Context& context, const Sources& sources, std::uint64_t walkers, const WalkOptions& options)
      : options_(options),
        walkers_(walkers),
        executor_(context.detail().executor()),
        mover_(on_backend(
            executor_,
            [&](auto& backend) { return make_mover(backend, context.graph(), walkers, options.steps); })),
        batch_walkers_(std::min<std::uint64_t>(walkers, mover_->pace().batch_walkers)),
        lists_(executor_.scratch<Walker>(2 * batch_walkers_)),
        course_{
            .rows = {},
            .source_count = sources ? sources->size() : context.graph().vertices(),
            .target = options.target.value_or(kNoVertex),
            .seed = options.seed,
            .restart_below = static_cast<std::uint64_t>(std::llround(std::ldexp(options.restart, 32))),
            .bias = Bias::of(options.p, options.q),
        } {
    if (sources) {
      sources_ = executor_.scratch<Vertex>(sources->size());
      executor_.copy(sources_.data(), sources->data(), sources->size_bytes());
      course_.sources = sources_.data();
    }
    if (options.q != 1 && context.graph().detail().profile.max_degree >= kSegmentArcs) {
      memo_ = executor_.scratch<MemoSlot>(1 << kMemoBits);
      executor_.fill(memo_.data(), 0xFF, memo_.span().size_bytes());
      course_.bias.memo = memo_.data();
    }
    lay_rows(context, *mover_, options, course_);
  }

  WalkTotals run(const WalkBuffers& buffers) {
    Array<std::uint64_t> own_visits;
    if (!buffers.visits.empty()) {
      // Atomics on managed memory may be slow, so a GPU counts in its own.
      const bool in_place = executor_.on_host();
      if (!in_place) own_visits = executor_.scratch<std::uint64_t>(buffers.visits.size());
      visits_ = in_place ? buffers.visits.data() : own_visits.data();
      executor_.fill(visits_, 0, buffers.visits.size_bytes());
    }
    if (!options_.record) {
      totals_ = fill(buffers.walks, visits_);
    } else {
      lengths_ = executor_.scratch<std::uint64_t>(batch_walkers_);
      options_.steps <= kShortWalk ? record_short_walks() : record_long_walks();
      if (!buffers.walks.empty()) fill(buffers.walks, nullptr);
    }
    if (visits_ != nullptr) mover_->settle(visits_);
    if (!own_visits.empty())
      executor_.copy(buffers.visits.data(), own_visits.data(), buffers.visits.size_bytes());
    return totals_;
  }

 private:
  /// Runs a batch until all its walkers have stopped, or taken `steps`. Legs lengthen as the walkers dwindle.
  template <class AfterLeg>
  WalkTotals march(Leg leg, std::uint64_t steps, AfterLeg after_leg) {
    WalkTotals totals;
    Walker* spare = lists_.data() + batch_walkers_;
    leg.out = lists_.data();
    do {
      if (options_.poll) options_.poll();
      const std::uint64_t affordable =
          std::min(mover_->pace().leg_steps / leg.walkers, kLongestLeg) / cost_of_step(course_.bias);
      const std::uint64_t blocks = std::max<std::uint64_t>(affordable / kBlockSteps, 1);
      leg.steps = static_cast<std::uint32_t>(std::min(blocks * kBlockSteps, steps - leg.first_step));
      const LegTally tally = mover_->run(course_, leg);
      totals += {tally.steps, tally.arrived};
      after_leg(leg, tally);
      leg.first_step += leg.steps;
      leg.walkers = tally.walking;
      leg.in = leg.out;
      std::swap(leg.out, spare);
    } while (leg.walkers > 0 && leg.first_step < steps);
    return totals;
  }

  WalkTotals march(const Leg& leg, std::uint64_t steps) {
    return march(leg, steps, [](const Leg& /*leg*/, const LegTally& /*tally*/) {});
  }

  /// The next batch, of at most so many walkers.
  [[nodiscard]] Leg batch_from(std::uint64_t first, std::uint64_t most, std::uint64_t* visits) const {
    return {first, static_cast<std::uint32_t>(std::min({most, batch_walkers_, walkers_ - first})), visits};
  }

  /// Takes all walks, and writes them to `walks` unless that is empty.
  WalkTotals fill(std::span<Vertex> walks, std::uint64_t* visits) {
    const std::uint64_t stride = walks.empty() ? 0 : options_.steps + 1;
    const bool staged = stride != 0 && !executor_.reaches(walks.data());
    const std::uint64_t most =
        staged ? std::clamp<std::uint64_t>(4 * kTrailCells / stride, 1, batch_walkers_) : batch_walkers_;
    const auto stage = executor_.scratch<Vertex>(staged ? most * stride : 0);
    WalkTotals totals;
    for (std::uint64_t first = 0; first < walkers_;) {
      Leg batch = batch_from(first, most, visits);
      const std::span<Vertex> rows = walks.subspan(first * stride, batch.walkers * stride);
      if (stride != 0) {
        batch.trails = {.cells = staged ? stage.data() : rows.data(), .stride = stride};
        executor_.fill(batch.trails.cells, 0xFF, rows.size_bytes());  // kNoVertex
      }
      totals += march(batch, options_.steps);
      if (staged) executor_.copy(rows.data(), stage.data(), rows.size_bytes());
      first += batch.walkers;
    }
    return totals;
  }

  void record_short_walks() {
    const std::uint64_t stride = options_.steps + 1;
    reserve_trail(std::min(batch_walkers_ * stride, kTrailCells));
    for (std::uint64_t first = 0; first < walkers_;) {
      Leg batch = batch_from(first, kTrailCells / stride, visits_);
      batch.lengths = lengths_.data();
      batch.trails = {.cells = trail_.data(), .stride = stride};
      totals_ += march(batch, options_.steps);
      const std::span<const Vertex> cells = fetch_trail(batch.walkers * stride);
      for (const std::uint64_t length : fetch_lengths(batch.walkers)) {
        options_.record(first, 0, cells.subspan((first - batch.first_walker) * stride, length + 1));
        ++first;
      }
    }
  }

  /// Walks of unknown length are taken once to learn how many fit the buffer, and again to write them down.
  /// Batches start small and stay near the buffer's size, so that the first walks come soon.
  void record_long_walks() {
    reserve_trail(kTrailCells);
    trail_starts_ = executor_.scratch<std::uint64_t>(batch_walkers_);
    for (std::uint64_t first = 0, most = 1; first < walkers_;) {
      Leg batch = batch_from(first, most, nullptr);
      batch.lengths = lengths_.data();
      const std::uint64_t mean = march(batch, std::min(options_.steps, kTrailCells)).steps / batch.walkers;
      record_measured(first, fetch_lengths(batch.walkers));
      first += batch.walkers;
      most = std::min(std::uint64_t{8} * batch.walkers, 4 * kTrailCells / (mean + 1));
    }
  }

  void record_measured(std::uint64_t first, const std::vector<std::uint64_t>& lengths) {
    std::vector<std::uint64_t> starts;
    for (std::size_t next = 0; next < lengths.size();) {
      const std::uint64_t first_walker = first + next;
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
    Leg batch = batch_from(first_walker, starts.size() - 1, visits_);
    batch.trails = {trail_.data(), trail_starts_.data()};
    executor_.copy(trail_starts_.data(), starts.data(), batch.walkers * sizeof(std::uint64_t));
    totals_ += march(batch, options_.steps);
    const std::span<const Vertex> cells = fetch_trail(starts.back());
    for (std::uint32_t i = 0; i < batch.walkers; ++i)
      options_.record(first_walker + i, 0, cells.subspan(starts[i], starts[i + 1] - starts[i]));
  }

  void record_in_stretches(std::uint64_t walker) {
    Leg alone = batch_from(walker, 1, visits_);
    alone.trails = {.cells = trail_.data(), .rolling = true};
    totals_ += march(alone, options_.steps, [&](const Leg& leg, const LegTally& tally) {
      const std::uint64_t known = leg.first_step == 0 ? 0 : 1;  // where the last stretch ended
      const std::span<const Vertex> stretch = fetch_trail(tally.steps + 1).subspan(known);
      if (!stretch.empty()) options_.record(walker, leg.first_step + known, stretch);
    });
  }

  void reserve_trail(std::uint64_t cells) {
    trail_ = executor_.scratch<Vertex>(cells);
    host_trail_ = Array<Vertex>(cells);
  }

  std::span<const Vertex> fetch_trail(std::uint64_t cells) {
    executor_.copy(host_trail_.data(), trail_.data(), cells * sizeof(Vertex));
    return host_trail_.span().first(cells);
  }

  [[nodiscard]] std::vector<std::uint64_t> fetch_lengths(std::size_t walkers) const {
    std::vector<std::uint64_t> lengths(walkers);
    executor_.copy(lengths.data(), lengths_.data(), walkers * sizeof(std::uint64_t));
    return lengths;
  }

  const WalkOptions& options_;
  std::uint64_t walkers_;
  Executor& executor_;
  std::unique_ptr<Mover> mover_;
  std::uint64_t batch_walkers_;
  Array<Walker> lists_;  ///< Two, end to end.
  Course course_;
  Array<Vertex> sources_;
  Array<MemoSlot> memo_;
  std::uint64_t* visits_ = nullptr;
  WalkTotals totals_;
  Array<std::uint64_t> lengths_;
  Array<Vertex> trail_;
  Array<std::uint64_t> trail_starts_;
  Array<Vertex> host_trail_;
};

WalkTotals walk_from(Context& context, const Sources& sources, const WalkOptions& options,
                     const WalkBuffers& buffers) {
  context.graph().detail().require_stored_arcs("a walk");
  const Vertex vertices = context.graph().vertices();
  const std::uint64_t walkers = count_walkers(sources ? sources->size() : vertices, options);
  check_arguments(vertices, sources, walkers, options, buffers);
  return Walk(context, sources, walkers, options).run(buffers);
}

Walks count_visits(Context& context, const Sources& sources, const WalkOptions& options) {
  const Array<std::uint64_t> visits(context.graph().vertices());
  return {walk_from(context, sources, options, {.visits = visits.span()}), visits};
}

}  // namespace
}  // namespace detail::walks

WalkTotals walk(Context& context, std::span<const Vertex> sources, const WalkOptions& options,
                const WalkBuffers& buffers) {
  return detail::walks::walk_from(context, sources, options, buffers);
}

WalkTotals walk(Context& context, std::nullopt_t sources, const WalkOptions& options,
                const WalkBuffers& buffers) {
  return detail::walks::walk_from(context, sources, options, buffers);
}

Walks walk(Context& context, std::span<const Vertex> sources, const WalkOptions& options) {
  return detail::walks::count_visits(context, sources, options);
}

Walks walk(Context& context, std::nullopt_t sources, const WalkOptions& options) {
  return detail::walks::count_visits(context, sources, options);
}

}  // namespace brushfire
