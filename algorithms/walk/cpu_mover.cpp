#include <brushfire/algorithms/walk/biased_step.hpp>
#include <brushfire/algorithms/walk/mover.hpp>
#include <brushfire/frontier/cpu/atomics.hpp>
#include <brushfire/frontier/cpu/team.hpp>
#include <brushfire/frontier/cpu/vectors.hpp>

#include <algorithm>
#include <utility>

namespace brushfire::detail::walks {
namespace {

/// The walkers that a thread moves in step, so that their cache misses overlap.
constexpr std::uint32_t kSquadWalkers = 64;

using SquadWords = std::uint32_t[kBlockSteps][kSquadWalkers];

BRUSHFIRE_WIDEST_VECTORS
void roll_squad(const Course& shared, std::uint64_t first_walker, const std::uint32_t* __restrict indexes,
                std::uint32_t size, std::uint64_t step, Purpose purpose, SquadWords& words) {
  const Course course = shared;
  for (std::size_t i = 0; i < size; ++i) {
    const PhiloxWords block = course.roll(first_walker + indexes[i], step, purpose);
    for (unsigned word = 0; word < kBlockSteps; ++word) words[word][i] = block.word[word];
  }
}

/// Bisects each row down to the one arc that may lead to its verdict's vertex. The searches take turns, so
/// that their cache misses overlap.
void narrow_together(const Rows& rows, Row* searched, const BiasedStep::Verdict* verdicts,
                     std::uint32_t size) {
  std::uint32_t wide[kSquadWalkers];
  std::uint32_t count = 0;
  const auto list_if_wide = [&](std::uint32_t k) {
    __builtin_prefetch(rows.targets + searched[k].begin + searched[k].count / 2);
    wide[count] = k;
    count += searched[k].count > 1 ? 1 : 0;
  };
  for (std::uint32_t k = 0; k < size; ++k) list_if_wide(k);
  while (count > 0) {
    for (const std::uint32_t k : std::span(wide, std::exchange(count, 0))) {
      searched[k] = halved(rows, searched[k], verdicts[k].next);
      list_if_wide(k);
    }
  }
}

/// A thread counts in bytes of its own, which fit its cache, and shares only each 256th visit.
struct ThreadVisits {
  std::uint64_t* shared;  ///< Null if visits are not wanted.
  std::uint8_t* own;      ///< Null if there is no room for them.

  void prefetch(Vertex vertex) const {
    if (own != nullptr) __builtin_prefetch(own + vertex, 1);
  }

  void add(Vertex vertex) const {
    if (own != nullptr) {
      if (++own[vertex] == 0) cpu::fetch_add<std::uint64_t>(shared[vertex], 256);
    } else if (shared != nullptr) {
      cpu::fetch_add<std::uint64_t>(shared[vertex], 1);
    }
  }
};

/// Takes some walkers through a leg. Each step is a few short passes over them all, and each pass asks for
/// the memory that the next one needs.
template <Gait Kind>
class Squad {
 public:
  Squad(const Course& course, const Leg& leg, ThreadVisits visits, std::uint32_t first, std::uint32_t size)
      : course_(course), leg_(leg), visits_(visits), size_(size) {
    for (std::uint32_t i = 0; i < size; ++i) {
      const Walker walker = leg.walker(course, first + i);
      index_[i] = walker.index;
      at_[i] = walker.at;
      previous_[i] = walker.previous;
    }
  }

  /// Inlined, the three kinds would compete for registers.
  [[gnu::noinline]] void run(LegTally& total) {
    if (leg_.first_step == 0) stand(0);
    for (std::uint32_t taken = 0; taken < leg_.steps && size_ > 0; ++taken) {
      if constexpr (Kind == Gait::kBiased) {
        step_with_bias(taken);
      } else {
        if (taken % kBlockSteps == 0) roll(leg_.first_step + taken);
        step(taken);
      }
      stand(taken + 1);
    }
    Walker* out = leg_.out + cpu::fetch_add(total.walking, size_);
    for (std::uint32_t i = 0; i < size_; ++i) {
      out[i] = {index_[i], at_[i], previous_[i]};
      note_length(i, leg_.steps);
    }
    cpu::fetch_add(total.steps, tally_.steps);
    cpu::fetch_add(total.arrived, tally_.arrived);
  }

 private:
  void roll(std::uint64_t step) {
    roll_squad(course_, leg_.first_walker, index_, size_, step, Purpose::kArc, arc_words_);
    if (course_.restart_below != 0)
      roll_squad(course_, leg_.first_walker, index_, size_, step, Purpose::kRestart, restart_words_);
  }

