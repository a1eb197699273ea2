#pragma once

#include <brushfire/engine/cpu/job.hpp>
#include <brushfire/engine/cpu/offers.hpp>
#include <brushfire/engine/detail/outlet.hpp>
#include <brushfire/frontier/cpu/compaction.hpp>
#include <brushfire/frontier/cpu/multisplit.hpp>
#include <brushfire/frontier/cpu/sort_unique.hpp>

#include <array>
#include <utility>

namespace brushfire::detail::cpu {

/// One push: split the frontier into classes, expand it, gather the next, dedup that, and swap the buffers.
template <class Rule>
class Push {
 public:
  using Key = typename Rule::Key;

  Push(Job<Rule>& job, const RoundPlan& plan, Progress& progress)
      : job_(job),
        plan_(plan),
        progress_(progress),
        sort_(job.settings.options.dedup == Dedup::kSort),
        outlet_(outlet_for(plan.compact, sort_)),
        // A staged push by weight defer no arc : its far queue holds back vertices instead.
        reach_(job.settings.staged ? Window{0, 0, Rule::kUnreached, false} : plan.window),
        marks_(job.scratch.bitmaps.in) {}

  Tally run(unsigned vertex_bits) {
    tally_[Tally::kFarVertices] = progress_.far_vertices;
    split();
    if (!Rule::kWeighted && outlet_ == Outlet::kFlagVertices) {
      std::copy_n(marks_, job_.graph.words(), job_.scratch.bitmaps.out);
    }
    in_parallel(progress_.vertices + progress_.arcs, tally_, [&](Tally& own) { expand(own); });
    if (plan_.compact) gather_flags();
    job_.scratch.queues.swap();
    if (sort_) {
      tally_[Tally::kVertices] = sort_unique(job_.scratch.queues, tally_[Tally::kVertices], vertex_bits);
      ++progress_.calls.sort;
    }
    in_parallel(tally_[Tally::kVertices], tally_, [&](Tally& own) { admit(own); });
    return tally_;
  }

 private:
  enum Class : unsigned { kOrdinary, kHub, kFar, kClasses };

  void split() {
    const std::size_t size = progress_.vertices;
    starts_ = {0, size, size, size};
    const bool staged = job_.settings.staged;
    if (!staged && std::min(job_.settings.graph.max_degree, progress_.arcs) <= kCpuHubArcs) return;
    DoubleBuffer<Vertex>& queues = job_.scratch.queues;
    starts_ = multisplit<kClasses>(queues.in, size, queues.out, [&](Vertex vertex) {
      if (Rule::kWeighted && staged && job_.labels[vertex] >= plan_.window.high) return kFar;
      return job_.out().row(vertex).count > kCpuHubArcs ? kHub : kOrdinary;
    });
    queues.swap();
    ++progress_.calls.multisplit;
  }

  void emit(ThreadQueue<Vertex>& queue, Vertex vertex, std::uint64_t arc) const {
    if (outlet_ == Outlet::kFlagArcs) {
      insert(job_.scratch.arc_flags, arc);
    } else if (outlet_ == Outlet::kFlagVertices) {
      insert(marks_, vertex);
    } else if (outlet_ == Outlet::kQueueAll || insert(marks_, vertex)) {
      queue.append(vertex);
    }
  }

  /// Calls `visit(vertex, key, row)` for the calling thread's part of the frontier's arcs.
  template <class Visit>
  void for_each_row(Tally& own, Visit visit) const {
    const Vertex* frontier = job_.scratch.queues.in;
    const RowsOf<Rule>& rows = job_.out();
    Key least_deferred = Rule::kUnreached;
    const auto row_of = [&](Vertex vertex, Key key) {
      if constexpr (Rule::kWeighted)
        return arcs_in_window(job_.rule, job_.graph, reach_, vertex, key, least_deferred);
      return rows.row(vertex);
    };
    const auto key_of = [&](Vertex vertex) { return Rule::kWeighted ? load(job_.labels[vertex]) : Key{0}; };
    for (std::size_t i = starts_[kHub]; i < starts_[kFar]; ++i) {
      // Threads may read different keys, and so cut the row differently. The key has then fallen, and the
      // hub is in the next frontier.
      const Key key = key_of(frontier[i]);
      visit(frontier[i], key, share_of_row(row_of(frontier[i], key)));
    }
    for_each_batch(starts_[kHub], [&](std::size_t first, std::size_t last) {
      for (std::size_t i = first; i < last; ++i) {
        if (Rule::kWeighted) __builtin_prefetch(job_.labels + frontier[i]);
        job_.prefetch_arcs(rows, rows.row(frontier[i]).begin);
      }
      for (std::size_t i = first; i < last; ++i) {
        const Key key = key_of(frontier[i]);
        visit(frontier[i], key, row_of(frontier[i], key));
      }
    });
    lower_field(own, Tally::kLeastDeferred, least_deferred);
  }