  void step(std::uint32_t taken) {
    // Locals, since the compiler must assume that any store might change a member.
    const Course course = course_;
    const ThreadVisits visits = visits_;
    const std::uint32_t size = size_;
    const std::uint32_t* arc_words = arc_words_[taken % kBlockSteps];
    const std::uint32_t* restart_words = restart_words_[taken % kBlockSteps];
    std::uint64_t arcs[kSquadWalkers];
    for (std::uint32_t i = 0; i < size; ++i) {
      arcs[i] = course.choose<Kind == Gait::kPlain>(at_[i], leg_.first_walker + index_[i],
                                                    leg_.first_step + taken, arc_words[i], restart_words[i]);
      if (arcs[i] < kRestart) __builtin_prefetch(course.rows.targets + arcs[i]);
    }
    bool stuck = false;
    for (std::uint32_t i = 0; i < size; ++i) {
      if (arcs[i] < kRestart) [[likely]] {
        const Vertex next = at_[i] = course.rows.target(arcs[i]);
        __builtin_prefetch(course.rows.offset_address(next));
        visits.prefetch(next);
      } else if (arcs[i] == kRestart) {
        at_[i] = course.source_of(leg_.first_walker + index_[i]);
      } else {
        at_[i] = kNoVertex;
        stuck = true;
      }
    }
    if (stuck) dismiss(kNoVertex, taken);
  }

  /// Each round is one trial for all who have not moved yet.
  void step_with_bias(std::uint32_t taken) {
    const Course course = course_;
    const std::uint64_t step = leg_.first_step + taken;
    BiasedStep steps[kSquadWalkers];
    std::uint32_t waiting[kSquadWalkers];
    std::uint32_t count = 0;
    bool stuck = false;
    for (std::uint32_t i = 0; i < size_; ++i) {
      const std::uint64_t walker = leg_.first_walker + index_[i];
      steps[i] = BiasedStep(course, previous_[i], at_[i]);
      if (steps[i].dead_end()) {
        at_[i] = kNoVertex;
        stuck = true;
      } else if (course.restarts(walker, step)) {
        previous_[i] = kNoVertex;
        at_[i] = course.source_of(walker);
      } else {
        previous_[i] = at_[i];
        waiting[count++] = i;
      }
    }
    while (count > 0) {
      BiasedStep::Draw draws[kSquadWalkers];
      for (std::uint32_t k = 0; k < count; ++k) {
        draws[k] = steps[waiting[k]].draw(course, leg_.first_walker + index_[waiting[k]], step);
        if (draws[k].arc != kNoArc) __builtin_prefetch(course.rows.targets + draws[k].arc);
      }
      BiasedStep::Verdict verdicts[kSquadWalkers];
      Row searched[kSquadWalkers];
      for (std::uint32_t k = 0; k < count; ++k) {
        verdicts[k] = steps[waiting[k]].judge(course, draws[k]);
        searched[k] = steps[waiting[k]].behind();
        searched[k].count *= verdicts[k].open() ? 1 : 0;
      }
      narrow_together(course.rows, searched, verdicts, count);
      const std::uint32_t drawn = std::exchange(count, 0);
      for (std::uint32_t k = 0; k < drawn; ++k) {
        const auto [next, if_near, if_far] = verdicts[k];
        const bool near = has_arc_to(course.rows, searched[k], next);
        const std::uint32_t i = waiting[count] = waiting[k];
        count += (near ? if_near : if_far) ? 0 : 1;
        at_[i] = next;
      }
    }
    for (std::uint32_t i = 0; i < size_; ++i) {
      if (at_[i] == kNoVertex) continue;
      __builtin_prefetch(course.rows.offset_address(at_[i]));
      visits_.prefetch(at_[i]);
    }
    if (stuck) dismiss(kNoVertex, taken);
  }

  /// Counts and records where the walkers stand, and dismisses those that have arrived.
  void stand(std::uint32_t taken) {
    const ThreadVisits visits = visits_;
    const std::uint32_t size = size_;
    for (std::uint32_t i = 0; i < size; ++i) visits.add(at_[i]);
    if (leg_.trails.cells != nullptr) {
      for (std::uint32_t i = 0; i < size; ++i) leg_.trail(index_[i])[taken] = at_[i];
    }
    if (course_.target != kNoVertex) tally_.arrived += dismiss(course_.target, taken);
  }

  /// Drops the walkers on `vertex`, and returns how many they were.
  std::uint32_t dismiss(Vertex vertex, std::uint32_t taken) {
    const std::uint32_t before = size_;
    for (std::uint32_t i = before; i-- > 0;) {
      if (at_[i] != vertex) continue;
      note_length(i, taken);
      --size_;
      index_[i] = index_[size_];
      at_[i] = at_[size_];
      previous_[i] = previous_[size_];
      for (auto& words : arc_words_) words[i] = words[size_];
      for (auto& words : restart_words_) words[i] = words[size_];
    }
    return before - size_;
  }

  void note_length(std::uint32_t i, std::uint32_t taken) {
    tally_.steps += taken;
    if (leg_.lengths != nullptr) leg_.lengths[index_[i]] = leg_.first_step + taken;
  }

  const Course& course_;
  const Leg& leg_;
  ThreadVisits visits_;
  std::uint32_t size_;
  LegTally tally_;
  std::uint32_t index_[kSquadWalkers];
  Vertex at_[kSquadWalkers];
  Vertex previous_[kSquadWalkers];
  SquadWords arc_words_{};
  SquadWords restart_words_{};
};

class CpuMover final : public Mover {
 public:
  CpuMover(Vertex vertices, std::uint64_t arcs, std::uint64_t walkers, std::uint64_t steps)
      : vertices_(vertices), own_stride_((std::size_t{vertices} + 127) / 128 * 128) {
    constexpr std::uint64_t kPlenty = 1 << 20;
    const auto worthwhile = cpu::threads_for(std::min(walkers, kPlenty) * (std::min(steps, kPlenty) + 1));
    threads_ = static_cast<int>(std::clamp<std::uint64_t>(walkers, 1, worthwhile));
    // The threads' own counters may take as much memory as the arcs do, or a gigabyte.
    own_fit_ = own_stride_ * threads_ <= std::max<std::uint64_t>(arcs * sizeof(Vertex), 1 << 30);
  }

  [[nodiscard]] Pace pace() const override {
    return {static_cast<std::uint32_t>(threads_) << 12, static_cast<std::uint64_t>(threads_) << 20};
  }

  std::uint64_t sum_shares(const Rows& rows, Vertex first, Vertex last, std::uint64_t* running) override {
    const std::uint64_t arcs = rows.row(last - 1).end() - rows.row(first).begin;
    std::uint64_t first_bad = kNoArc;
#pragma omp parallel for num_threads(cpu::threads_for(arcs)) schedule(dynamic, 256) reduction(min : first_bad)
    for (Vertex vertex = first; vertex < last; ++vertex) {
      const Row row = rows.row(vertex);
      double heaviest = 0;
      for (std::uint64_t arc = row.begin; arc < row.end(); ++arc) {
        const auto weight = rows.weights.at<double>(arc);
        if (can_weigh_a_walk(weight)) {
          heaviest = std::max(heaviest, weight);
        } else {
          first_bad = std::min(first_bad, arc);
        }
      }
      const ShareScale shares(heaviest, row.count);
      std::uint64_t sum = 0;
      for (std::uint64_t arc = row.begin; arc < row.end(); ++arc)
        running[arc] = sum += shares(rows.weights.at<double>(arc));
    }
    return first_bad;
  }

  LegTally run(const Course& course, const Leg& leg) override {
    if (leg.visits != nullptr && own_fit_ && own_.empty()) {
      own_ = Array<std::uint8_t>(own_stride_ * threads_);
      cpu::fill(own_.data(), own_.size(), std::uint8_t{0});
    }
    const auto threads = static_cast<std::uint32_t>(threads_);
    const std::uint32_t squad = std::min((leg.walkers + threads - 1) / threads, kSquadWalkers);
    LegTally tally;
#pragma omp parallel for num_threads(threads_) schedule(dynamic) if (leg.walkers > 1)
    for (std::uint32_t first = 0; first < leg.walkers; first += squad) {
      const bool own = leg.visits != nullptr && own_fit_;
      const ThreadVisits visits{leg.visits, own ? &own_[own_stride_ * omp_get_thread_num()] : nullptr};
      const std::uint32_t size = std::min(squad, leg.walkers - first);
      switch (course.gait()) {
        case Gait::kPlain:
          Squad<Gait::kPlain>(course, leg, visits, first, size).run(tally);
          break;
        case Gait::kUnbiased:
          Squad<Gait::kUnbiased>(course, leg, visits, first, size).run(tally);
          break;
        case Gait::kBiased:
          Squad<Gait::kBiased>(course, leg, visits, first, size).run(tally);
      }
    }
    return tally;
  }

  void settle(std::uint64_t* visits) override {
    constexpr std::size_t kStretch = 2048;  // of counters, which stay in the cache for all threads' bytes
#pragma omp parallel for num_threads(cpu::threads_for(own_.size() / 64))
    for (std::size_t first = 0; first < vertices_; first += kStretch) {
      const std::size_t last = std::min(first + kStretch, vertices_);
      for (const std::uint8_t* own = own_.begin(); own != own_.end(); own += own_stride_) {
        for (std::size_t vertex = first; vertex < last; ++vertex) visits[vertex] += own[vertex];
      }
    }
  }

 private:
  std::size_t vertices_;
  std::size_t own_stride_;  ///< Whole cache lines, so that threads share none.
  int threads_;
  bool own_fit_;
  Array<std::uint8_t> own_;
};

}  // namespace

std::unique_ptr<Mover> make_mover(cpu::HostExecutor& /*executor*/, const PreparedGraph& graph,
                                  std::uint64_t walkers, std::uint64_t steps) {
  return std::make_unique<CpuMover>(graph.vertices(), graph.arcs(), walkers, steps);
}

}  // namespace brushfire::detail::walks