  void expand(Tally& own) {
    ThreadQueue<Vertex> queue(job_.next_frontier(tally_));
    if constexpr (Rule::kWeighted) {
      Offers offers(job_, plan_, [&](Vertex vertex, Key key, std::uint64_t arc) {
        lower_field(own, key < reach_.high ? Tally::kLeast : Tally::kLeastDeferred, key);
        if (key < reach_.high) emit(queue, vertex, arc);
      });
      for_each_row(own, [&](Vertex vertex, Key key, Row row) { offers.add(job_.out(), vertex, key, row); });
      offers.settle();
      own[Tally::kExamined] = offers.made();
      put_far_aside(own);
    } else {
      for_each_row(own, [&](Vertex from, Key /*level*/, Row row) {
        own[Tally::kExamined] += row.count;
        const RowsOf<Rule> rows = job_.out();
        for (std::uint64_t arc = row.begin; arc < row.end(); ++arc) {
          const Vertex to = rows.target(arc);
          if ((load(marks_[to / kWordBits]) & bit_of(to)) != 0 ||
              !job_.rule.admits(from, to, Rule::weight(rows, arc)))
            continue;
          // Any vertex of this level is a right parent, so a race between them does no harm.
          if (job_.scratch.parents != nullptr) store(job_.scratch.parents[to], from);
          emit(queue, to, arc);
        }
      });
    }
  }

  void put_far_aside(Tally& own) {
    ThreadQueue<Vertex> far({job_.scratch.far.in, &tally_[Tally::kFarVertices], job_.graph.vertices});
    const Share share = share_of(starts_[kClasses] - starts_[kFar]);
    for (std::size_t i = share.begin; i < share.end; ++i) {
      const Vertex vertex = job_.scratch.queues.in[starts_[kFar] + i];
      lower_field(own, Tally::kLeastDeferred, load(job_.labels[vertex]));
      if (insert(job_.scratch.far_marks, vertex)) far.append(vertex);
    }
  }

  void gather_flags() {
    const std::uint64_t words = sort_ ? words_for(job_.settings.graph.arcs) : job_.graph.words();
    const auto flags_of = [&](std::uint64_t word) {
      if (sort_) return std::exchange(job_.scratch.arc_flags[word], 0);
      return Rule::kWeighted ? std::exchange(marks_[word], 0) : marks_[word] ^ job_.scratch.bitmaps.out[word];
    };
    const auto vertex_at = [&](std::uint64_t index) {
      return sort_ ? job_.out().target(index) : static_cast<Vertex>(index);
    };
    in_parallel(words, tally_,
                [&](Tally& /*own*/) { compact(words, flags_of, vertex_at, job_.next_frontier(tally_)); });
  }

  /// Counts the new frontier's arcs, and leaves its labels and marks ready for the next round.
  void admit(Tally& own) const {
    const Share share = share_of(tally_[Tally::kVertices]);
    std::uint64_t arcs = 0;
    for (std::size_t i = share.begin; i < share.end; ++i) {
      const Vertex vertex = job_.scratch.queues.in[i];
      if (vertex < job_.graph.first_ghost) arcs += job_.out().row(vertex).count;
      if constexpr (Rule::kWeighted) {
        if (outlet_ == Outlet::kQueueMarked) store(marks_[vertex / kWordBits], Word{0});
      } else {
        job_.labels[vertex] = static_cast<Key>(plan_.window.high);
        if (sort_) insert(marks_, vertex);
        if (plan_.local) touch(job_.scratch.touched, vertex);
      }
    }
    own[Tally::kArcs] = arcs;
  }

  Job<Rule>& job_;
  const RoundPlan& plan_;
  Progress& progress_;
  bool sort_;
  Outlet outlet_;
  Window reach_;
  Word* marks_;
  std::array<std::size_t, kClasses + 1> starts_{};
  alignas(64) Tally tally_ = Tally::empty();  // threads add to it, so it shares no line with what they read
};

}  // namespace brushfire::detail::cpu
